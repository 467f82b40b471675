// Into registers and back. To move control flow about, demote the values that cross its edges, edit, and promote.

#pragma once

#include <span>
#include <vector>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Replaces each phi of the block by a store in each predecessor and a load. Returns the new registers.
std::vector<Register*> demote_phis(Block& block);

// Stores each value that is defined in `blocks` and used elsewhere, and loads it at those uses. A constant or an undef
// is made again there instead. Returns the new registers.
std::vector<Register*> demote_escaping_values(BlockRange blocks);

// Replaces the registers' loads by values, and removes their stores and themselves. The index of every access to an
// array among them is a constant.
void promote_registers(Function& function, std::span<Register* const> registers);

// After an edit that kept the order of execution but not dominance, adds the phis that bring each value to its uses.
// They take an undefined value along the paths that cannot happen.
void repair_ssa(Function& function);

}  // namespace shakedown::ssa
