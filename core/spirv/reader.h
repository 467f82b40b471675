// SPIR-V to the SSA IR.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/ssa/shader.h"
#include "core/support/rejection.h"

namespace shakedown::spirv {

// The names of the module's entry points, in order. There is at least one.
Expected<std::vector<std::string>> entry_point_names(std::span<const uint32_t> words);

// Reads one entry point and the functions that it calls. Specialisation constants take their defaults.
//
// The words are in the host's byte order and need not be valid: any input gives either well-formed IR or a rejection
// that names the word at fault.
Expected<ssa::ShaderPtr> read(std::span<const uint32_t> words, size_t entry_point = 0);

}  // namespace shakedown::spirv
