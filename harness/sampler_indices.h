// The old versions' rule that, once loops are unrolled, an array of samplers has only constant indices.

#pragma once

#include <optional>

#include "core/glsl/front_end.h"

namespace shakedown {

// It works on a clone, with the standard tree passes, so that the choice of passes does not decide what is legal.
std::optional<glsl::LinkError> sampler_index_error(const tree::Shader& shader);

}  // namespace shakedown
