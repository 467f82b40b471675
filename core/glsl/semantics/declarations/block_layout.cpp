// The places that a block's members ask for: offsets and alignments in memory, or locations between stages.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "core/glsl/semantics/bindings.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/tree/layout.h"

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;

constexpr uint64_t kLargestNumber = std::numeric_limits<int32_t>::max();

void check_placement_qualifiers(const Language& language, const Qualifiers& block, const Qualifiers& member) {
  for (const Slot slot : {Slot::kOffset, Slot::kAlign}) {
    if (!member.has(slot) || language.is_vulkan()) continue;
    const std::string what = fmt::format("'{}' in a block", member.spelling(slot));
    language.require({440, kNever, {ARB_enhanced_layouts}}, member.where(slot), what);
    if (block.get<BlockLayout>(Slot::kBlockLayout) < BlockLayout::kStd140) {
      error(member.where(slot), what + " needs the layout 'std140' or 'std430'");
    }
  }
  if (member.has(Slot::kAlign) && !std::has_single_bit(member.get(Slot::kAlign))) {
    error(member.where(Slot::kAlign), "'align' must be a power of 2");
  }
}

struct PlacedMember {
  uint64_t begin;
  uint64_t end;
  const Declared* member;
};

}  // namespace

tree::Packing packing_of(const Qualifiers& block) {
  switch (block.get<BlockLayout>(Slot::kBlockLayout)) {
    case BlockLayout::kStd430: return tree::Packing::kStd430;
    case BlockLayout::kScalar: return tree::Packing::kScalar;
    default: return tree::Packing::kStd140;
  }
}

void check_block_layout(const Language& language, const Qualifiers& qualifiers, Storage storage) {
  if (storage == Storage::kUniform && qualifiers.find(Slot::kBlockLayout) == std::to_underlying(BlockLayout::kStd430)) {
    language.require({kNever, kNever, {EXT_scalar_block_layout}}, qualifiers.where(Slot::kBlockLayout),
                     "'std430' on a uniform block");
  }
}

void check_member_offsets(const Language& language, const Declared& block, std::span<const Declared> members) {
  std::vector<PlacedMember> placed;
  uint64_t next = 0;
  for (const Declared& member : members) {
    const Qualifiers& qualifiers = member.qualifiers;
    check_placement_qualifiers(language, block.qualifiers, qualifiers);
    const tree::Layout layout = {member.type, packing_of(block.qualifiers), qualifiers.find(Slot::kRowMajor) == 1U};
    if (qualifiers.has(Slot::kOffset)) {
      next = qualifiers.get(Slot::kOffset);
      if (next % layout.alignment() != 0) {
        error(qualifiers.where(Slot::kOffset), fmt::format("the offset of '{}' must be a multiple of its alignment, {}",
                                                           member.name, layout.alignment()));
      }
    }
    const uint64_t alignment = std::max<uint64_t>(layout.alignment(), qualifiers.find(Slot::kAlign).value_or(1));
    const uint64_t begin = (next + alignment - 1) / alignment * alignment;
    next = begin + (member.type->is_runtime_array() ? layout.stride() : layout.size());
    if (next > kLargestNumber) not_supported(member.where, "a block of 2 GiB or more");
    placed.push_back({begin, next, &member});
  }

  // Only Vulkan lets members lie out of order, and GL_ARB_enhanced_layouts forbids it in its own right.
  if (language.is_vulkan() && (language.version >= 440 || !language.has(ARB_enhanced_layouts)))
    std::ranges::sort(placed, {}, &PlacedMember::begin);
  for (size_t index = 1; index < placed.size(); ++index) {
    const PlacedMember& earlier = placed[index - 1];
    const PlacedMember& later = placed[index];
    if (later.begin >= earlier.end) continue;
    error(later.member->where, fmt::format("'{}' is at offset {}, before the end of '{}' at {}", later.member->name,
                                           later.begin, earlier.member->name, earlier.end));
  }
}

// If any member has a location or a component, every member is given a location and the block keeps none.
void locate_members(const Language& language, Declared& block, std::span<Declared> members, bool is_array) {
  const auto located = std::ranges::find_if(
      members, [](const Declared& member) { return member.qualifiers.has_any({Slot::kLocation, Slot::kComponent}); });
  if (located == members.end()) return;
  language.require({440, 320, {ARB_enhanced_layouts, EXT_shader_io_blocks}}, located->where, "a location on a member");
  if (is_array) error(located->where, "a member of an array of blocks cannot have a location");

  std::optional<uint64_t> next = block.qualifiers.find(Slot::kLocation);
  for (Declared& member : members) {
    if (!member.qualifiers.has(Slot::kLocation)) {
      if (!next) error(member.where, "in a block with no location, either every member has one or none has");
      member.qualifiers.set(Slot::kLocation, std::min(*next, kLargestNumber));
    }
    if (next) next = member.qualifiers.get(Slot::kLocation) + location_count(*member.type);
  }
  block.qualifiers.clear(Slot::kLocation);
}

}  // namespace shakedown::glsl::declarations
