#include "core/glsl/semantics/narrow_types.h"

#include <fmt/core.h>

#include <optional>

#include "core/glsl/built_ins/types.h"

namespace shakedown::glsl {
namespace {

std::optional<Extension> missing_arithmetic(const Language& language, const Type& whole) {
  using enum Extension;
  if (!language.has(EXT_shader_8bit_storage) && !language.has(EXT_shader_16bit_storage)) return std::nullopt;
  const Type& type = whole.without_arrays();
  if (type.is_struct()) {
    for (const Member& member : type.members.span()) {
      if (const std::optional<Extension> missing = missing_arithmetic(language, *member.type)) return missing;
    }
  }
  if (!type.is_numeric() && !type.is_matrix()) return std::nullopt;
  const ValueType scalar = type.scalar().value;
  if (scalar.bits != 8 && scalar.bits != 16) return std::nullopt;
  const Extension needed = scalar.is_float()  ? EXT_shader_explicit_arithmetic_types_float16
                           : scalar.bits == 8 ? EXT_shader_explicit_arithmetic_types_int8
                                              : EXT_shader_explicit_arithmetic_types_int16;
  return language.has(needed) ? std::nullopt : std::optional(needed);
}

}  // namespace

bool is_for_storage_only(const Language& language, const Type& type) {
  return missing_arithmetic(language, type).has_value();
}

void require_arithmetic(const Language& language, const Type& type, Location where, std::string_view what) {
  if (const std::optional<Extension> missing = missing_arithmetic(language, type)) {
    language.require({.extensions = {*missing}}, where, fmt::format("{} of type '{}'", what, type_name(type)));
  }
}

}  // namespace shakedown::glsl
