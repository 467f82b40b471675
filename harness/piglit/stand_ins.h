// The interpreter runs one invocation at a time and has no textures, so for some operations it makes up a result. That
// serves to compare two forms of a shader, but not to judge a probe.

#pragma once

#include <optional>
#include <string_view>

#include "core/tree/shader.h"

namespace shakedown::piglit {

// The name of something that the shader uses, and whose result would be made up.
std::optional<std::string_view> find_stand_in(const tree::Shader& shader);

}  // namespace shakedown::piglit
