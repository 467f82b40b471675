// The rules for inputs and outputs, whether they are variables or members of a block: GLSL 4.60 sections 4.3.4, 4.3.6,
// 4.4.1 and 4.4.2.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;

// Vertex inputs and fragment outputs face the API, and not another stage.
bool faces_the_api(Stage stage, Storage storage) {
  return stage == (storage == Storage::kInput ? Stage::kVertex : Stage::kFragment);
}

bool holds_integers(const Type& type) {
  return contains(type, [](const Type& part) { return part.is_scalar() && part.value.is_int(); });
}

bool holds_64_bits(const Type& type) {
  return contains(type, [](const Type& part) { return part.is_scalar() && part.value.bits == 64; });
}

// What GLSL ES leaves out between stages.
bool is_nested(const Type& type) {
  if (type.is_array()) return type.element->is_array() || type.element->is_struct();
  return std::ranges::any_of(type.members,
                             [](const Member& member) { return member.type->is_array() || member.type->is_struct(); });
}

bool is_forbidden_varying(const Language& language, Storage storage, const Type& type, bool is_member) {
  const Type& element = type.without_arrays();
  if (contains(type, [](const Type& part) { return part.is_scalar() && part.value.is_bool(); })) return true;
  if (!faces_the_api(language.stage, storage)) return language.is_es && !is_member && is_nested(type);
  if (element.is_struct()) return true;
  if (storage == Storage::kInput) return false;
  return element.is_matrix() || holds_64_bits(type) || (language.is_es && is_nested(type));
}

void check_varying_type(const Language& language, Storage storage, const Type& type, Location where, bool is_member) {
  const auto what = [&] {
    return fmt::format("{} of type '{}'", varying_noun(language.stage, storage), type_name(type));
  };
  const auto needs = [&](const Since& since) {
    if (!language.offers(since)) language.require(since, where, what());
  };
  if (is_forbidden_varying(language, storage, type, is_member)) error(where, what() + " is not allowed");
  if (type.without_arrays().is_struct()) needs({150, 300});
  if (holds_integers(type)) needs({130, 300});
  if (language.stage != Stage::kVertex || storage != Storage::kInput) return;
  if (type.is_array()) needs({150, kNever});
  if (type.without_arrays().scalar().value == ValueType::floating(64)) needs({410, kNever, {ARB_vertex_attrib_64bit}});
}

void check_interpolation(const Language& language, Storage storage, const Declared& declared) {
  const Qualifiers& qualifiers = declared.qualifiers;
  const bool is_input = storage == Storage::kInput;
  if (qualifiers.is(Slot::kAuxiliary, Keyword::kPatch) &&
      language.stage != (is_input ? Stage::kTessellationEvaluation : Stage::kTessellationControl)) {
    error(qualifiers.where(Slot::kAuxiliary), "'patch' cannot qualify " + varying_noun(language.stage, storage));
  }
  const bool is_interpolated = is_input ? language.stage == Stage::kFragment
                                        : language.stage == Stage::kVertex && language.is_es && language.version == 300;
  if (is_interpolated && !qualifiers.is(Slot::kInterpolation, Keyword::kFlat) &&
      (holds_integers(*declared.type) || holds_64_bits(*declared.type))) {
    error(declared.where, fmt::format("'{}' must be 'flat', as type '{}' cannot be interpolated", declared.name,
                                      type_name(*declared.type)));
  }
}

void check_component(const Qualifiers& qualifiers, const Type& type) {
  const Location where = qualifiers.where(Slot::kComponent);
  const Type& element = type.without_arrays();
  if (!element.is_numeric()) error(where, fmt::format("'component' cannot qualify type '{}'", type_name(type)));
  const uint32_t first = qualifiers.get(Slot::kComponent);
  const uint32_t width = element.value.bits == 64 ? 2 : 1;
  if (first % width != 0) error(where, "a 64-bit value must start at component 0 or 2");
  if (first + width * element.value.components > 4) {
    error(where, fmt::format("'{}' does not fit in a location from component {}", type_name(element), first));
  }
}

}  // namespace

