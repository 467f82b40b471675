// Shrinks GLSL on its syntax tree.

#pragma once

#include "harness/load/load.h"
#include "harness/reduce/search.h"

namespace shakedown::reduce {

// First it expands the macros and includes, drops the comments and prints the shader tidily. It gives false, having
// changed nothing, if the shader does not parse or that form does not satisfy the predicate. `path` and `options` are
// as in identify().
bool shrink_glsl(Search& search, std::string_view path, const LoadOptions& options);

}  // namespace shakedown::reduce
