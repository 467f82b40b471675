// Places as a shader's author would name them, for reports.

#pragma once

#include <string>

#include "core/ssa/shader.h"
#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

// As in "data.w[3]", "colour.y", "picture(4, 2).x" and "gl_Position.w of vertex 1". `size` is the scalar's, in bytes.
std::string name_of(const ssa::Shader& shader, const Place& place, unsigned size);

}  // namespace shakedown::interpreter
