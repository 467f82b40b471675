#include "passes/tree/common/hoisting.h"

#include "passes/tree/common/variables.h"

namespace shakedown::tree {

bool is_cheap_to_copy(const Expression& expression) {
  if (expression.is<Constant>()) return expression.type().is_numeric();
  const Expression* at = &expression;
  for (uint32_t level = 1; level < kMaxCheapLevels; ++level) {
    if (at->is<Field>() || at->is<Swizzle>() || (at->is<Index>() && at->operand(1).is<Constant>()))
      at = &at->operand(0);
  }
  const Reference* reference = at->as<Reference>();
  if (reference == nullptr) return false;
  const Variable& variable = reference->variable();
  const bool can_change =
      variable.decoration(spv::Decoration::BuiltIn) == static_cast<uint32_t>(spv::BuiltIn::HelperInvocation);
  return is_unshared(variable) || (is_read_only(variable.storage) && !can_change);
}

void move_ahead_of(Builder& b, const Expression& expression, alloc::Site site) {
  const Node* top = &expression;
  while (top->parent()->is<Expression>()) top = top->parent();
  b.before(*top, site);
  const Assign* assign = top->parent()->as<Assign>();
  if (assign != nullptr && top == &assign->target() && has_effects(assign->value())) b.save(assign->value());
}

Expression& make_cheap(Builder& b, Expression& operand) {
  if (is_cheap_to_copy(operand)) return operand;
  return b.rewrite(operand, [&](Expression& value) -> Expression& { return b.reference(b.save(value)); });
}

}  // namespace shakedown::tree
