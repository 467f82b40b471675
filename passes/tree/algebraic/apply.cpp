// Matches a rule's pattern against an expression, and builds its replacement.

#include <algorithm>
#include <array>
#include <vector>

#include "passes/tree/algebraic/rule.h"
#include "passes/tree/common/folding.h"
#include "passes/tree/common/hoisting.h"

namespace shakedown::tree::algebraic {
namespace {

// Apart from their operands. Two reads of memory that others may write, or of an image, are never the same.
bool is_same_node(const Expression& a, const Expression& b) {
  if (a.kind() != b.kind() || &a.type() != &b.type() || a.is_precise() != b.is_precise()) return false;
  switch (a.kind()) {
    case Node::Kind::kConstant: return std::ranges::equal(a.to<Constant>().bits(), b.to<Constant>().bits());
    case Node::Kind::kReference: return variable_of(a) == variable_of(b) && is_cheap_to_copy(a);
    case Node::Kind::kField: return a.to<Field>().member() == b.to<Field>().member();
    case Node::Kind::kSwizzle: return std::ranges::equal(a.to<Swizzle>().components(), b.to<Swizzle>().components());
    case Node::Kind::kOperation: return a.to<Operation>().op() == b.to<Operation>().op();
    case Node::Kind::kIndex:
    case Node::Kind::kConstruct: return true;
    default: return false;
  }
}

bool is_same_value(const Node& a, const Node& b) {
  return is_same_node(a.to<Expression>(), b.to<Expression>()) &&
         std::ranges::equal(a.children(), b.children(), is_same_value);
}

struct Match {
  bool covers(const Term& term, Expression& expression) {
    if (!expression.type().is_numeric()) return false;
    if (term.kind == Term::Kind::kOperation) return covers_operation(term, expression);
    const Constant* constant = expression.as<Constant>();
    if (term.kind != Term::Kind::kVariable) {
      return constant != nullptr && constant->value() == term.literal(constant->type().value);
    }
    if (term.demand == Term::Demand::kConstant && constant == nullptr) return false;
    Expression*& bound = variables[term.variable];
    if (bound != nullptr) return is_same_value(*bound, expression);
    bound = &expression;
    return true;
  }

  bool covers_operation(const Term& term, const Expression& expression) {
    if (!expression.is<Operation>() || expression.to<Operation>().op() != term.op) return false;
    is_precise |= expression.is_precise();
    const bool swaps = (order & term.swap_bit) != 0;
    for (size_t n = 0; n < term.operands.size(); ++n) {
      if (!covers(term.operands[n], expression.operand(swaps && n < 2 ? 1 - n : n))) return false;
    }
    return true;
  }

  unsigned order;
  std::array<Expression*, ssa::algebraic::kMaxVariables> variables{};
  bool is_precise = false;
};

Expression& build(Builder& b, const Term& term, const Match& match) {
  if (term.kind == Term::Kind::kVariable) return *match.variables[term.variable];
  SHAKEDOWN_ASSERT(term.kind == Term::Kind::kOperation);
  std::vector<Expression*> operands(term.operands.size());
  std::ranges::transform(term.operands, operands.begin(), [&](const Term& each) { return &build(b, each, match); });
  Expression& operation = b.operation(term.op, operands);
  Expression* value = folded(b.function(), operation);
  return value != nullptr ? *value : operation;
}

// What is left of an operation may be a scalar that it repeated, or an integer of the other sign.
Expression& build_as(const Type& type, Builder& b, const Term& term, const Match& match) {
  if (term.kind == Term::Kind::kVariable || term.kind == Term::Kind::kOperation) {
    return b.convert(build(b, term, match), type);
  }
  const ConstantValue value = term.literal(type.value);
  return b.constant(type, std::span(value.bits).first(type.scalar_count));
}

}  // namespace

Expression* apply(Builder& b, const Rule& rule, Operation& root) {
  for (unsigned order = 0; order < rule.orders; ++order) {
    Match match{order};
    if (!match.covers(rule.pattern, root) || (rule.is_inexact && match.is_precise)) continue;
    b.before(root).set_precise(match.is_precise);
    return &b.rewrite(root,
                      [&](Expression& old) -> Expression& { return build_as(old.type(), b, rule.replacement, match); });
  }
  return nullptr;
}

}  // namespace shakedown::tree::algebraic
