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

enum class Edges : uint8_t { kBranches, kBranchesAndMerges };

// Those that no path of such edges leads to, each from its OpLabel up to the next.
std::vector<std::span<const Instruction>> unreached_blocks(std::span<const Instruction> function, Edges edges);

// Takes control flow out of the validator's copy of a module. The other instructions are all still there to be checked,
// and flow_rules.h has the rules that are left out. The results have words that live as long as this does.
class Straightener {
 public:
  // Makes one block of each function whose control flow would keep the validator for more than a moment.
  Instructions straighten_costly_functions(Instructions module);

  // Sends each switch that no branch reaches straight to its merge block, and takes the edges from what that cuts off.
  Instructions cut_off_unreached_cases(Instructions module);

 private:
  Instruction made(const Instruction& original, spv::Op opcode, uint32_t first, uint32_t second);

  std::deque<std::array<uint32_t, 3>> made_;
};

}  // namespace shakedown::loading
