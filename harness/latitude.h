// GLSL leaves a front end more choice than the IR's operations say. This writes that choice into a shader, so that the
// interpreter allows for it when two front ends are compared.
//
//   0.1     =>   0.1 / 1                       a few ULP wide: constants may be kept in a higher precision
//   a % b   =>   (a % b) << ((a | b) >> 31)    undefined if either operand is negative

#pragma once

#include "core/tree/shader.h"

namespace shakedown {

// For a shader as the front end left it.
void spell_out_latitude(tree::Shader& shader);

}  // namespace shakedown
