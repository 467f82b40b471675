// GLSL's own constants, which state the limits of the implementation.

#pragma once

#include <optional>
#include <string_view>

#include "core/glsl/built_ins/variables.h"

namespace shakedown::glsl {

std::optional<BuiltInVariable> find_built_in_constant(std::string_view name, const Language& language);

}  // namespace shakedown::glsl
