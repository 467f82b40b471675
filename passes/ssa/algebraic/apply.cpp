// Gives a rule's condition and replacement their types, folds what is constant in them, and builds the rest.
//
// All of that is planned first, so that a rule which turns out not to apply leaves nothing behind.

#include <algorithm>
#include <array>

#include "core/ssa/builder.h"
#include "core/ssa/fold.h"
#include "passes/ssa/algebraic/rule.h"

namespace shakedown::ssa::algebraic {
namespace {

// For a shift count, say, of which neither the operands nor the context give the size.
constexpr unsigned kDefaultBits = 32;

// A term with a type: a constant, or else a matched operand, or else an operation.
struct Plan {
  ValueType type;
  std::optional<ConstantValue> constant = {};
  Source source = {};
  Op op = Op::kMov;
  std::vector<Plan> operands = {};
};

bool has_shared_size(Slot slot) { return slot.size == Slot::kShared && slot.base != BaseType::kBool; }

// The type of one slot of an operation, whose slots have `shared` in common.
ValueType type_of(Slot slot, ValueType shared) {
  const unsigned width = slot.has_shared_width() ? shared.components : slot.width;
  if (slot.base == BaseType::kBool) return ValueType::boolean(width);
  const BaseType base = slot.base == BaseType::kVoid ? shared.base : slot.base;
  if (slot.size == Slot::kShared) return ValueType::of(base, shared.bits, width);
  return ValueType::of(base, slot.size == Slot::kOwnSize ? kDefaultBits : slot.size, width);
}

class Planner {
 public:
  explicit Planner(const Match& match) : match_(match) {}

  // Nothing if the term cannot have that type, or if a constant part of it is undefined behaviour.
  std::optional<Plan> plan(const Term& term, ValueType type) const {
    switch (term.kind) {
      case Term::Kind::kOperation: return plan_operation(term, type);
      case Term::Kind::kVariable: {
        const Source source = match_.variables[term.variable];
        if (source.type() != type) return std::nullopt;
        return Plan{.type = type, .constant = constant_of(source), .source = source};
      }
      case Term::Kind::kBits: return Plan{type, ConstantValue::splat(type, match_.variables[0].type().bits)};
      default: return Plan{type, term.literal(type)};
    }
  }

  bool holds(const Term& condition, unsigned width) const {
    const ValueType type = own_type(condition).value_or(ValueType::boolean(width));
    const std::optional<Plan> result = plan(condition, type);
    return result && result->constant == ConstantValue::splat(type, 1);
  }

 private:
  // The type that a term has wherever it stands. A literal has none, nor has a conversion.
  std::optional<ValueType> own_type(const Term& term) const {
    if (term.kind == Term::Kind::kVariable) return match_.variables[term.variable].type();
    if (term.kind != Term::Kind::kOperation || info(term.op).result.size == Slot::kOwnSize) return std::nullopt;
    const std::optional<ValueType> shared = shared_type(term);
    return shared ? std::optional(type_of(info(term.op).result, *shared)) : std::nullopt;
  }

  std::optional<ValueType> shared_type(const Term& operation) const {
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      if (!has_shared_size(info(operation.op).operands[index])) continue;
      if (const std::optional<ValueType> type = own_type(operation.operands[index])) return type;
    }
    return std::nullopt;
  }

  std::optional<Plan> plan_operation(const Term& term, ValueType type) const {
    const OpInfo& op = info(term.op);
    const ValueType from_context =
        has_shared_size(op.result) ? type : ValueType::integer(kDefaultBits, type.components);
    const ValueType shared = shared_type(term).value_or(from_context);

    Plan result{.type = type, .op = term.op};
    result.operands.reserve(op.operand_count);
    std::array<ValueType, kMaxOperands> types;
    std::array<ConstantValue, kMaxOperands> constants;
    size_t constant_count = 0;
    for (size_t index = 0; index < op.operand_count; ++index) {
      types[index] = own_type(term.operands[index]).value_or(type_of(op.operands[index], shared));
      std::optional<Plan> operand = plan(term.operands[index], types[index]);
      if (!operand) return std::nullopt;
      if (operand->constant) constants[constant_count++] = *operand->constant;
      result.operands.push_back(std::move(*operand));
    }
    if (result_type(term.op, std::span(types).first(op.operand_count), type.bits) != type) return std::nullopt;
    if (constant_count < op.operand_count) return result;

    result.constant = fold(term.op, type, std::span(constants).first(constant_count));
    return result.constant ? std::optional(std::move(result)) : std::nullopt;
  }

  const Match& match_;
};

Source build(Builder& b, const Plan& plan) {
  if (plan.source.value != nullptr) return plan.source;
  if (plan.constant) return b.constant(*plan.constant);

  std::array<Source, kMaxOperands> operands;
  std::ranges::transform(plan.operands, operands.begin(), [&](const Plan& operand) { return build(b, operand); });
  return b.alu(plan.op, std::span(operands).first(plan.operands.size()), plan.type.bits);
}

}  // namespace

bool apply(const Rule& rule, Alu& root) {
  for (unsigned order = 0; order < rule.orders; ++order) {
    const std::optional<Match> found = match(rule, order, root);
    if (!found) continue;

    const Planner planner(*found);
    if (rule.condition && !planner.holds(*rule.condition, root.type().components)) continue;
    const std::optional<Plan> replacement = planner.plan(rule.replacement, root.type());
    if (!replacement) continue;

    Builder b(Cursor::before(root));
    b.set_precise(found->is_precise);
    root.replace_with(b.value_of(build(b, *replacement)));
    return true;
  }
  return false;
}

}  // namespace shakedown::ssa::algebraic
