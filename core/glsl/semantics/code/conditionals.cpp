// The operators that may skip an operand. Each becomes an If that sets a temporary:
//
//   a && b      =>   t = a; if (t) t = b;
//   a ? b : c   =>   if (a) t = b; else t = c;
//
// That goes for constant expressions too, so that no rounding of the condition is built into the shader. The value that
// the language needs is noted for the temporary, as it is for a const variable.

#include <fmt/core.h>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"

namespace shakedown::glsl::code {
namespace {

bool is_true(Context& context, const Value& condition) {
  return value_of(context, *condition.expression, condition.location).bits()[0] != 0;
}

// `chosen` is the operand that a constant expression takes its value from, by the value of `chooser`, or null.
Value result_in(Context& context, tree::Variable& temporary, const Value* chosen, const Value* chooser = nullptr) {
  if (chosen != nullptr) {
    const tree::Constant& value = value_of(context, *chosen->expression, chosen->location);
    context.program.constants[&temporary] = &value;
    if (is_specialized(context, *chosen->expression) || is_specialized(context, *chooser->expression)) {
      context.program.specialized.insert(&temporary);
    }
  }
  return {.expression = &context.builder.reference(temporary), .is_constant = chosen != nullptr, .is_temporary = true};
}

Value analyze_arm(Context& context, const ast::Expression& arm, tree::Block& block) {
  const Detour detour(context, block);
  const Value value = analyze(context, arm);
  if (!value.type().is_void()) check_read(value);
  return value;
}

void finish_arm(Context& context, Value& arm, tree::Block& block, tree::Variable& result) {
  const Detour detour(context, block);
  arm.expression = &context.builder.convert(*arm.expression, *result.type);
  context.builder.assign(result, *arm.expression);
}

Value analyze_logical_operand(Context& context, const ast::Expression& expression, size_t index) {
  const Value value = analyze_read(context, expression.operand(index));
  if (&value.type() != &bool_type()) {
    error(value.location, fmt::format("the operator '{}' takes 'bool', not '{}'", ast::spelling(expression.op),
                                      type_name(value.type())));
  }
  return value;
}

}  // namespace

Value analyze_short_circuit(Context& context, const ast::Expression& expression) {
  tree::Builder& b = context.builder;
  const bool is_and = expression.op == ast::Operator::kLogicalAnd;
  const Value left = analyze_logical_operand(context, expression, 0);
  tree::Variable& result = b.save(*left.expression, is_and ? "both" : "either");

  const tree::If& branch = add_branch(context, b.reference(result), expression.location);
  const Detour detour(context, is_and ? branch.then_block() : branch.else_block());
  const Value right = analyze_logical_operand(context, expression, 1);
  b.assign(result, *right.expression);

  if (!left.is_constant || !right.is_constant) return result_in(context, result, nullptr);
  return result_in(context, result, is_true(context, left) == is_and ? &right : &left, &left);
}

Value analyze_conditional(Context& context, const ast::Expression& expression) {
  const Location where = expression.location;
  const Value condition = analyze_condition(context, expression.operand(0));
  const tree::If& branch = add_branch(context, *condition.expression, where);
  Value yes = analyze_arm(context, expression.operand(1), branch.then_block());
  Value no = analyze_arm(context, expression.operand(2), branch.else_block());

  const Type* type = common_type(context.language, yes.type(), no.type());
  if (type == nullptr) {
    error(where, fmt::format("the operator '?:' cannot choose between '{}' and '{}'", type_name(yes.type()),
                             type_name(no.type())));
  }
  if (type->has_handles()) error(where, fmt::format("the operator '?:' does not take '{}'", type_name(*type)));
  if (type->is_array()) context.language.require(kArrayValues, where, "choosing between arrays");
  if (type->is_void()) return {};

  tree::Variable& result = add_temporary(context, *type, "chosen", where);
  finish_arm(context, yes, branch.then_block(), result);
  finish_arm(context, no, branch.else_block(), result);

  if (!condition.is_constant || !yes.is_constant || !no.is_constant) return result_in(context, result, nullptr);
  return result_in(context, result, is_true(context, condition) ? &yes : &no, &condition);
}

}  // namespace shakedown::glsl::code
