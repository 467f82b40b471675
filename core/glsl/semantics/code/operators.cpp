// The operators that only compute (GLSL 4.60 section 5.9): which operands each takes, and what it becomes.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/narrow_types.h"

namespace shakedown::glsl::code {
namespace {

using ast::Operator;
using ssa::Op;

constexpr Since kIntegerOperators = {130, 300};

struct OperatorRule {
  enum Shapes : uint8_t {
    kComponentwise,  // Of one shape, or one is a scalar.
    kShift,          // The right is a scalar or has the left's shape, and keeps its own type.
    kScalars,
    kSwappedScalars,  // The IR has no greater-than.
  };

  Operator op;
  Shapes shapes;

  // By the type of the operands' scalars, once they are converted.
  std::optional<Op> of_float;
  std::optional<Op> of_signed;
  std::optional<Op> of_unsigned;
  std::optional<Op> of_bool = {};

  bool is_for_integers() const { return !of_float && !of_bool; }

  std::optional<Op> operation(const Type& scalar) const {
    if (scalar.value.is_int()) return scalar.is_signed ? of_signed : of_unsigned;
    return scalar.value.is_float() ? of_float : of_bool;
  }
};

// clang-format off
constexpr auto kUnaryRules = std::to_array<OperatorRule>({
    {Operator::kAdd,          OperatorRule::kComponentwise,  Op::kMov,          Op::kMov,  Op::kMov},
    {Operator::kSubtract,     OperatorRule::kComponentwise,  Op::kFNeg,         Op::kINeg, Op::kINeg},
    {Operator::kBitNot,       OperatorRule::kComponentwise,  {},                Op::kINot, Op::kINot},
    {Operator::kLogicalNot,   OperatorRule::kScalars,        {},                {},        {},        Op::kBNot},
});

constexpr auto kBinaryRules = std::to_array<OperatorRule>({
    {Operator::kAdd,          OperatorRule::kComponentwise,  Op::kFAdd,         Op::kIAdd, Op::kIAdd},
    {Operator::kSubtract,     OperatorRule::kComponentwise,  Op::kFSub,         Op::kISub, Op::kISub},
    {Operator::kMultiply,     OperatorRule::kComponentwise,  Op::kFMul,         Op::kIMul, Op::kIMul},
    {Operator::kDivide,       OperatorRule::kComponentwise,  Op::kFDiv,         Op::kSDiv, Op::kUDiv},
    {Operator::kRemainder,    OperatorRule::kComponentwise,  {},                Op::kSMod, Op::kUMod},
    {Operator::kBitAnd,       OperatorRule::kComponentwise,  {},                Op::kIAnd, Op::kIAnd},
    {Operator::kBitOr,        OperatorRule::kComponentwise,  {},                Op::kIOr,  Op::kIOr},
    {Operator::kBitXor,       OperatorRule::kComponentwise,  {},                Op::kIXor, Op::kIXor},
    {Operator::kShiftLeft,    OperatorRule::kShift,          {},                Op::kShl,  Op::kShl},
    {Operator::kShiftRight,   OperatorRule::kShift,          {},                Op::kSShr, Op::kUShr},
    {Operator::kLess,         OperatorRule::kScalars,        Op::kFLt,          Op::kSLt,  Op::kULt},
    {Operator::kLessEqual,    OperatorRule::kScalars,        Op::kFLe,          Op::kSLe,  Op::kULe},
    {Operator::kGreater,      OperatorRule::kSwappedScalars, Op::kFLt,          Op::kSLt,  Op::kULt},
    {Operator::kGreaterEqual, OperatorRule::kSwappedScalars, Op::kFLe,          Op::kSLe,  Op::kULe},
    {Operator::kEqual,        OperatorRule::kScalars,        Op::kFEq,          Op::kIEq,  Op::kIEq,  Op::kBEq},
    {Operator::kNotEqual,     OperatorRule::kScalars,        Op::kFNeUnordered, Op::kINe,  Op::kINe,  Op::kBNe},
    {Operator::kLogicalXor,   OperatorRule::kScalars,        {},                {},        {},        Op::kBNe},
});
// clang-format on

const OperatorRule& rule_for(const Context& context, std::span<const OperatorRule> rules, Operator op, Location where) {
  const auto rule = std::ranges::find(rules, op, &OperatorRule::op);
  SHAKEDOWN_ASSERT(rule != rules.end());
  if (rule->is_for_integers() && !context.language.offers(kIntegerOperators)) {
    context.language.require(kIntegerOperators, where, fmt::format("the operator '{}'", ast::spelling(op)));
  }
  return *rule;
}

// These give null if the operator does not take the operands.

tree::Expression* compare_composites(Context& context, Operator op, tree::Expression& left, tree::Expression& right) {
  tree::Builder& b = context.builder;
  const Type* type = common_type(context.language, left.type(), right.type());
  if (type == nullptr || type->has_handles()) return nullptr;
  return &b.equality(b.convert(left, *type), b.convert(right, *type), op == Operator::kNotEqual);
}

tree::Expression* shift(tree::Builder& b, const OperatorRule& rule, tree::Expression& left, tree::Expression& right) {
  const std::optional<Op> op = rule.operation(left.type().scalar());
  const bool fits = right.type().is_scalar() || right.type().length == left.type().length;
  if (!op || !right.type().scalar().value.is_int() || !fits) return nullptr;
  return &b.operation(*op, left.type(), {left, right});
}

tree::Expression* combine(Context& context, const OperatorRule& rule, tree::Expression& left, tree::Expression& right) {
  tree::Builder& b = context.builder;
  if (!has_components(left.type()) || !has_components(right.type())) return nullptr;
  if (rule.shapes == OperatorRule::kShift) return shift(b, rule, left, right);

  const bool is_equality = rule.op == Operator::kEqual || rule.op == Operator::kNotEqual;
  const Type* scalar =
      (is_equality ? common_type : operand_type)(context.language, left.type().scalar(), right.type().scalar());
  const std::optional<Op> op = scalar != nullptr ? rule.operation(*scalar) : std::nullopt;
  if (!op) return nullptr;
  tree::Expression* x = &b.convert(left, with_scalar(left.type(), *scalar));
  tree::Expression* y = &b.convert(right, with_scalar(right.type(), *scalar));
  const Type& x_type = x->type();
  const Type& y_type = y->type();

  if (rule.shapes != OperatorRule::kComponentwise) {
    if (!x_type.is_scalar() || !y_type.is_scalar()) return nullptr;
    if (rule.shapes == OperatorRule::kSwappedScalars) std::swap(x, y);
    return &b.operation(*op, bool_type(), {*x, *y});
  }
  if (x_type.is_scalar() || y_type.is_scalar())
    return &b.operation(*op, x_type.is_scalar() ? y_type : x_type, {*x, *y});
  if (rule.op == Operator::kMultiply && (x_type.is_matrix() || y_type.is_matrix())) {
    return tree::product_type(x_type, y_type) != nullptr ? &b.product(*x, *y) : nullptr;
  }
  return &x_type == &y_type ? &b.operation(*op, x_type, {*x, *y}) : nullptr;
}

}  // namespace

Value analyze_unary(Context& context, const ast::Expression& expression) {
  const OperatorRule& rule = rule_for(context, kUnaryRules, expression.op, expression.location);
  const Value operand = analyze_read(context, expression.operand(0));
  const Type& type = operand.type();
  require_arithmetic(context.language, type, expression.location, "an operand");
  const bool fits = rule.shapes == OperatorRule::kScalars ? type.is_scalar() : has_components(type);
  const std::optional<Op> op = fits ? rule.operation(type.scalar()) : std::nullopt;
  if (!op) {
    error(expression.location,
          fmt::format("the operator '{}' does not take '{}'", ast::spelling(expression.op), type_name(type)));
  }
  tree::Expression& x = *operand.expression;
  return {.expression = op == Op::kMov ? &x : &context.builder.operation(*op, type, {x}),
          .is_constant = operand.is_constant};
}

Value analyze_binary(Context& context, const ast::Expression& expression) {
  Value left = analyze_read(context, expression.operand(0));
  const Value right = analyze_read(context, expression.operand(1));
  hold(context, left);
  return {.expression = &apply_operator(context, expression.op, left, right, expression.location),
          .is_constant = left.is_constant && right.is_constant};
}

tree::Expression& apply_operator(Context& context, Operator op, const Value& left, const Value& right, Location where) {
  for (const Value* operand : {&left, &right})
    require_arithmetic(context.language, operand->type(), where, "an operand");
  const bool is_equality = op == Operator::kEqual || op == Operator::kNotEqual;
  if (is_equality && left.type().is_array()) context.language.require(kArrayValues, where, "comparing arrays");

  tree::Expression* result =
      is_equality && !left.type().is_scalar()
          ? compare_composites(context, op, *left.expression, *right.expression)
          : combine(context, rule_for(context, kBinaryRules, op, where), *left.expression, *right.expression);
  if (result == nullptr) {
    error(where, fmt::format("the operator '{}' does not take '{}' and '{}'", ast::spelling(op), type_name(left.type()),
                             type_name(right.type())));
  }
  return *result;
}

}  // namespace shakedown::glsl::code
