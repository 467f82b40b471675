// Arranges a flow graph as a tree of ifs and loops, and decides how each branch gets to its target. No IR is made yet.
//
// A block and its followers become a group: a row of sequences, each of which runs at most once. The last follower is
// what comes after the group. A branch to a follower ends the sequence that is running, in the cheapest way that works:
//
//   nothing else is left in the sequence      it falls off the end
//   something is                              it breaks from a loop of one trip, wrapped around the rest
//   it passes over another follower           that one is guarded by a flag, which the branches to it set
//
// So an if-else needs neither a wrapper nor a flag, and a fall-through between cases needs one flag.

#pragma once

#include <optional>
#include <vector>

#include "core/spirv/reader/flow_graph.h"

namespace shakedown::spirv::reader {

struct Statement;

struct Sequence {
  using Name = uint32_t;

  Name name = 0;
  std::vector<Statement> statements;
  std::optional<size_t> wrapped_from;  // The first statement that is inside the loop of one trip.
  BlockIndex guard = kNoBlock;         // The follower that it begins with, if that has a flag.
};

struct Statement {
  enum class Kind : uint8_t {
    kCode,    // The block's instructions.
    kIf,      // On the block's condition: a sequence for true and one for false.
    kSwitch,  // On the block's selector: a sequence for each of its targets.
    kLoop,    // One sequence, the body.
    kGroup,   // Its sequences, in order.
    kExit,    // Ends the sequence `leaves`, on the way to the block.
    kRepeat,  // Starts the next trip of the loop whose body is `leaves`.
    kEnd,     // The block's return, kill or OpUnreachable.
  };

  Kind kind;
  BlockIndex block;
  std::vector<Sequence> sequences = {};
  Sequence::Name leaves = 0;
  bool falls_off = false;  // An exit or a repeat that needs no jump.
};

// Rejects a graph that is not structured.
Sequence outline(std::span<const FlowBlock> blocks);

[[noreturn]] void decline_nesting();

}  // namespace shakedown::spirv::reader
