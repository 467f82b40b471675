// Compares the two roads from GLSL, before any pass.

#pragma once

#include <cstdint>
#include <span>

#include "core/tree/shader.h"
#include "harness/check.h"

namespace shakedown {

// `ours` is as our front end left it, and `theirs` is what glslang made of the same text.
void compare_roads(const tree::Shader& ours, std::span<const uint32_t> theirs, const CheckOptions& options,
                   CheckResult& result);

}  // namespace shakedown
