// Places as a shader's author would name them, for reports.

#pragma once

#include <string>

#include "oracles/interpreter/place.h"
#include "oracles/shader_view.h"

namespace shakedown::interpreter {

// As in ".member", "[3]" and ".y".
std::string step_name(const Type& type, uint32_t index);

// As in "data.w[3]", "colour.y", "picture(4, 2).x" and "gl_Position.w of vertex 1". `size` is the scalar's, in bytes.
std::string name_of(ShaderView shader, const Place& place, unsigned size);

}  // namespace shakedown::interpreter
