#include "oracles/interpreter/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "oracles/interpreter/pointer.h"

namespace shakedown::interpreter {
namespace {

constexpr std::string_view kComponentNames = "xyzw";

std::string texel_name(const Type& image, uint64_t offset) {
  const Texel texel = Texel::at(offset);
  std::string name = fmt::format("({}, {}", uint64_t{texel.x}, uint64_t{texel.y});
  if (texel.z != 0) name += fmt::format(", {}", uint64_t{texel.z});
  if (image.image.multisampled != 0) name += fmt::format("; sample {}", uint64_t{texel.sample});
  return fmt::format("{}).{}", name, kComponentNames[offset / kSlotBytes % kMaxComponents]);
}

// The first child of `pointer` that may hold `target`, and the one past the last.
std::pair<uint64_t, uint64_t> candidates(const Pointer& pointer, const Place& target) {
  const Type& type = *pointer.type;
  if (type.kind != Type::Kind::kArray) return {0, type.length};
  uint64_t index = target.element;
  if (pointer.among_descriptors) {
    if (type.element->kind == Type::Kind::kArray) return {0, type.length};
    if (!type.is_runtime_array()) index %= type.length;
  } else {
    if (target.space == Space::kOutput && !type.element->is_numeric()) return {0, type.length};
    if (pointer.stride() == 0 || target.offset < pointer.place.offset) return {0, 0};
    index = (target.offset - pointer.place.offset) / pointer.stride();
  }
  if (!type.is_runtime_array() && index >= type.length) return {0, 0};
  return {index, index + 1};
}

// The steps from `pointer` down to a scalar of that size at `target`, if there is one.
std::optional<std::string> path_to(const Pointer& pointer, const Place& target, unsigned size) {
  const Type& type = *pointer.type;
  if (pointer.holds_word() && !type.is_vector()) {
    return pointer.place == target && size == sizeof(uint32_t) ? std::optional<std::string>("") : std::nullopt;
  }
  if (type.is_handle()) {
    if (pointer.place.at(target.offset) != target) return std::nullopt;
    return texel_name(type, target.offset);
  }
  if (type.is_numeric() && !type.is_vector()) {
    if (pointer.place != target || byte_size(type.value) != size || pointer.is_padding(target)) return std::nullopt;
    return "";
  }
  const auto [first, end] = candidates(pointer, target);
  for (uint64_t candidate = first; candidate < end; ++candidate) {
    const auto index = static_cast<uint32_t>(candidate);
    if (const auto rest = path_to(pointer.child(index), target, size)) return step_name(type, index) + *rest;
  }
  return std::nullopt;
}

// For what has no name in the shader.
std::string resource_name(const Place& place) {
  const auto low = static_cast<uint32_t>(place.resource);
  if ((place.resource & kAnonymousTag) != 0) return "(unnamed)";
  if (place.space != Space::kOutput && place.space != Space::kInput)
    return fmt::format("(set {}, binding {})", place.resource >> 32, low);
  return fmt::format("({} {})", (place.resource & kBuiltInTag) != 0 ? "built-in" : "location", low);
}

template <class Shader>
std::string variable_name(const Shader& shader, const Place& place, unsigned size) {
  StructLayouts layouts;
  for (const auto& variable : shader.globals()) {
    const Pointer root = Pointer::to(variable).remembering(layouts);
    if (root.place.space != place.space) continue;
    const auto path = path_to(root, place, size);
    if (!path) continue;
    if (!variable.name.view().empty()) return std::string(variable.name.view()) + *path;
    // The members of a block with no instance name are global names.
    const bool is_named_member = variable.type->is_struct() && !variable.type->members[0].name.view().empty();
    return is_named_member ? path->substr(1) : resource_name(place) + *path;
  }
  return fmt::format("{} + {} bytes", resource_name(place), place.offset);
}

}  // namespace

std::string step_name(const Type& type, uint32_t index) {
  if (type.is_vector()) return fmt::format(".{}", kComponentNames[index]);
  if (!type.is_struct()) return fmt::format("[{}]", index);
  const std::string_view name = type.members[index].name.view();
  return name.empty() ? fmt::format(".{}", index) : fmt::format(".{}", name);
}

std::string name_of(ShaderView shader, const Place& place, unsigned size) {
  if (place.space == Space::kDiscard) return "(discarded)";
  if (place.space == Space::kEmission) return fmt::format("(emission {})", place.offset / kSlotBytes);
  if (place.space == Space::kPhysical) return fmt::format("*{:#x}", place.offset);
  const bool is_emitted = place.space == Space::kOutput && shader.stage() == Stage::kGeometry;
  Place named = place;
  if (is_emitted) named.element = 0;
  const std::string name = shader.visit([&](const auto& form) { return variable_name(form, named, size); });
  return is_emitted ? fmt::format("{} of vertex {}", name, place.element) : name;
}

}  // namespace shakedown::interpreter
