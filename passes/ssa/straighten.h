// Replacing an if or a loop by the one way through it, as opt_dead_cf and opt_loop_unroll both do.

#pragma once

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Replaces each phi of `block` by its source from `predecessor`, or by an undefined value if it has none.
void resolve_phis(Block& block, const Block& predecessor);

// Resolves the phis at the start of one arm, and those after the if, as though that arm were always taken.
void resolve_phis(const If& branch, bool side);

// Puts `kept`, an arm or a body, in the place of its construct. Its first block and the block after the construct have
// no phis, and the block before the construct has no jump. If `kept` ends in a jump, what followed the construct is
// dropped. The edges that leave the dropped code are for the caller to mend.
void replace_by_region(Construct& construct, Region& kept);

// Whether all of the loop would stay within limits::kControlFlowDepth if it were one level deeper.
bool can_nest_deeper(const Loop& loop);

}  // namespace shakedown::ssa
