// The structure oracle's `type` rule.

#pragma once

#include "core/ssa/instruction.h"

namespace shakedown::structure {

// These throw a Complaint.
void check_types(const ssa::Instruction& instruction);
void check_types(const Variable& variable);

}  // namespace shakedown::structure
