// The limits that glslang compiles for.

#pragma once

#include <glslang/Include/ResourceLimits.h>

namespace shakedown::loading {

// Those of our own front end, since a shader that reads gl_MaxDrawBuffers must get one value on both roads.
const TBuiltInResource& glslang_limits();

}  // namespace shakedown::loading
