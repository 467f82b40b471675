#include "passes/tree/algebraic/simplify.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "core/support/faults.h"
#include "passes/rewrites.h"
#include "passes/rules.h"
#include "passes/tree/algebraic/rule.h"

namespace shakedown::tree {
namespace {

const std::vector<algebraic::Rule>& algebraic_rules_for(ssa::Op op) {
  static const auto kByOp = [] {
    std::vector<std::vector<algebraic::Rule>> by_op(ssa::all_ops().size());
    for (const algebraic::RuleText& text : algebraic::rule_texts()) {
      algebraic::Rule rule = ssa::algebraic::parse(text);
      rule.row = &text;
      by_op[std::to_underlying(rule.pattern.op)].push_back(std::move(rule));
    }
    return by_op;
  }();
  return kByOp[std::to_underlying(op)];
}

Expression* shorter_swizzle(Builder& b, const Swizzle& swizzle) {
  std::array<uint8_t, kMaxComponents> components = {0, 1, 2, 3};
  const std::span<uint8_t> used = std::span(components).first(swizzle.components().size());
  Expression& base = swizzle.base();
  if (&base.type() == &swizzle.type() && std::ranges::equal(used, swizzle.components())) return &base;

  const Swizzle* inner = base.as<Swizzle>();
  if (inner == nullptr) return nullptr;
  std::ranges::transform(swizzle.components(), used.begin(), [&](uint8_t n) { return inner->components()[n]; });
  return &b.before(swizzle).swizzle(inner->base(), used);
}

// An operand of a constructor that is all of `expression`'s value.
Expression* operand_passed_along(const Expression& expression) {
  if (expression.is<Construct>()) {
    Expression& first = expression.operand(0);
    return &first.type() == &expression.type() ? &first : nullptr;
  }
  if (!expression.is<Field>() && !expression.is<Index>()) return nullptr;
  const Expression& base = expression.operand(0);
  if (!base.is<Construct>() || (!base.type().is_struct() && !base.type().is_array())) return nullptr;
  const int64_t part =
      expression.is<Field>() ? expression.to<Field>().member() : constant_integer(expression.operand(1)).value_or(-1);
  return part >= 0 && part < base.type().length ? &base.operand(part) : nullptr;
}

// Gives what has taken its place, or null.
Expression* simplify_once(Builder& b, Expression& expression) {
  if (!may_rewrite(expression.is<Operation>() ? expression.to<Operation>().info().name : name_of(expression.kind())))
    return nullptr;
  if (Operation* operation = expression.as<Operation>()) {
    for (const auto& [fault, rule] : algebraic::faulty_rules()) {
      if (Expression* simpler = planted(fault) ? algebraic::apply(b, rule, *operation) : nullptr) return simpler;
    }
    for (const algebraic::Rule& rule : algebraic_rules_for(operation->op())) {
      if (Expression* simpler = algebraic::apply(b, rule, *operation)) {
        count_firing(*rule.row);
        return simpler;
      }
    }
    return nullptr;
  }
  Expression* simpler =
      expression.is<Swizzle>() ? shorter_swizzle(b, expression.to<Swizzle>()) : operand_passed_along(expression);
  if (simpler != nullptr) expression.replace_with(*simpler);
  return simpler;
}

}  // namespace

Expression* simplify_in_place(Builder& b, Expression& expression) {
  Expression* simplest = nullptr;
  for (Expression* at = simplify_once(b, expression); at != nullptr; at = simplify_once(b, *at)) simplest = at;
  return simplest;
}

}  // namespace shakedown::tree
