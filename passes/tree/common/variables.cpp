#include "passes/tree/common/variables.h"

namespace shakedown::tree {
namespace {

uint64_t scalars_before_part(const Type& type, uint32_t part) {
  if (!type.is_struct()) return part * type.element->scalar_count;
  uint64_t count = 0;
  for (const Member& member : type.members.span().first(part)) count += member.type->scalar_count;
  return count;
}

}  // namespace

std::optional<ScalarRange> scalar_range(const Expression& place) {
  const uint64_t count = place.type().scalar_count;
  if (const Reference* reference = place.as<Reference>()) return ScalarRange{&reference->variable(), 0, count};
  if (!place.is<Index>() && !place.is<Field>() && !place.is<Swizzle>()) return std::nullopt;

  const Type& whole = place.operand(0).type();
  const std::optional<ScalarRange> base = scalar_range(place.operand(0));
  if (!base) return std::nullopt;

  if (const Swizzle* swizzle = place.as<Swizzle>()) {
    ScalarRange range{base->variable, base->first, count};
    for (size_t n = 0; n < count; ++n) range.order[n] = base->order[swizzle->components()[n]];
    return range;
  }
  const int64_t part = place.is<Field>() ? place.to<Field>().member() : constant_integer(place.operand(1)).value_or(-1);
  if (part < 0 || part >= whole.length) return std::nullopt;
  return ScalarRange{base->variable, (*base)[scalars_before_part(whole, part)], count};
}

void for_each_written(const Shader& shader, const Node& code, FunctionRef<void(const Variable&)> visit) {
  bool calls = false;
  for_each<Expression>(code, [&](const Expression& expression) {
    if (const Call* call = expression.as<Call>()) calls |= !call->callee().is_built_in();
    if (expression.is<Reference>() && is_written(expression)) visit(expression.to<Reference>().variable());
  });
  if (!calls) return;
  for (const Variable& global : shader.globals()) {
    if (global.storage == Storage::kPrivate) visit(global);
  }
}

}  // namespace shakedown::tree
