// SPIR-V asks only that a block comes after those that dominate it. glslang writes the order of the source.

#pragma once

#include "fuzzers/spirv/module.h"

namespace shakedown::fuzz::spirv {

// Gives each function a random legal order, with the unreachable blocks last. Says whether any block moved.
bool shuffle_blocks(Module& module, Random& random);

}  // namespace shakedown::fuzz::spirv
