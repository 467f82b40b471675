// Checks one GLSL shader on both roads, and against its [config] comment if it has one.
//
// Our own front end says whether it is legal. glslang's road is taken as well wherever glslang accepts the shader, and
// alone where ours does not support it.

#pragma once

#include "harness/check.h"
#include "harness/load/load.h"

namespace shakedown {

void check_glsl(const Input& input, const LoadOptions& load_options, const CheckOptions& options, CheckResult& result);

}  // namespace shakedown
