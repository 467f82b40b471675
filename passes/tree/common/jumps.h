// Where control can go, and how to do without the jumps that go to the end of a block.

#pragma once

#include "core/tree/shader.h"

namespace shakedown::tree {

// Whether the end of a statement or a block may be reached. A loop is taken to end.
bool falls_through(const Node& code);

// Whether the code holds a jump of this kind that leaves it: not a break or a continue of a loop inside it.
bool leaves_by(const Node& code, JumpKind kind);

// The most levels of blocks, its own included, that `block` can have once its returns or continues are removed.
uint32_t levels_without_jumps(const Block& block);

// Whether that stays within limits::kControlFlowDepth, where the block is now.
bool has_room_to_remove_jumps(const Block& block);

// These make each such jump reach the end of `block` with no further effect. A returned value is assigned to `result`,
// which is null for a void function. The block need not be in a tree yet.
void remove_returns(Function& function, Block& block, Variable* result);
void remove_continues(Function& function, Block& block);

}  // namespace shakedown::tree
