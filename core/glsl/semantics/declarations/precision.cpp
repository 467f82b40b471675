// Precision qualifiers and their defaults. They are checked, and then every value is computed as highp.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

// The type whose default precision applies: float, int or an opaque type. Null if `type` takes no precision.
const Type* precision_family(const Type& type) {
  const Type& element = type.without_arrays();
  if (element.is_handle()) return &element;
  if (!element.is_numeric() && !element.is_matrix()) return nullptr;
  const ValueType scalar = element.scalar().value;
  if (scalar.bits != 32) return nullptr;
  return scalar.is_float() ? &float_type() : &int_type();
}

// GLSL ES 3.20 section 4.7.4.
std::optional<Keyword> predeclared_precision(Stage stage, const Type& family) {
  constexpr auto kLowPrecisionTypes =
      std::to_array<std::string_view>({"sampler2D", "samplerCube", "texture2D", "textureCube", "sampler"});
  const bool is_fragment = stage == Stage::kFragment;
  if (&family == &float_type()) return is_fragment ? std::nullopt : std::optional(Keyword::kHighp);
  if (&family == &int_type()) return is_fragment ? Keyword::kMediump : Keyword::kHighp;
  if (family.kind == Type::Kind::kAtomicCounter) return Keyword::kHighp;
  if (std::ranges::find(kLowPrecisionTypes, type_name(family)) != kLowPrecisionTypes.end()) return Keyword::kLowp;
  return std::nullopt;
}

std::optional<uint32_t> default_precision(const Context& context, const Type& family) {
  const auto& scopes = context.defaults.precisions;
  for (size_t depth = scopes.size(); depth-- > 0;) {
    if (const auto found = scopes[depth].find(&family); found != scopes[depth].end()) return found->second;
  }
  const std::optional<Keyword> predeclared = predeclared_precision(context.language.stage, family);
  return predeclared ? std::optional<uint32_t>(std::to_underlying(*predeclared)) : std::nullopt;
}

}  // namespace

void declare_default_precision(Context& context, const ast::Declaration& declaration) {
  const Qualifiers qualifiers = Qualifiers::read(context, declaration.qualifiers);
  qualifiers.allow_only({Slot::kPrecision}, "a precision statement");
  const Type& type = resolve_type(context, *declaration.type);
  if (precision_family(type) != &type) {
    error(declaration.type->location,
          fmt::format("a default precision is for 'float', 'int' or an opaque type, and not '{}'", type_name(type)));
  }
  check_precision_qualifier(qualifiers, type);
  context.defaults.precisions.back()[&type] = qualifiers.get(Slot::kPrecision);
}

void check_precision_qualifier(const Qualifiers& qualifiers, const Type& type) {
  if (!qualifiers.has(Slot::kPrecision)) return;
  const Type* family = precision_family(type);
  if (family == nullptr || (family == &atomic_counter_type() && !qualifiers.is(Slot::kPrecision, Keyword::kHighp))) {
    error(qualifiers.where(Slot::kPrecision),
          fmt::format("'{}' cannot qualify type '{}'", qualifiers.spelling(Slot::kPrecision), type_name(type)));
  }
}

void resolve_precision(const Context& context, Declared& declared) {
  check_precision_qualifier(declared.qualifiers, *declared.type);
  const Type* family = precision_family(*declared.type);
  if (!context.language.is_es || family == nullptr || declared.qualifiers.has(Slot::kPrecision)) return;
  const std::optional<uint32_t> precision = default_precision(context, *family);
  if (!precision) {
    error(declared.where, fmt::format("type '{}' needs a precision qualifier, as '{}' has no default precision here",
                                      type_name(*declared.type), type_name(*family)));
  }
  declared.qualifiers.set(Slot::kPrecision, *precision);
}

}  // namespace shakedown::glsl::declarations
