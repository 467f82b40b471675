// Finds a loop's trip count by running it with the constant evaluator, on what is known when it is entered.
//
// No form of counter or test is special: the trial follows every assignment and takes every branch that it can decide,
// until it comes to a jump out of the loop.

#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/tree/shader.h"

namespace shakedown::tree {

using EntryValues = std::unordered_map<const Variable*, const Constant*>;

struct TrialLimits {
  uint32_t trips;
  size_t nodes;  // In all the statements that are run.
};

// What the loop does from start to end, less the ifs and jumps that the trial decided.
struct LoopTrace {
  struct Trip {
    std::vector<const Statement*> body;
    std::vector<const Statement*> step;
  };

  std::vector<Trip> trips;  // The last is the one that leaves, which may be at its very first statement.
  size_t nodes = 0;
  bool has_breaks = false;  // That were not decided, and so are still in its statements.
  bool has_continues = false;

  // What the loop leaves in the variables that it writes, where that is known.
  std::vector<std::pair<const Variable*, std::vector<uint64_t>>> results;
};

// Nothing if the loop is not seen to end within the limits. Its constants live on the shader, each only until it has
// been tested or its variable is next assigned.
std::optional<LoopTrace> trace_loop(Shader& shader, const Loop& loop, const EntryValues& entry, TrialLimits limits);

}  // namespace shakedown::tree
