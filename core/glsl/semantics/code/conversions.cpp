#include "core/glsl/semantics/code/conversions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/narrow_types.h"

namespace shakedown::glsl::code {
namespace {

constexpr Since kIntegerToFloat = {120, kNever};
constexpr Since kIntToUint = {400, kNever, {Extension::ARB_gpu_shader5}};
constexpr Since kRankedConversions = {
    400, kNever, {Extension::ARB_gpu_shader5, Extension::ARB_gpu_shader_fp64, Extension::ARB_gpu_shader_int64}};

// Any one of these brings every conversion that loses no range.
bool has_explicit_types(const Language& language) {
  static constexpr std::array kExtensions = {
      Extension::EXT_shader_explicit_arithmetic_types,         Extension::EXT_shader_explicit_arithmetic_types_int8,
      Extension::EXT_shader_explicit_arithmetic_types_int16,   Extension::EXT_shader_explicit_arithmetic_types_int32,
      Extension::EXT_shader_explicit_arithmetic_types_int64,   Extension::EXT_shader_explicit_arithmetic_types_float16,
      Extension::EXT_shader_explicit_arithmetic_types_float32, Extension::EXT_shader_explicit_arithmetic_types_float64,
  };
  return std::ranges::any_of(kExtensions, [&](Extension extension) { return language.has(extension); });
}

// Of two different scalars: to a wider type, from signed to unsigned, or from an integer to a float that is no
// narrower.
bool is_widening(const Type& from, const Type& to) {
  if (from.value.is_bool() || to.value.is_bool() || (from.value.is_float() && to.value.is_int())) return false;
  return to.value.bits > from.value.bits || (to.value.bits == from.value.bits && !to.is_signed);
}

bool scalar_converts(const Language& language, const Type& from, const Type& to) {
  if (!is_widening(from, to)) return false;
  if (has_explicit_types(language)) return true;
  if (is_for_storage_only(language, from)) return false;
  if (&to == &uint_type()) return language.offers(kIntToUint);
  if (to.is_signed && !from.is_signed) return false;
  return language.offers(kIntegerToFloat);  // The wider types come only with their conversions.
}

// The explicit types promote only to int and to double. The core language, and the extensions of the ARB and of AMD,
// promote to any wider type of the same kind.
bool is_promotion(const Language& language, const Conversion& conversion) {
  const Type& from = conversion.from->scalar();
  const Type& to = conversion.to->scalar();
  if (from.value.base != to.value.base) return false;
  const bool is_amd =
      language.has(Extension::AMD_gpu_shader_half_float) || language.has(Extension::AMD_gpu_shader_int16);
  if (!has_explicit_types(language) || is_amd) return from.is_signed == to.is_signed;
  return to.value.is_float() ? to.value.bits == 64 : &to == &int_type();
}

}  // namespace

const Type& with_scalar(const Type& type, const Type& scalar) {
  if (type.is_matrix()) return matrix_type(with_scalar(*type.element, scalar), type.length);
  return vector_type(scalar, type.value.components);
}

bool converts(const Language& language, const Type& from, const Type& to) {
  if (&from == &to) return true;
  const bool is_same_shape =
      has_components(from) && from.kind == to.kind && from.length == to.length && from.scalar_count == to.scalar_count;
  return is_same_shape && scalar_converts(language, from.scalar(), to.scalar());
}

const Type* common_type(const Language& language, const Type& a, const Type& b) {
  if (converts(language, a, b)) return &b;
  return converts(language, b, a) ? &a : nullptr;
}

const Type* operand_type(const Language& language, const Type& a, const Type& b) {
  if (const Type* common = common_type(language, a, b)) return common;
  if (has_explicit_types(language) || (a.value.bits != 64 && b.value.bits != 64)) return nullptr;
  const bool is_float = a.value.is_float() || b.value.is_float();
  const Type& third = numeric_type(is_float ? ValueType::floating(64) : ValueType::integer(64));
  return converts(language, a, third) && converts(language, b, third) ? &third : nullptr;
}

bool ranks_conversions(const Language& language) {
  return language.offers(kRankedConversions) || has_explicit_types(language);
}

bool Conversion::is_better_than(const Conversion& other, const Language& language) const {
  if (from == to || other.from == other.to) return other.from != other.to;
  const bool promotes = is_promotion(language, *this);
  if (promotes != is_promotion(language, other)) return promotes;
  const ValueType mine = to->scalar().value;
  const ValueType theirs = other.to->scalar().value;
  return (promotes || (mine.is_float() && theirs.is_float())) && mine.bits < theirs.bits;
}

tree::Expression& convert(Context& context, const Value& value, const Type& to, std::string_view what) {
  if (!converts(context.language, value.type(), to)) {
    error(value.location, fmt::format("{} has type '{}', which does not convert to '{}'", what, type_name(value.type()),
                                      type_name(to)));
  }
  return context.builder.convert(*value.expression, to);
}

}  // namespace shakedown::glsl::code
