// The rules for uniforms that are not in a block: samplers, images, atomic counters and plain values.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

constexpr uint32_t kUniformLocations = 4096;
constexpr uint32_t kCounterBytes = 4;

bool is_subpass_input(const Type& type) {
  return type.kind == Type::Kind::kImage && type.image.dimension == spv::Dim::SubpassData;
}

bool is_storage_image(const Type& type) {
  return type.kind == Type::Kind::kImage && type.image.sampled == 2 && !is_subpass_input(type);
}

void check_image(const Language& language, const Declared& declared) {
  const Qualifiers& qualifiers = declared.qualifiers;
  if (qualifiers.has(Slot::kFormat)) {
    check_image_format(language, qualifiers, declared.type->without_arrays());
  } else if (language.is_es && !language.is_vulkan()) {
    error(declared.where, fmt::format("image '{}' needs a format", declared.name));
  } else if (!qualifiers.has(Slot::kWriteOnly)) {
    error(declared.where, fmt::format("image '{}' needs a format, unless it is writeonly", declared.name));
  }
  check_binding(language, declared, implementation_limit("gl_MaxImageUnits"));
}

void check_uniform_location(const Language& language, const Declared& declared) {
  const Location where = declared.qualifiers.where(Slot::kLocation);
  language.require({430, 310, {Extension::ARB_explicit_uniform_location}}, where, "a location on a uniform");
  if (declared.qualifiers.get(Slot::kLocation) + uniform_location_count(*declared.type) > kUniformLocations) {
    error(where, fmt::format("'{}' goes past the last uniform location, {}", declared.name, kUniformLocations - 1));
  }
}

}  // namespace

Slots uniform_slots(const Type& type) {
  const Type& element = type.without_arrays();
  Slots slots = {Slot::kStorage, Slot::kPrecise, Slot::kPrecision};
  if (element.kind == Type::Kind::kAtomicCounter) return slots | Slots{Slot::kBinding, Slot::kOffset};
  slots |= {Slot::kLocation};
  if (element.is_handle()) slots |= {Slot::kBinding, Slot::kSet};
  if (is_subpass_input(element)) slots |= {Slot::kInputAttachment};
  if (is_storage_image(element)) slots |= kMemorySlots | Slots{Slot::kFormat};
  return slots;
}

void check_uniform(Context& context, Declared& declared) {
  const Language& language = context.language;
  const Type& element = declared.type->without_arrays();
  if (language.is_vulkan() && !element.has_handles()) {
    error(declared.where, fmt::format("uniform '{}' must be in a block in Vulkan", declared.name));
  }
  if (declared.qualifiers.has(Slot::kLocation)) check_uniform_location(language, declared);

  if (element.kind == Type::Kind::kAtomicCounter) {
    place_atomic_counter(context, declared);
  } else if (is_storage_image(element)) {
    check_image(language, declared);
  } else if (is_subpass_input(element)) {
    if (language.stage != Stage::kFragment) error(declared.where, "only a fragment shader can have a subpass input");
    if (!declared.qualifiers.has(Slot::kInputAttachment)) {
      error(declared.where, fmt::format("subpass input '{}' needs an 'input_attachment_index'", declared.name));
    }
    if (declared.qualifiers.get(Slot::kInputAttachment) >= implementation_limit("gl_MaxInputAttachments")) {
      error(declared.qualifiers.where(Slot::kInputAttachment), "the index must be less than gl_MaxInputAttachments");
    }
  } else if (element.is_handle()) {
    check_binding(language, declared, implementation_limit("gl_MaxCombinedTextureImageUnits"));
  }
}

// In OpenGL each element of an array takes a binding.
void check_binding(const Language& language, const Declared& declared, uint32_t binding_count) {
  const std::optional<uint32_t> binding = declared.qualifiers.find(Slot::kBinding);
  if (binding && !language.is_vulkan() && *binding + element_count(*declared.type) > binding_count) {
    error(declared.qualifiers.where(Slot::kBinding),
          fmt::format("'{}' goes past the last binding, {}", declared.name, binding_count - 1));
  }
}

// With no name, it only sets the offset of the binding's next counter.
void place_atomic_counter(Context& context, Declared& declared) {
  Qualifiers& qualifiers = declared.qualifiers;
  if (context.language.is_vulkan()) error(declared.where, "Vulkan has no atomic counters");
  if (!qualifiers.has(Slot::kBinding)) error(declared.where, "an atomic counter needs a binding");
  require_sizes(*declared.type, declared.where, "of atomic counters");
  const uint32_t binding = qualifiers.get(Slot::kBinding);
  if (binding >= implementation_limit("gl_MaxAtomicCounterBindings")) {
    error(qualifiers.where(Slot::kBinding), "the binding must be less than gl_MaxAtomicCounterBindings");
  }

  uint64_t& next = context.defaults.next_counter_offsets[binding];
  const uint64_t offset = qualifiers.has(Slot::kOffset) ? qualifiers.get(Slot::kOffset) : next;
  if (offset % kCounterBytes != 0) {
    error(qualifiers.where(Slot::kOffset), "an atomic counter's offset must be a multiple of 4");
  }
  next = offset + (declared.name.empty() ? 0 : kCounterBytes * element_count(*declared.type));
  if (next > implementation_limit("gl_MaxAtomicCounterBufferSize")) {
    error(declared.where, "the atomic counter lies past gl_MaxAtomicCounterBufferSize");
  }
  qualifiers.set(Slot::kOffset, static_cast<uint32_t>(offset));
}

uint64_t element_count(const Type& type) {
  constexpr uint64_t kEndless = uint64_t{1} << 32;
  return type.is_array() ? std::min(kEndless, std::max(type.length, 1U) * element_count(*type.element)) : 1;
}

uint64_t uniform_location_count(const Type& type) {
  const Type& element = type.without_arrays();
  uint64_t count = element.is_struct() ? 0 : 1;
  for (const Member& member : element.members) count += uniform_location_count(*member.type);
  return count * element_count(type);
}

}  // namespace shakedown::glsl::declarations
