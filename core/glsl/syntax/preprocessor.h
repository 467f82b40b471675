// From a source text to the parser's tokens.

#pragma once

#include <vector>

#include "core/glsl/front_end.h"
#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

struct Preprocessed {
  std::vector<Token> tokens;  // They point into the unit, and the last is a kEnd.
  bool has_wide_arithmetic;   // A directive computed a value that 32 bits would not hold.
};

// What becomes of a shader that requires an extension which we lack.
enum class MissingExtensions : bool { kRefuse, kPassOver };

// Fills in all of the unit but its declarations.
Preprocessed preprocess(ast::Unit& unit, const Source& source, const ParseOptions& options,
                        MissingExtensions missing = MissingExtensions::kRefuse);

}  // namespace shakedown::glsl::syntax
