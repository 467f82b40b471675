// The blocks of a SPIR-V function that can be reached, in an order in which only back edges go backwards.
//
// A block either has one way in, and can be written where that branch is, or else it is a follower of the block that
// dominates it, and is written after all that leads to it. A merge block is a follower of its header, however many
// ways in it has, so that invocations converge where the module says that they do.

#pragma once

#include <vector>

#include "core/spirv/reader/declarations.h"

namespace shakedown::spirv::reader {

using BlockIndex = uint32_t;

inline constexpr BlockIndex kNoBlock = ~0U;

struct FlowBlock {
  struct Case {
    uint64_t literal;
    uint32_t target;  // An index into `targets`.
  };

  bool is_loop_header() const { return merge != nullptr && merge->opcode == spv::Op::OpLoopMerge; }

  Id label = 0;
  Instructions phis;
  Instructions body;
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;

  std::vector<BlockIndex> targets;  // Each once. The first is taken when a condition is true, and by default.
  std::vector<Case> cases;

  std::vector<BlockIndex> followers;  // In order, and without `loop_exit`.
  BlockIndex loop_exit = kNoBlock;    // A loop's merge block, which follows the whole loop.
  bool is_follower = false;

  // A continue target that only branches back. It is written once for each way in, which makes that a `continue`.
  bool is_bare_latch = false;
};

// The entry block is the first. `function` is as Module::function() gives it.
std::vector<FlowBlock> read_flow_graph(const Declarations& declarations, Instructions function);

}  // namespace shakedown::spirv::reader
