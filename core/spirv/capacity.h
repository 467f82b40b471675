// The shaders that can be taken through the passes and written. Memory bounds their length, and the rest comes from
// SPIR-V, where an instruction has at most 65,535 words.

#pragma once

#include "core/ssa/shader.h"
#include "core/support/rejection.h"

namespace shakedown::spirv {

// Whatever makes a shader asks this. The limits leave room for all that the passes can add.
Expected<void> check_capacity(const ssa::Shader& shader);

}  // namespace shakedown::spirv
