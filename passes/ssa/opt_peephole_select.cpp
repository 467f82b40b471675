// Flattens an if whose arms are short and harmless: both run, and selects choose between their results.
//
//   if (c) { x = iadd(a, 1) } else { }  y = phi(x, a)   =>   x = iadd(a, 1); y = select(c, x, a)
//
// The arm that was not taken may compute poison, which a select does not pass on. It must not be able to trap.

#include <algorithm>
#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/edit.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// In both arms together, not counting constants and copies.
constexpr unsigned kMaxSpeculatedInstructions = 8;

// How much of a buffer is bound, and how many vertices an arrayed input has, is only known at run time.
bool always_exists(const Variable* variable) {
  if (variable == nullptr || variable->is_parameter) return false;
  if (variable->storage == Storage::kInput) return variable->type->kind != Type::Kind::kArray;
  return variable->storage == Storage::kFunction || variable->storage == Storage::kPrivate ||
         variable->storage == Storage::kPushConstant;
}

bool is_in_bounds(const Deref& deref) {
  const Type* type = &deref.root_type();
  for (const Step& step : deref.steps()) {
    const int64_t index = step.constant_index().value_or(-1);
    if (index < 0 || index >= type->length) return false;
    type = &type->child(static_cast<uint32_t>(index));
  }
  return true;
}

bool can_speculate(const Instruction& instruction) {
  if (instruction.effect() > Effect::kReads) return false;
  if (const Alu* alu = instruction.as<Alu>()) return !alu->info().has(OpInfo::kMayTrap);
  if (const Load* load = instruction.as<Load>()) {
    return always_exists(load->deref().variable()) && is_in_bounds(load->deref());
  }
  if (const LoadRegister* load = instruction.as<LoadRegister>()) return !load->reg().is_array();
  return instruction.is<Constant>() || instruction.is<Undef>();
}

bool is_free(const Instruction& instruction) {
  if (const Alu* alu = instruction.as<Alu>()) return alu->info().spelling.set == Spelling::Set::kNone;
  return instruction.is<Constant>() || instruction.is<Undef>();
}

bool can_flatten(const If& branch) {
  if (branch.block_before().jump() != nullptr) return false;
  unsigned cost = 0;
  for (const bool side : {true, false}) {
    if (!branch.arm(side).is_one_block()) return false;
    for (const Instruction& instruction : branch.arm(side).first_block().instructions()) {
      if (!is_free(instruction)) ++cost;
      if (!can_speculate(instruction) || cost > kMaxSpeculatedInstructions) return false;
    }
  }
  return true;
}

void flatten(If& branch) {
  Block& before = branch.block_before();
  Block& then_block = branch.then_region().first_block();
  Block& else_block = branch.else_region().first_block();
  for (const Block* arm : {&then_block, &else_block}) {
    for (Instruction& instruction : arm->instructions()) before.insert_before(nullptr, instruction);
  }

  Builder b(Cursor::at_end_of(before));
  for (Phi* phi : branch.block_after().phis()) {
    phi->replace_with(b.alu(Op::kSelect, {branch.condition().value(), phi->source_from(then_block)->value(),
                                          phi->source_from(else_block)->value()}));
  }
  remove_construct(branch);
}

bool flatten_ifs(Function& function) {
  // Inner ifs first, so that the arms which held them may become single blocks.
  std::vector<If*> branches = collect_constructs<If>(function.blocks());
  std::ranges::reverse(branches);

  bool changed = false;
  for (If* branch : branches) {
    if (!can_flatten(*branch)) continue;
    flatten(*branch);
    changed = true;
  }
  return changed;
}

}  // namespace

bool opt_peephole_select(Shader& shader) { return for_each_function(shader, &flatten_ifs); }

}  // namespace shakedown::ssa
