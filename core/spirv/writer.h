// The SSA IR to SPIR-V.

#pragma once

#include <cstdint>
#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::spirv {

// Takes any well-formed shader, whichever passes it has been through. The module has the version of the one that was
// read, and is valid for Vulkan if that one was.
std::vector<uint32_t> write(const ssa::Shader& shader);

}  // namespace shakedown::spirv
