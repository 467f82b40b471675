// From a source text to the parser's tokens.

#pragma once

#include <string_view>
#include <vector>

#include "core/glsl/front_end.h"
#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// A #version or an #extension.
struct LanguageDirective {
  size_t position;        // The number of tokens that come before it.
  std::string_view text;  // After its '#'.
};

struct Preprocessed {
  std::vector<Token> tokens;  // They point into the unit, and the last is a kEnd.
  std::vector<LanguageDirective> directives;
  size_t tokens_made;        // On the way.
  bool has_wide_arithmetic;  // A directive computed a value that 32 bits would not hold.
  bool asks_about_implementation;
};

// What becomes of a shader that requires an extension which we lack.
enum class MissingExtensions : bool { kRefuse, kPassOver };

// Fills in all of the unit but its declarations.
Preprocessed preprocess(ast::Unit& unit, const Source& source, const ParseOptions& options,
                        MissingExtensions missing = MissingExtensions::kRefuse);

}  // namespace shakedown::glsl::syntax