Slots varying_slots(Stage stage, Storage storage) {
  Slots slots = {Slot::kStorage,    Slot::kInvariant, Slot::kPrecise,  Slot::kPrecision,
                 Slot::kNonUniform, Slot::kLocation,  Slot::kComponent};
  if (faces_the_api(stage, storage)) return storage == Storage::kOutput ? slots | Slots{Slot::kIndex} : slots;
  slots |= {Slot::kInterpolation, Slot::kAuxiliary};
  if (storage == Storage::kOutput) slots |= kXfbSlots;
  if (storage == Storage::kOutput && stage == Stage::kGeometry) slots |= {Slot::kStream};
  return slots;
}

std::string varying_noun(Stage stage, Storage storage) {
  constexpr auto kStages = std::to_array<std::string_view>(
      {"vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"});
  return fmt::format("a {} shader {}", kStages[std::to_underlying(stage)], name_of(storage));
}

bool is_over_vertices(Stage stage, Storage storage, const Qualifiers& qualifiers) {
  if (qualifiers.is(Slot::kAuxiliary, Keyword::kPatch)) return false;
  if (storage == Storage::kOutput) return stage == Stage::kTessellationControl;
  return storage == Storage::kInput && stage >= Stage::kTessellationControl && stage <= Stage::kGeometry;
}

void require_locations(const Language& language, Storage storage, const Qualifiers& qualifiers) {
  if (!qualifiers.has(Slot::kLocation)) return;
  const Since since = faces_the_api(language.stage, storage) ? Since{330, 300, {ARB_explicit_attrib_location}}
                                                             : Since{410, 310, {ARB_separate_shader_objects}};
  language.require(since, qualifiers.where(Slot::kLocation), "a location on " + varying_noun(language.stage, storage));
}

void check_varying(const Context& context, Storage storage, const Declared& declared, const Type& per_vertex,
                   bool is_member) {
  const Qualifiers& qualifiers = declared.qualifiers;
  check_varying_type(context.language, storage, per_vertex, declared.where, is_member);
  check_interpolation(context.language, storage, declared);
  for (const Slot slot : {Slot::kComponent, Slot::kIndex}) {
    if (qualifiers.has(slot) && !qualifiers.has(Slot::kLocation)) {
      error(qualifiers.where(slot), fmt::format("'{}' needs a location", qualifiers.spelling(slot)));
    }
  }
  if (qualifiers.has(Slot::kComponent)) check_component(qualifiers, per_vertex);
  if (qualifiers.find(Slot::kIndex) > 1U) error(qualifiers.where(Slot::kIndex), "an output's index must be 0 or 1");
}

// Until stages no longer had to agree on it, an input could be invariant to match the output that it came from.
void check_invariant(const Language& language, Storage storage, Location where) {
  const bool is_api = faces_the_api(language.stage, storage);
  if (storage == Storage::kOutput) {
    if (is_api) language.require({130, 100}, where, "'invariant' on a fragment shader output");
  } else if (storage != Storage::kInput) {
    error(where, "only an output can be invariant");
  } else if (is_api || language.offers({420, 300})) {
    error(where, fmt::format("{} cannot be invariant in {}", varying_noun(language.stage, storage), language.name()));
  }
}

void size_by_vertices(Context& context, Global& global) {
  global.is_arrayed_by_vertex = true;
  tree::Variable& variable = *global.variable;
  const uint32_t length = variable.type->length;
  std::optional<uint32_t> count = vertex_count(context.language.stage, variable.storage, context.defaults);
  if (length == 0) {
    if (count) resize_array(context, variable, with_length(context.types(), *variable.type, *count), global.where);
    return;
  }
  // Until the layout comes, the arrays need only agree with each other.
  for (const Global* other : context.defaults.globals) {
    if (count) break;
    const tree::Variable& array = *other->variable;
    if (other != &global && other->is_arrayed_by_vertex && array.storage == variable.storage &&
        array.type->length != 0) {
      count = array.type->length;
    }
  }
  if (count && length != *count) {
    error(global.where, fmt::format("'{}' has {} elements, but there are {} vertices", global.name, length, *count));
  }
}

}  // namespace shakedown::glsl::declarations
