// Walks an expression, and the bodies of the built-in functions that it calls. Nothing that it reads is written to, so
// any number of threads may be in one frozen body.

#include "core/tree/evaluate.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

#include "core/support/faults.h"
#include "core/support/limits.h"
#include "core/tree/evaluate_arithmetic.h"
#include "core/tree/shader.h"

namespace shakedown::tree {
namespace {

using evaluation::Value;

thread_local EvaluationListener* innermost_listener = nullptr;

// The scalars that one evaluation may compute, which bounds its memory. Past them it declines.
constexpr uint64_t kScalarBudget = 8 * limits::kVariableScalars;

class Evaluator {
 public:
  Evaluator(KnownValues known, IfUndefined if_undefined) : known_(known), if_undefined_(if_undefined) {}

  // A value is only a view, so taking one element of a large table copies nothing.
  std::optional<Value> value_of(const Expression& expression) {
    if (const Constant* constant = expression.as<Constant>()) return Value{&constant->type(), constant->bits()};
    if (const Reference* reference = expression.as<Reference>()) return read(reference->variable());
    if (!can_be_constant(expression)) return std::nullopt;

    std::pmr::vector<Value> operands(&memory_);
    for (const Node& child : expression.children()) {
      const std::optional<Value> operand = value_of(child.to<Expression>());
      if (!operand) return std::nullopt;
      operands.push_back(*operand);
    }
    if (const Call* call = expression.as<Call>()) return run(call->callee(), operands);
    if (const Field* field = expression.as<Field>()) return operands[0].part(field->member());
    if (expression.is<Index>()) return element(operands[0], operands[1]);
    return compute(expression, operands);
  }

  // In the body of the built-in function that was run last; null if there was none.
  const Node* latest_return() const { return latest_return_; }

 private:
  using Frame = std::pmr::vector<std::pair<const Variable*, Value>>;

  static bool can_be_constant(const Expression& expression) {
    using enum Node::Kind;
    switch (expression.kind()) {
      case kIndex:
      case kField:
      case kSwizzle:
      case kOperation:
      case kProduct:
      case kEquality: return true;
      case kConstruct: return !expression.type().is_handle();
      case kCall: return !has_effects(expression);
      default: return false;
    }
  }

  std::optional<Value> read(const Variable& variable) const {
    if (frame_ != nullptr) {
      const auto found = std::ranges::find(*frame_, &variable, &Frame::value_type::first);
      SHAKEDOWN_ASSERT(found != frame_->end());
      return found->second;
    }
    if (variable.is_constant && !variable.initializer.empty()) return Value{variable.type, variable.initializer.span()};
    const Constant* known = known_(variable);
    return known != nullptr ? std::optional(Value{variable.type, known->bits()}) : std::nullopt;
  }

  // A built-in function gives each of its locals one value, and then returns.
  std::optional<Value> run(const Function& callee, std::span<const Value> arguments) {
    Frame frame(&memory_);
    for (const Variable& parameter : callee.parameters()) frame.emplace_back(&parameter, arguments[frame.size()]);
    const Frame* const caller = std::exchange(frame_, &frame);
    std::optional<Value> value;
    for (const Node& statement : callee.body().children()) {
      const Assign* assign = statement.as<Assign>();
      value = value_of(assign != nullptr ? assign->value() : *statement.to<Jump>().value());
      if (!value) break;
      if (assign != nullptr) frame.emplace_back(&assign->target().to<Reference>().variable(), *value);
    }
    frame_ = caller;
    latest_return_ = callee.body().children().last();
    return value;
  }

  std::optional<Value> element(Value base, Value index) {
    if (planted(Fault::kEvaluateLosesColumn) && frame_ != nullptr && base.type->is_matrix()) return base.part(0);
    const uint64_t bits = index.bits[0];
    const bool is_negative = index.type->is_signed && sign_extend(bits, index.type->value.bits) < 0;
    if (!is_negative && bits < base.type->length) return base.part(bits);
    if (if_undefined_ == IfUndefined::kDecline) return std::nullopt;
    return base.part(0);
  }

  std::optional<Value> compute(const Expression& expression, std::span<const Value> operands) {
    const Type& type = expression.type();
    scalars_ += type.scalar_count;
    if (scalars_ > kScalarBudget) return std::nullopt;
    const std::span bits(std::pmr::polymorphic_allocator<uint64_t>(&memory_).allocate(type.scalar_count),
                         type.scalar_count);
    const bool is_defined = evaluation::compute(expression, operands, bits);
    if (!is_defined && if_undefined_ == IfUndefined::kDecline) return std::nullopt;
    return Value{&type, bits};
  }

  KnownValues known_;
  IfUndefined if_undefined_;
  std::array<std::byte, 1024> first_memory_;
  std::pmr::monotonic_buffer_resource memory_{first_memory_.data(), first_memory_.size()};
  uint64_t scalars_ = 0;
  const Frame* frame_ = nullptr;  // Null outside the built-in functions.
  const Node* latest_return_ = nullptr;
};

}  // namespace

Constant* evaluate(alloc::Owner owner, const Expression& expression, KnownValues known, IfUndefined if_undefined) {
  Evaluator evaluator(known, if_undefined);
  const std::optional<Value> value = evaluator.value_of(expression);
  if (!value) return nullptr;
  if (planted(Fault::kFoldIntoBuiltIn) && evaluator.latest_return() != nullptr) owner = *evaluator.latest_return();
  Constant& result = alloc::make<Constant>(owner, expression.type(), owner.site());
  SHAKEDOWN_ASSERT(value->bits.size() == result.bits().size());
  std::ranges::copy(value->bits, result.bits().begin());
  if (innermost_listener != nullptr) innermost_listener->evaluated(expression, known, result);
  return &result;
}

EvaluationListener::EvaluationListener() : outer_(std::exchange(innermost_listener, this)) {}
EvaluationListener::~EvaluationListener() { innermost_listener = outer_; }

}  // namespace shakedown::tree
