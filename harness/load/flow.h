// The control flow of a module that nothing has checked yet. The validator's time for a function grows with the square
// of its blocks and the cube of their nesting, so both are measured first.

#pragma once

#include <array>
#include <deque>

#include "harness/load/instructions.h"

namespace shakedown::loading {

// Each from its OpFunction up to its OpFunctionEnd. One that has no end is left out.
std::vector<std::span<const Instruction>> functions_of(std::span<const Instruction> module);

struct FlowSize {
  uint64_t blocks = 0;
  uint64_t total_depth = 0;  // The constructs around each block, summed.
  uint32_t depth = 0;
};

FlowSize flow_size(std::span<const Instruction> function);

// Whether its control flow would keep the validator for more than a moment.
bool is_costly(std::span<const Instruction> function);

// Those that no path of branches leads to, each from its OpLabel up to the next.
std::vector<std::span<const Instruction>> unreached_blocks(std::span<const Instruction> function);

// Makes one block of each chosen function. Its other instructions are all still there to be checked, and flow_rules.h
// has the rules that are left out.
class Straightener {
 public:
  using Choice = bool (*)(std::span<const Instruction> function);

  // The result has words that live as long as this does.
  Instructions straighten(Instructions module, Choice is_chosen);

 private:
  std::deque<std::array<uint32_t, 3>> undefined_values_;
};

}  // namespace shakedown::loading
