// Hands each expression to the code for its kind, and gives declarations their constants and initialisers.

#include "core/glsl/semantics/code/expressions.h"

#include <fmt/core.h>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/tree/evaluate.h"

namespace shakedown::glsl {
namespace code {
namespace {

using ast::Operator;

constexpr Since kSequenceIsNotConstant = {430, 300};

bool is_increment(const ast::Expression& expression) {
  return expression.op == Operator::kIncrement || expression.op == Operator::kDecrement;
}

Value analyze_literal(Context& context, const ast::Literal& literal) {
  const Type& type = numeric_type(literal.type, literal.is_signed);
  return {.expression = &context.builder.constant(type, {&literal.bits, 1}), .is_constant = true};
}

Value analyze_sequence(Context& context, const ast::Expression& expression) {
  const Value left = analyze(context, expression.operand(0));
  const Value right = analyze(context, expression.operand(1));
  if (left.type().has_handles() || right.type().has_handles()) {
    error(expression.location, "the operator ',' does not take an opaque type");
  }
  if (!right.type().is_void()) check_read(right);
  return {.expression = right.expression,
          .is_constant = left.is_constant && right.is_constant && !context.language.offers(kSequenceIsNotConstant)};
}

Value analyze_by_kind(Context& context, const ast::Expression& expression) {
  using enum ast::Expression::Kind;
  switch (expression.kind) {
    case kName: return analyze_name(context, expression.name.view(), expression.location);
    case kLiteral: return analyze_literal(context, expression.literal);
    case kPrefix:
    case kPostfix:
      return is_increment(expression) ? analyze_increment(context, expression, true)
                                      : analyze_unary(context, expression);
    case kBinary:
      if (expression.op == Operator::kComma) return analyze_sequence(context, expression);
      if (expression.op == Operator::kLogicalAnd || expression.op == Operator::kLogicalOr) {
        return analyze_short_circuit(context, expression);
      }
      return analyze_binary(context, expression);
    case kAssignment: return analyze_assignment(context, expression, true);
    case kConditional: return analyze_conditional(context, expression);
    case kIndex:
      return analyze_index(context, analyze(context, expression.operand(0)), expression.operand(1),
                           expression.location);
    case kField: return analyze_field(context, expression);
    case kMethod: return analyze_method(context, expression);
    case kCall: return analyze_call(context, expression);
    case kList: error(expression.location, "a list in braces can only be an initialiser");
    case kUnsized: error(expression.location, "an expression is needed between the brackets");
  }
  fail("unknown kind of expression");
}

}  // namespace

Value analyze(Context& context, const ast::Expression& expression) {
  Value value = analyze_by_kind(context, expression);
  value.location = expression.location;
  value.follows = last_statement(context);
  return value;
}

Value analyze_read(Context& context, const ast::Expression& expression) {
  const Value value = analyze(context, expression);
  check_read(value);
  return value;
}

Value analyze_condition(Context& context, const ast::Expression& expression) {
  const Value value = analyze_read(context, expression);
  if (&value.type() != &bool_type()) {
    error(value.location, fmt::format("a condition must be a 'bool', not '{}'", type_name(value.type())));
  }
  return value;
}

void analyze_effects(Context& context, const ast::Expression& expression) {
  if (expression.kind == ast::Expression::Kind::kAssignment) {
    analyze_assignment(context, expression, false);
  } else if (is_increment(expression)) {
    analyze_increment(context, expression, false);
  } else if (expression.op == Operator::kComma) {
    for (const ast::Expression& operand : expression.operands) analyze_effects(context, operand);
  } else {
    analyze(context, expression);
  }
}

std::vector<Value> analyze_arguments(Context& context, const ast::Expression& call) {
  std::vector<Value> arguments;
  for (const ast::Expression& argument : call.operands) arguments.push_back(analyze(context, argument));
  return arguments;
}

}  // namespace code

int64_t constant_integer(Context& context, const ast::Expression& expression, std::string_view what) {
  tree::Function& function = context.builder.function();
  const tree::Variable* last_local = function.locals().last();
  const code::Detour into_nowhere(context, context.builder.block());

  const code::Value value = code::analyze_read(context, expression);
  if (!value.type().is_scalar() || !value.type().value.is_int()) {
    error(value.location, fmt::format("{} must be an integer, not '{}'", what, type_name(value.type())));
  }
  if (!value.is_constant) error(value.location, fmt::format("{} must be a constant expression", what));
  const int64_t result = code::fold(context, value).integer();

  while (function.locals().last() != last_local) function.remove_local(*function.locals().last());
  return result;
}

Initializer analyze_initializer(Context& context, const ast::Expression& initializer, const Type& declared) {
  const code::Value value = code::analyze_initial_value(context, initializer, declared);
  return {*value.expression, value.is_constant};
}

bool is_specialized(const Context& context, const tree::Expression& expression) {
  if (context.program.specialized.empty()) return false;
  bool found = false;
  tree::for_each<tree::Reference>(expression, [&](const tree::Reference& reference) {
    found = found || context.program.specialized.contains(&reference.variable());
  });
  return found;
}

const tree::Constant& value_of(Context& context, const tree::Expression& expression, Location where) {
  const auto known = [&](const tree::Variable& variable) {
    const auto found = context.program.constants.find(&variable);
    return found != context.program.constants.end() ? found->second : nullptr;
  };
  const tree::Constant* value =
      tree::evaluate(context.program.scratch, expression, known, tree::IfUndefined::kAnyValue);
  if (value == nullptr) not_supported(where, "a constant expression that the evaluator cannot compute");
  return *value;
}

}  // namespace shakedown::glsl
