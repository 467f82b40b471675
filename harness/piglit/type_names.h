// Scalar, vector and matrix types, as GLSL and OpenGL spell them.

#pragma once

#include <string>
#include <string_view>

#include "core/types/type.h"

namespace shakedown::piglit {

// From a name such as "dmat2x3". Null if there is none.
const Type* find_glsl_type(std::string_view name);

// As in "dmat2x3", "vec4[2]" and "Light".
std::string glsl_name_of(const Type& type);

// As in "GL_DOUBLE_MAT2x3". Empty if it is not a scalar, a vector or a matrix that OpenGL has.
std::string gl_name_of(const Type& type);

}  // namespace shakedown::piglit
