// Checks that declared locations and offsets are in range and do not overlap: GLSL 4.60 sections 4.4.1 to 4.4.6.

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

constexpr uint32_t kVaryingLocations = 32;
constexpr uint32_t kVulkanLocations = 4096;  // The device has the true limit.

// The inputs, or the outputs, of a stage.
class LocationMap {
 public:
  LocationMap(const Language& language, Storage storage)
      : is_gl_attribute_(storage == Storage::kInput && language.stage == Stage::kVertex && !language.is_vulkan()),
        allows_aliases_(is_gl_attribute_ && !language.is_es),
        count_(language.is_vulkan() ? kVulkanLocations
               : is_gl_attribute_   ? implementation_limit("gl_MaxVertexAttribs")
               : storage == Storage::kOutput && language.stage == Stage::kFragment
                   ? implementation_limit("gl_MaxDrawBuffers")
                   : kVaryingLocations) {}

  void add(const Global& global) {
    const tree::Variable& variable = *global.variable;
    const Type& type = global.is_arrayed_by_vertex ? *variable.type->element : *variable.type;
    uint32_t next = variable.decoration(spv::Decoration::Location).value_or(0);
    place(global, type, variable.decorations.span(), next);
  }

 private:
  // What the values that share a location must have in common.
  using Kind = std::tuple<ValueType, bool, bool, bool, bool>;

  struct Occupants {
    const Global* first;
    Kind kind;
    unsigned components = 0;
  };

  void place(const Global& global, const Type& type, std::span<const Decoration> decorations, uint32_t& next) {
    if (type.is_numeric()) return place_vector(global, type, decorations, next);
    for (uint32_t index = 0; index < type.length; ++index) {
      const std::span<const Decoration> own = type.is_block ? type.members[index].decorations.span() : decorations;
      if (type.is_block) next = find_decoration(own, spv::Decoration::Location).value_or(next);
      place(global, type.child(index), own, next);
    }
  }

  void place_vector(const Global& global, const Type& type, std::span<const Decoration> decorations, uint32_t& next) {
    using enum spv::Decoration;
    const auto has = [&](spv::Decoration kind) { return find_decoration(decorations, kind).has_value(); };
    const Kind kind = {type.value.element(), has(Flat), has(NoPerspective), has(Centroid), has(Sample)};
    const uint32_t index = find_decoration(decorations, Index).value_or(0);
    const unsigned width = type.value.components * (type.value.bits == 64 && !is_gl_attribute_ ? 2 : 1);
    for (unsigned mask = bit_mask(width) << find_decoration(decorations, Component).value_or(0); mask != 0;
         mask >>= 4) {
      const uint32_t location = next++;
      if (location >= count_) {
        fail_link(global.where, fmt::format("'{}' goes past the last location, {}", global.name, count_ - 1));
      }
      if (allows_aliases_) continue;
      Occupants& occupants = locations_.try_emplace({location, index}, Occupants{&global, kind}).first->second;
      if ((occupants.components & mask & 0xf) != 0) {
        fail_link(global.where,
                  fmt::format("'{}' overlaps '{}' at location {}", global.name, occupants.first->name, location));
      }
      if (occupants.kind != kind) {
        fail_link(global.where, fmt::format("'{}' shares location {} with '{}', but differs in type or interpolation",
                                            global.name, location, occupants.first->name));
      }
      occupants.components |= mask & 0xf;
    }
  }

  bool is_gl_attribute_;
  bool allows_aliases_;
  uint32_t count_;
  std::map<std::pair<uint32_t, uint32_t>, Occupants> locations_;  // By location and index.
};

// Numbers that uniforms take, in a space of which no two may share one.
struct Claim {
  std::string_view space;
  uint32_t binding;
  uint64_t begin;
  uint64_t end;
  const Global* global;
};

std::optional<Claim> claim_of(const Global& global) {
  const Qualifiers& qualifiers = global.qualifiers;
  const Type& type = *global.variable->type;
  const auto claim = [&](std::string_view space, uint32_t binding, Slot slot, uint64_t count) {
    return Claim{space, binding, qualifiers.get(slot), qualifiers.get(slot) + count, &global};
  };
  if (&type.without_arrays() == &atomic_counter_type()) {
    return claim("offsets", qualifiers.get(Slot::kBinding), Slot::kOffset, 4 * element_count(type));
  }
  if (!qualifiers.is(Slot::kStorage, Keyword::kUniform) || !qualifiers.has(Slot::kLocation)) return std::nullopt;
  return claim(qualifiers.has(Slot::kSubroutine) ? "subroutine locations" : "locations", 0, Slot::kLocation,
               uniform_location_count(type));
}

void check_claims(std::vector<Claim> claims) {
  std::ranges::sort(claims, {}, [](const Claim& claim) { return std::tuple(claim.space, claim.binding, claim.begin); });
  for (size_t index = 1; index < claims.size(); ++index) {
    const Claim& a = claims[index - 1];
    const Claim& b = claims[index];
    if (a.space == b.space && a.binding == b.binding && b.begin < a.end) {
      fail_link(b.global->where,
                fmt::format("the {} of '{}' and '{}' overlap", a.space, a.global->name, b.global->name));
    }
  }
}

}  // namespace

void check_locations(const Program& program) {
  const Language& language = program.interface.units.front().source->language;
  LocationMap inputs(language, Storage::kInput);
  LocationMap outputs(language, Storage::kOutput);
  std::vector<Claim> claims;
  const Global* unlocated_output = nullptr;
  size_t output_count = 0;
  for (const Global& global : program.interface.globals) {
    if (global.is_merged || global.is_built_in()) continue;
    const tree::Variable& variable = *global.variable;
    if (const std::optional<Claim> claim = claim_of(global)) claims.push_back(*claim);
    if (variable.storage == Storage::kInput && variable.has_declared_location) inputs.add(global);
    if (variable.storage != Storage::kOutput) continue;
    ++output_count;
    if (variable.has_declared_location) {
      outputs.add(global);
    } else {
      unlocated_output = &global;
    }
  }
  check_claims(std::move(claims));
  if (language.is_es && language.stage == Stage::kFragment && output_count > 1 && unlocated_output != nullptr) {
    fail_link(unlocated_output->where, "where a fragment shader has several outputs, each needs a location");
  }
}

}  // namespace shakedown::glsl::declarations
