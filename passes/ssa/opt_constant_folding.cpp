// Evaluates what the constants decide: arithmetic, loads from constant tables, indices into vectors, and merges.
//
//   iadd(2, 3)             =>   5
//   load table[1]          =>   the second element of its initialiser
//   vector_extract(v, 2)   =>   v.z
//
// Whatever is undefined behaviour, such as a division by zero, is left as it is: it may never be reached.

#include <algorithm>

#include "core/ssa/builder.h"
#include "core/ssa/float_controls.h"
#include "core/ssa/fold.h"
#include "passes/rewrites.h"
#include "passes/ssa/local_steps.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// How many scalars of an initialiser come before one child.
uint64_t scalars_before(const Type& type, uint32_t child) {
  if (!type.is_struct()) return child * type.element->scalar_count;
  uint64_t count = 0;
  for (const Member& member : type.members.span().first(child)) count += member.type->scalar_count;
  return count;
}

std::optional<ConstantValue> evaluate(const Load& load) {
  const Variable* table = load.deref().variable();
  if (table == nullptr || !table->is_constant) return std::nullopt;

  const Type* type = table->type;
  uint64_t first = 0;
  for (const Step& step : load.deref().steps()) {
    const int64_t index = step.constant_index().value_or(-1);
    if (index < 0 || index >= type->length) return std::nullopt;
    first += scalars_before(*type, static_cast<uint32_t>(index));
    type = &type->child(static_cast<uint32_t>(index));
  }

  ConstantValue value{load.type()};
  std::ranges::copy(table->initializer.span().subspan(first, value.type.components), value.bits.begin());
  return value;
}

// opt_dead_cf would get there too, but only one if of a chain a round.
std::optional<ConstantValue> evaluate(const Phi& phi) {
  Value* taken = decided_source(phi);
  return taken != nullptr ? constant_of(*taken) : std::nullopt;
}

// A vector_extract or a vector_insert whose index is a constant, as plain moves.
Value* resolve_vector_index(Builder& b, Alu& alu) {
  if (alu.op() != Op::kVectorExtract && alu.op() != Op::kVectorInsert) return nullptr;
  const Source vector = alu.source(0);
  const std::optional<ConstantValue> index = constant_of(alu.operands().back().source());
  if (!index || index->bits[0] >= vector.swizzle.count) return nullptr;

  const auto lane = static_cast<unsigned>(index->bits[0]);
  b.before(alu);
  if (alu.op() == Op::kVectorExtract) return &b.value_of(vector.component(lane));
  return &b.insert(b.value_of(vector), alu.source(1), lane);
}

}  // namespace

Value* decided_source(const Phi& phi) {
  const FlowNode* before = phi.block().previous();
  const If* branch = before != nullptr ? before->as<If>() : nullptr;
  const Constant* condition = branch != nullptr ? branch->condition().value().as<Constant>() : nullptr;
  if (condition == nullptr) return nullptr;
  const PhiSource* taken = phi.source_from(branch->arm(condition->bits() != 0).last_block());
  return taken != nullptr ? &taken->value() : nullptr;
}

Value* fold_instruction(Builder& b, Instruction& instruction, bool fold_floats) {
  std::optional<ConstantValue> value;
  if (const Load* load = instruction.as<Load>()) value = evaluate(*load);
  if (const Phi* phi = instruction.as<Phi>()) value = evaluate(*phi);
  if (Alu* alu = instruction.as<Alu>()) {
    if (fold_floats || !computes_with_floats(alu->info())) value = fold(*alu, &constant_of);
    if (!value) return resolve_vector_index(b, *alu);
  }
  return value ? &b.after(instruction).constant(*value) : nullptr;
}

bool opt_constant_folding(Shader& shader) {
  const bool fold_floats = !has_float_controls(shader);
  return for_each_function(shader, [&](Function& function) {
    Builder b(function);
    bool changed = false;
    for (Instruction* instruction : collect(function.blocks())) {
      if (!may_rewrite(instruction->name())) continue;
      if (Value* simpler = fold_instruction(b, *instruction, fold_floats)) {
        instruction->replace_with(*simpler);
        changed = true;
      }
    }
    return changed;
  });
}

}  // namespace shakedown::ssa
