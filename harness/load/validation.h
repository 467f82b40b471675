// The SPIR-V validator, set to allow whatever some Vulkan device may.

#pragma once

#include <span>
#include <string_view>

#include "harness/load/load.h"

namespace shakedown::loading {

// Checks only that there is a header, followed by whole instructions.
Expected<void> check_framing(std::span<const uint32_t> words);

// A module that fails is `unsupported` if it uses something that the validator has not heard of.
Expected<void> validate(std::span<const uint32_t> words);

bool validator_knows_extension(std::string_view name);

}  // namespace shakedown::loading
