// A constant is open if it has no one value: a part of it is undefined or poison, or it is a float that may be rounded
// either way. The IR's constants are exact, and picking a value would put another compiler's pick in the wrong. So each
// function that uses such a constant computes it, and the entry point stores it in any global that it initialises.
//
//   %c = OpConstantComposite %pair %one %undef   =>   c = vec2(1, undef)

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "core/spirv/reader/instructions.h"
#include "core/spirv/reader/program.h"
#include "core/spirv/reader/spellings.h"

namespace shakedown::spirv::reader {
namespace {

// From the last to the first. A literal may pass for an id, which costs only dead code.
std::vector<const Instruction*> open_declarations_of(Declarations& declarations, const Instance& instance) {
  std::unordered_set<Id> used;
  const auto use_operands = [&](const Instruction& user) { used.insert(user.operands.begin(), user.operands.end()); };
  std::ranges::for_each(instance.code, use_operands);

  const bool is_entry_point = instance.function == &declarations.shader().entry_point();
  const auto is_needed = [&](const Instruction& open) {
    if (open.opcode != spv::Op::OpVariable) return used.contains(open.result);
    return is_entry_point &&
           (spv::StorageClass{open[0]} == spv::StorageClass::Private || declarations.has_global(open.result));
  };
  std::vector<const Instruction*> needed;
  for (const Instruction* open : std::views::reverse(declarations.open_declarations())) {
    declarations.spend(1);
    if (!is_needed(*open)) continue;
    declarations.spend(open->operands.size());
    use_operands(*open);
    needed.push_back(open);
  }
  return needed;
}

void compute_constant(Frame& frame, Instruction constant) {
  if (constant.opcode == spv::Op::OpSpecConstantOp) {
    constant.opcode = spv::Op{constant[0]};
    constant.operands = constant.from(1);
  } else {
    constant.opcode = spv::Op::OpCompositeConstruct;
  }
  frame.reopen(constant.result);
  if (!read_composite(frame, constant)) read_alu(frame, constant, core_spelling(constant.opcode), constant.operands);
}

}  // namespace

void read_open_constants(Frame& frame, const Instance& instance) {
  if (frame.declarations().open_declarations().empty()) return;
  const std::vector<const Instruction*> needed = open_declarations_of(frame.declarations(), instance);
  for (const Instruction* open : std::views::reverse(needed)) {
    open->blamed_for([&] {
      if (open->opcode == spv::Op::OpVariable) {
        frame.store(writable_pointer(frame, open->result), frame.datum((*open)[1]));
      } else {
        compute_constant(frame, *open);
      }
    });
  }
}

}  // namespace shakedown::spirv::reader
