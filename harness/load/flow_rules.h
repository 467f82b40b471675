// SPIR-V's rules on control flow, for a module that the validator has seen only with a function straightened (flow.h).
// They take linear time, where the validator's is quadratic or worse.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "harness/load/tools.h"

namespace shakedown::loading {

// The first rule that is broken, with the number of the instruction as the validator gives it.
std::optional<ToolError> check_flow_rules(std::span<const uint32_t> words);

}  // namespace shakedown::loading
