#include "passes/tree/common/folding.h"

#include <algorithm>

#include "core/tree/evaluate.h"
#include "passes/tree/common/variables.h"

namespace shakedown::tree {
namespace {

constexpr uint64_t kMaxSpeltScalars = 16;  // A mat4.

// Constant operands would make it constant.
bool is_foldable_node(const Expression& expression) {
  switch (expression.kind()) {
    case Node::Kind::kConstant:
    case Node::Kind::kIndex:
    case Node::Kind::kField:
    case Node::Kind::kSwizzle:
    case Node::Kind::kOperation:
    case Node::Kind::kProduct:
    case Node::Kind::kEquality:
    case Node::Kind::kConstruct: return true;
    case Node::Kind::kReference: return expression.to<Reference>().variable().is_constant;
    case Node::Kind::kCall: return !has_effects(expression) && !expression.type().is_void();
    default: return false;
  }
}

bool is_in_constant_variable(const Expression& expression) {
  const std::optional<ScalarRange> range = scalar_range(expression);
  return range && range->variable->is_constant;
}

}  // namespace

bool has_constant_leaves(const Expression& expression) {
  return is_foldable_node(expression) && std::ranges::all_of(expression.children(), [](const Node& operand) {
           return has_constant_leaves(operand.to<Expression>());
         });
}

bool is_worth_spelling_out(const Expression& place) {
  if (!place.type().is_array() && !place.type().is_struct()) return true;
  const Node* user = place.parent();
  const bool is_base = user != nullptr && (user->is<Index>() || user->is<Field>());
  return !is_base && place.type().scalar_count <= kMaxSpeltScalars;
}

Constant* folded(Function& function, const Expression& expression) {
  if (expression.is<Constant>() || !is_foldable_node(expression)) return nullptr;
  bool reads_variable = expression.is<Reference>();
  for (const Node& operand : expression.children()) {
    if (operand.is<Constant>()) continue;
    if (!is_in_constant_variable(operand.to<Expression>())) return nullptr;
    reads_variable = true;
  }
  return !reads_variable || is_worth_spelling_out(expression) ? evaluate(function, expression) : nullptr;
}

bool fold_in_place(Function& function, Expression& expression) {
  Constant* value = folded(function, expression);
  if (value != nullptr) expression.replace_with(*value);
  return value != nullptr;
}

}  // namespace shakedown::tree
