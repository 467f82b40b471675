// What opt_copy_prop and opt_constant_folding do at one place, for a pass that uncovers such work as it goes.

#pragma once

#include "core/ssa/builder.h"

namespace shakedown::ssa {

// The same components one copy earlier, if they all come from one value.
std::optional<Source> copied_from(Source source);

// What a phi gets, if it follows an if whose condition is constant; or null. It need not dominate the phi.
Value* decided_source(const Phi& phi);

// Says whether the use now reads another value.
bool propagate_copy(Use& use);

// A simpler value that can replace the instruction, or null.
Value* fold_instruction(Builder& b, Instruction& instruction, bool fold_floats);

}  // namespace shakedown::ssa
