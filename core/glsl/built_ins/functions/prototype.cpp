#include "core/glsl/built_ins/functions/prototype.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;

struct ScalarInfo {
  ValueType value;
  bool is_signed = false;
  std::optional<Since> since = {};  // None for a type of the core language.
};

constexpr Since kFloat16Types = {kNever, kNever, {EXT_shader_explicit_arithmetic_types_float16}};
constexpr Since kFloat64Types = {400, kNever, {EXT_shader_explicit_arithmetic_types_float64, ARB_gpu_shader_fp64}};
constexpr Since kInt8Types = {kNever, kNever, {EXT_shader_explicit_arithmetic_types_int8}};
constexpr Since kInt16Types = {kNever, kNever, {EXT_shader_explicit_arithmetic_types_int16}};
constexpr Since kInt64Types = {kNever, kNever, {EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64}};

// In the order of their bits.
constexpr auto kScalars = std::to_array<ScalarInfo>({
    {ValueType::floating(16), false, kFloat16Types},
    {ValueType::floating(32)},
    {ValueType::floating(64), false, kFloat64Types},
    {ValueType::integer(8), true, kInt8Types},
    {ValueType::integer(16), true, kInt16Types},
    {ValueType::integer(32), true},
    {ValueType::integer(64), true, kInt64Types},
    {ValueType::integer(8), false, kInt8Types},
    {ValueType::integer(16), false, kInt16Types},
    {ValueType::integer(32)},
    {ValueType::integer(64), false, kInt64Types},
    {ValueType::boolean()},
});

const ScalarInfo& scalar_of(const Slot& slot, Scalars own) {
  return kScalars[std::countr_zero(slot.scalar < Slot::kOwn ? slot.scalar : own)];
}

std::span<const Slot> parameters_of(const Prototype& prototype) {
  return {prototype.parameters.begin(), std::ranges::find(prototype.parameters, 0, &Slot::scalar)};
}

bool is_offered(const Prototype& prototype, Scalars own, const Language& language) {
  bool comes_with_its_types = false;
  const auto has_type = [&](const Slot& slot) {
    const std::optional<Since>& since = scalar_of(slot.scalar != 0 ? slot : S, own).since;
    comes_with_its_types |= since.has_value();
    return !since || language.offers(*since);
  };
  return has_type(prototype.result) && std::ranges::all_of(parameters_of(prototype), has_type) &&
         (comes_with_its_types || language.offers(prototype.since));
}

// The numbers that N and M stand for. No implicit conversion changes a shape, so a call has just one choice of them.
class Sizes {
 public:
  bool admit(const Slot& slot, const Type& argument) {
    if (argument.is_matrix()) return admit(slot.rows, argument.element->length) && admit(slot.columns, argument.length);
    return argument.is_numeric() && admit(slot.rows, argument.value.components) && slot.columns == 1;
  }

  const Type& type_of(const Slot& slot, Scalars own) const {
    if (slot.scalar == 0) return void_type();
    const ScalarInfo& scalar = scalar_of(slot, own);
    const bool is_signed = scalar.is_signed || slot.scalar == Slot::kOwnSigned;
    const Type& column = numeric_type(scalar.value.with_components(number(slot.rows)), is_signed);
    return slot.columns == 1 ? column : matrix_type(column, number(slot.columns));
  }

 private:
  bool admit(uint8_t size, unsigned count) {
    if (size < Slot::kN) return size == count;
    unsigned& letter = size == Slot::kMAboveOne ? m_ : n_;
    if (letter == 0) letter = count;
    return letter == count && (count > 1 || size == Slot::kN);
  }

  unsigned number(uint8_t size) const { return size < Slot::kN ? size : size == Slot::kMAboveOne ? m_ : n_; }

  unsigned n_ = 0;
  unsigned m_ = 0;
};

}  // namespace

bool instantiate(const Prototype& prototype, const Query& query, FunctionRef<void(BuiltInFunction)> give) {
  const std::span<const Slot> slots = parameters_of(prototype);
  Sizes sizes;
  bool fits = slots.size() == query.arguments.size();
  for (size_t index = 0; fits && index < slots.size(); ++index)
    fits = sizes.admit(slots[index], *query.arguments[index]);

  bool has_any = false;
  for (unsigned rest = prototype.scalars; rest != 0; rest &= rest - 1) {
    const auto own = static_cast<Scalars>(rest & -rest);
    if (!is_offered(prototype, own, query.language)) continue;
    has_any = true;
    if (!fits) break;
    BuiltInFunction overload{&sizes.type_of(prototype.result, own), {}};
    for (const Slot& slot : slots)
      overload.parameters.push_back({&sizes.type_of(slot, own), slot.direction, slot.needs});
    give(std::move(overload));
  }
  return has_any;
}

}  // namespace shakedown::glsl::built_ins
