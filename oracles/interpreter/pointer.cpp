#include "oracles/interpreter/pointer.h"

#include <bit>
#include <optional>
#include <span>

namespace shakedown::interpreter {
namespace {

std::optional<uint64_t> interface_resource(std::span<const Decoration> decorations, bool is_patch = false) {
  if (const auto built_in = find_decoration(decorations, spv::Decoration::BuiltIn)) {
    return built_in_resource(static_cast<spv::BuiltIn>(*built_in));
  }
  const auto location = find_decoration(decorations, spv::Decoration::Location);
  if (!location) return std::nullopt;
  return located_resource(*location, find_decoration(decorations, spv::Decoration::Component).value_or(0),
                          find_decoration(decorations, spv::Decoration::Index).value_or(0),
                          is_patch || find_decoration(decorations, spv::Decoration::Patch).has_value());
}

Place interface_place(Space space, const Variable& variable) {
  // A block may say Patch on its members alone.
  const auto& members = variable.type->without_arrays().members;
  const bool is_patch = !members.empty() && find_decoration(members[0].decorations.span(), spv::Decoration::Patch);
  const auto resource = interface_resource(variable.decorations.span(), is_patch);
  return {.space = space, .resource = resource ? *resource : anonymous_resource(*variable.type)};
}

Place descriptor_place(Space space, const Variable& variable) {
  const auto binding = variable.decoration(spv::Decoration::Binding);
  if (!binding) return {.space = space, .resource = anonymous_resource(*variable.type)};
  const uint32_t set = variable.decoration(spv::Decoration::DescriptorSet).value_or(0);
  return {.space = space, .resource = bound_resource(set, *binding)};
}

Place start_of(const Variable& variable) {
  const auto address = std::bit_cast<uintptr_t>(&variable);
  switch (variable.storage) {
    case Storage::kFunction:
    case Storage::kPrivate: return {.space = Space::kPrivate, .resource = address};
    case Storage::kShared: return {.space = Space::kShared, .resource = address};
    case Storage::kInput: return interface_place(Space::kInput, variable);
    case Storage::kOutput: return interface_place(Space::kOutput, variable);
    case Storage::kUniform: return descriptor_place(Space::kUniform, variable);
    case Storage::kBuffer: return descriptor_place(Space::kBuffer, variable);
    case Storage::kHandle: return descriptor_place(Space::kImage, variable);
    case Storage::kPushConstant: return {.space = Space::kPushConstant};
    case Storage::kPhysicalBuffer: break;
  }
  fail("a variable in a physical buffer");
}

Place member_place(const Type& structure, uint32_t index, Place place) {
  const Member& member = structure.members[index];
  if (has_explicit_layout(place.space) && member.offset != kNoOffset) return place.at(place.offset + member.offset);
  if (place.space == Space::kInput || place.space == Space::kOutput) {
    // gl_in[i].gl_Position is the same place as element i of a loose array with that built-in.
    if (const auto resource = interface_resource(member.decorations.span())) {
      place.resource = *resource;
      return structure.scalar_count == 0 ? place
                                         : place.at(place.offset / structure.scalar_count * member.type->scalar_count);
    }
  }
  for (uint32_t earlier = 0; earlier < index; ++earlier) {
    place.offset += structure.child(earlier).scalar_count * kSlotBytes;
  }
  return place;
}

bool is_row_major(const Pointer& pointer) {
  if (pointer.layout) return pointer.type->is_matrix() && pointer.layout->row_major;
  return pointer.type->row_major && pointer.type->stride != 0 && has_explicit_layout(pointer.place.space);
}

// Only an array over vertices has elements that can each hold all the floats.
bool is_over_packed_vertices(const Pointer& pointer) {
  return pointer.packed_length != 0 && pointer.type == pointer.variable->type && pointer.type->is_array() &&
         pointer.type->element->scalar_count >= pointer.packed_length;
}

}  // namespace

uint64_t anonymous_resource(const Type& type) {
  return kAnonymousTag | hash_combine(hash_combine(static_cast<uint8_t>(type.kind), type.length), type.scalar_count);
}

Pointer Pointer::to(const Variable& variable) {
  const Place place = start_of(variable);
  const bool is_bound = place.space == Space::kUniform || place.space == Space::kBuffer || place.space == Space::kImage;
  return {.type = variable.type,
          .variable = &variable,
          .place = place,
          .among_descriptors = is_bound && variable.type->kind == Type::Kind::kArray};
}

Pointer Pointer::to(const tree::Variable& variable) {
  Pointer root = to(static_cast<const Variable&>(variable));
  root.packed_length = variable.packed_length;
  const Type& inner = variable.type->without_arrays();
  const bool is_counter = inner.kind == Type::Kind::kAtomicCounter;
  if (!is_counter && !has_explicit_layout(root.place.space)) return root;
  if (inner.is_block) {
    root.layout = {variable.packing};
    return root;
  }
  // Counters, and uniforms with no block, lie side by side in one buffer.
  root.layout = {is_counter ? tree::Packing::kStd430 : tree::Packing::kStd140};
  if (is_counter) root.place.space = Space::kBuffer;
  root.place.offset = variable.decoration(spv::Decoration::Offset).value_or(0);
  root.among_descriptors = false;
  return root;
}

Pointer Pointer::to(uint64_t address, const Type& pointee) {
  return {.type = &pointee, .place = {.space = Space::kPhysical, .offset = address}};
}

uint64_t Pointer::stride() const {
  const bool is_laid_out = has_explicit_layout(place.space);
  if (type->is_numeric()) {
    if (component_stride != 0) return component_stride;
    if (!is_laid_out) return kSlotBytes;
    return holds_word() ? sizeof(uint32_t) : byte_size(type->value);
  }
  if (is_row_major(*this)) return byte_size(type->element->value);
  if (layout) return layout->stride(*type);
  if (is_over_packed_vertices(*this)) return packed_length * kSlotBytes;
  return is_laid_out && type->stride != 0 ? type->stride : type->element->scalar_count * kSlotBytes;
}

Pointer Pointer::child(uint32_t index) const {
  Pointer inner = *this;
  inner.type = &type->child(index);
  if (type->is_struct() && layout) {
    inner.place.offset += layout->offset(*type, index);
    inner.layout = layout->inside(type->members[index]);
  } else if (type->is_struct()) {
    inner.place = member_place(*type, index, place);
  } else if (among_descriptors) {
    inner.place.element = place.element * type->length + index;
    inner.among_descriptors = inner.type->kind == Type::Kind::kArray;
  } else {
    inner.place.offset += index * stride();
    if (is_row_major(*this)) inner.component_stride = layout ? layout->stride(*type) : type->stride;
    if (is_over_packed_vertices(*this)) inner.packed_vertex = index;
  }
  return inner;
}

}  // namespace shakedown::interpreter
