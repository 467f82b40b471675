// From a source text to the parser's tokens.

#pragma once

#include <vector>

#include "core/glsl/front_end.h"
#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// Fills in all of the unit but its declarations. The tokens point into the unit, and the last is a kEnd.
std::vector<Token> preprocess(ast::Unit& unit, const Source& source, const ParseOptions& options);

}  // namespace shakedown::glsl::syntax
