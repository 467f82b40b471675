// What lower_vars_to_ssa declines, for the pass that would otherwise hand it to regs_to_ssa.

#pragma once

#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// The variables that have a part which stays in memory only because of the size of its phis. One may come twice.
std::vector<const Variable*> variables_with_costly_phis(Function& function);

}  // namespace shakedown::ssa
