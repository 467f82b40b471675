#include "passes/tree/tree_to_ssa/types.h"

#include <algorithm>
#include <array>

#include "passes/tree/tree_to_ssa/budget.h"

namespace shakedown::tree::to_ssa {

uint32_t checked_bytes(uint64_t bytes) {
  if (bytes >= kNoOffset) throw Declined{"a block of 4 GiB or more is not supported"};
  return static_cast<uint32_t>(bytes);
}

std::vector<Decoration> without_placement(std::span<const Decoration> decorations) {
  using enum spv::Decoration;
  static constexpr std::array kPlacement = {Offset, Alignment, RowMajor, ColMajor, Location, NonUniform};
  std::vector<Decoration> kept(decorations.begin(), decorations.end());
  std::erase_if(kept, [](const Decoration& each) { return std::ranges::count(kPlacement, each.kind) != 0; });
  return kept;
}

const Type& Types::in_arrays_like(const Type& like, const Type& element) {
  return like.is_array() ? table_.array(in_arrays_like(*like.element, element), like.length) : element;
}

const Type& Types::plain(const Type& type) {
  if (type.is_array()) return table_.array(plain(*type.element), type.length);
  if (!type.is_struct()) return type;  // All shaders share it.
  const Type*& made = plain_structs_[&type];
  if (made == nullptr) {
    std::vector<TypeTable::MemberDescription> members;
    for (const Member& member : type.members) members.push_back({&plain(*member.type), member.name.view()});
    made = &table_.structure(type.name.view(), members);
  }
  return *made;
}

const Type& Types::varying(const Type& type) {
  const Type& block = type.without_arrays();
  if (!block.is_block) return plain(type);
  std::vector<TypeTable::MemberDescription> members;
  for (const Member& member : block.members) {
    members.push_back({&plain(*member.type), member.name.view(), member.offset, member.decorations.span()});
  }
  return in_arrays_like(type, table_.structure(block.name.view(), members, true));
}

const Type& Types::laid_out(const Layout& layout) {
  const Type& type = *layout.type;
  if (type.kind == Type::Kind::kAtomicCounter) return uint_type();
  if (type.is_numeric()) return type.value.is_bool() ? uint_type(type.value.components) : type;
  if (type.is_matrix()) return table_.matrix(*type.element, type.length, layout.stride(), layout.row_major);
  if (type.is_struct()) return lay_out_struct(layout);
  const uint64_t stride = type.has_handles() ? type.element->scalar_count * kCounterBytes : layout.stride();
  return table_.array(laid_out(layout.child(0)), type.length, checked_bytes(stride));
}

const Type& Types::lay_out_struct(const Layout& layout) {
  const Type*& made = laid_out_structs_[{layout.type, layout.packing, layout.row_major}];
  if (made != nullptr) return *made;

  const Type& type = *layout.type;
  const std::vector<uint64_t> offsets = layout.member_offsets();
  std::vector<std::vector<Decoration>> decorations(type.length);
  std::vector<TypeTable::MemberDescription> members(type.length);
  for (uint32_t index = 0; index < type.length; ++index) {
    const Member& member = type.members[index];
    decorations[index] = without_placement(member.decorations.span());
    members[index] = {&laid_out(layout.child(index)), member.name.view(), checked_bytes(offsets[index]),
                      decorations[index]};
  }
  made = &table_.structure(type.name.view(), members, type.is_block);
  return *made;
}

const Type& Types::handles(const Type& type, spv::ImageFormat format) {
  if (type.is_array()) return table_.array(handles(*type.element, format), type.length);
  if (type.kind == Type::Kind::kSampler) return table_.sampler();
  if (type.kind == Type::Kind::kSampledImage) return table_.sampled_image(handles(*type.element, format));
  ImageTraits image = type.image;
  image.format = format;
  return table_.image(*type.element, image);
}

}  // namespace shakedown::tree::to_ssa
