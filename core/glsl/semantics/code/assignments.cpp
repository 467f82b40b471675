// Assignments, `++` and `--` (GLSL 4.60 section 5.8). The target's indices are computed once, and before the right
// side.

#include <fmt/core.h>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"

namespace shakedown::glsl::code {
namespace {

// The result is what was stored. It is not read back, as the store may have changed one of the target's own indices.
Value store(Context& context, const Value& target, tree::Expression& value, bool is_wanted) {
  tree::Builder& b = context.builder;
  if (!is_wanted) {
    b.assign(*target.expression, value);
    return {};
  }
  const Value result = save(context, value, "assigned", target.location);
  b.assign(*target.expression, b.copy(*result.expression));
  return result;
}

Value current_value(Context& context, const Value& target) {
  check_read(target);
  return {.expression = &context.builder.copy(*target.expression), .location = target.location};
}

}  // namespace

Value analyze_assignment(Context& context, const ast::Expression& expression, bool is_wanted) {
  const Value target = analyze(context, expression.operand(0));
  check_write(context, target);
  if (target.type().is_array()) context.language.require(kArrayValues, expression.location, "assigning an array");

  Value value = analyze_read(context, expression.operand(1));
  hold_place(context, target);
  if (expression.op != ast::Operator::kNone) {
    value.expression =
        &apply_operator(context, expression.op, current_value(context, target), value, expression.location);
  }
  value.location = expression.location;
  return store(context, target, convert(context, value, target.type(), "the value assigned"), is_wanted);
}

Value analyze_increment(Context& context, const ast::Expression& expression, bool is_wanted) {
  tree::Builder& b = context.builder;
  const Value target = analyze(context, expression.operand(0));
  const Type& type = target.type();
  if (!has_components(type) || type.scalar().value.is_bool()) {
    error(expression.location,
          fmt::format("the operator '{}' does not take '{}'", ast::spelling(expression.op), type_name(type)));
  }
  check_write(context, target);

  const auto stepped = [&](const Value& from) -> tree::Expression& {
    const auto op = expression.op == ast::Operator::kIncrement ? ast::Operator::kAdd : ast::Operator::kSubtract;
    return apply_operator(context, op, from, {.expression = &b.number(type.scalar(), 1)}, expression.location);
  };
  const Value current = current_value(context, target);
  if (!is_wanted || expression.kind == ast::Expression::Kind::kPrefix) {
    return store(context, target, stepped(current), is_wanted);
  }
  const Value old = save(context, *current.expression, "old", expression.location);
  b.assign(*target.expression, stepped(current_value(context, old)));
  return old;
}

}  // namespace shakedown::glsl::code
