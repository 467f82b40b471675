#include "core/tree/expressions.h"

#include <algorithm>

#include "core/tree/shader.h"

namespace shakedown::tree {
namespace {

bool selects_from(const Node& parent, const Node& base) {
  return (parent.is<Index>() || parent.is<Field>() || parent.is<Swizzle>()) && parent.children().first() == &base;
}

// For `a` in `a[i].b`, all of that.
const Node& whole_place(const Node& start) {
  const Node* place = &start;
  while (place->parent() != nullptr && selects_from(*place->parent(), *place)) place = place->parent();
  return *place;
}

bool is_out_argument(const Call& call, const Node& argument) {
  const Node* at = call.children().first();
  for (const Variable& parameter : call.callee().parameters()) {
    if (at == &argument) return parameter.direction != Direction::kIn;
    at = at->next();
  }
  return false;
}

}  // namespace

std::vector<Expression*> Expression::operands() const {
  std::vector<Expression*> all;
  for (const Node& each : children()) all.push_back(&each.to<Expression>());
  return all;
}

ConstantValue Constant::value() const {
  SHAKEDOWN_ASSERT(type().is_numeric());
  ConstantValue value{type().value};
  std::ranges::copy(bits_, value.bits.begin());
  return value;
}

int64_t Constant::integer(unsigned component) const {
  const uint64_t bits = bits_[component];
  return type().is_signed ? sign_extend(bits, type().value.bits) : static_cast<int64_t>(bits);
}

Swizzle::Swizzle(const Type& type, std::span<const uint8_t> components) : Expression(kKind, type) {
  SHAKEDOWN_ASSERT(components.size() == type.value.components);
  std::ranges::copy(components, components_.begin());
}

Call::Call(const Function& callee) : Expression(kKind, callee.result()), callee_(&callee) {}

ImageAccess::ImageAccess(const Type& type, const ssa::ImageMode& mode, std::span<const ssa::ImageOperand> roles)
    : Expression(kKind, type), mode_(mode), role_count_(static_cast<uint8_t>(roles.size())) {
  SHAKEDOWN_ASSERT(roles.size() <= roles_.size());
  std::ranges::copy(roles, roles_.begin());
}

Variable* variable_of(const Expression& expression) {
  const Expression* at = &expression;
  while (at->is<Index>() || at->is<Field>() || at->is<Swizzle>() || at->is<BufferAccess>()) at = &at->operand(0);
  return at->is<Reference>() ? &at->to<Reference>().variable() : nullptr;
}

bool has_effects(const Expression& expression) {
  if (const Call* call = expression.as<Call>()) {
    return !call->callee().is_built_in() || std::ranges::any_of(call->callee().parameters(), [](const Variable& each) {
      return each.direction != Direction::kIn;
    });
  }
  if (const ImageAccess* access = expression.as<ImageAccess>()) {
    return access->mode().op == ssa::ImageOp::kWrite || access->mode().op == ssa::ImageOp::kAtomic;
  }
  if (const Intrinsic* intrinsic = expression.as<Intrinsic>()) return intrinsic->info().effect == ssa::Effect::kWrites;
  return expression.is<Atomic>();
}

bool is_written(const Expression& expression) {
  const Node& place = whole_place(expression);
  const Node* user = place.parent();
  if (user == nullptr) return false;
  if (const Call* call = user->as<Call>()) return is_out_argument(*call, place);
  if (user->children().first() != &place) return false;
  if (const BufferAccess* access = user->as<BufferAccess>()) return is_written(*access);
  return user->is<Assign>() || user->is<Atomic>();
}

bool is_used_as_place(const Expression& expression) {
  const Node& place = whole_place(expression);
  if (is_written(expression) || place.to<Expression>().type().has_handles()) return true;
  const Node* user = place.parent();
  if (user == nullptr || user->children().first() != &place) return false;
  if (const Intrinsic* intrinsic = user->as<Intrinsic>()) return intrinsic->info().shape.starts_with('p');
  return user->is<ArrayLength>() || user->is<BufferAccess>() || user->is<BufferSize>();
}

std::optional<int64_t> constant_integer(const Expression& expression) {
  const Constant* constant = expression.as<Constant>();
  if (constant == nullptr || !constant->type().is_scalar() || !constant->type().value.is_int()) return std::nullopt;
  return constant->integer();
}

}  // namespace shakedown::tree
