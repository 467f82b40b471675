#include "oracles/interpreter/block_layout.h"

#include <algorithm>

namespace shakedown::interpreter {
namespace {

using tree::Packing;

struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;

  uint64_t aligned(uint64_t offset) const { return (offset + alignment - 1) / alignment * alignment; }
  uint64_t padded_size() const { return aligned(size); }
};

Extent extent_of(const Type& type, BlockLayout layout);

Extent vector_extent(ValueType type, BlockLayout layout) {
  const uint64_t bytes = type.is_bool() ? 4 : type.bits / 8;
  if (layout.packing == Packing::kScalar) return {bytes * type.components, bytes};
  return {bytes * type.components, bytes * (type.components == 3 ? 4 : type.components)};
}

// std140 aligns every array, matrix and struct as a vec4 at least.
Extent as_aggregate(Extent extent, BlockLayout layout) {
  if (layout.packing == Packing::kStd140) extent.alignment = std::max<uint64_t>(extent.alignment, 16);
  return extent;
}

// Only the scalar layout lets the next member into the padding at the end of an aggregate.
Extent closed(Extent extent, BlockLayout layout) {
  return {layout.packing == Packing::kScalar ? extent.size : extent.padded_size(), extent.alignment};
}

// A matrix is an array of its columns, or of its rows.
Extent element_extent(const Type& type, BlockLayout layout) {
  const bool is_row = type.is_matrix() && layout.row_major;
  return as_aggregate(is_row ? vector_extent(type.element->value.with_components(type.length), layout)
                             : extent_of(*type.element, layout),
                      layout);
}

Extent array_extent(const Type& type, BlockLayout layout) {
  const Extent element = element_extent(type, layout);
  const uint64_t count = type.is_matrix() && layout.row_major ? type.element->length : type.length;
  return closed({count == 0 ? 0 : (count - 1) * element.padded_size() + element.size, element.alignment}, layout);
}

// Places the members of a struct one after another.
struct MemberPlacer {
  uint64_t place(const Member& member, BlockLayout layout) {
    Extent extent = extent_of(*member.type, layout.inside(member));
    const uint64_t declared = find_decoration(member.decorations.span(), spv::Decoration::Alignment).value_or(1);
    extent.alignment = std::max(extent.alignment, declared);
    const uint64_t offset = extent.aligned(member.offset != kNoOffset ? member.offset : next);
    next = offset + extent.size;
    whole = {std::max(whole.size, next), std::max(whole.alignment, extent.alignment)};
    return offset;
  }

  uint64_t next = 0;
  Extent whole;
};

Extent extent_of(const Type& type, BlockLayout layout) {
  if (type.is_numeric()) return vector_extent(type.value, layout);
  if (type.is_handle()) return {4, 4};  // An atomic counter.
  if (!type.is_struct()) return array_extent(type, layout);
  MemberPlacer placer;
  for (const Member& member : type.members) placer.place(member, layout);
  return closed(as_aggregate(placer.whole, layout), layout);
}

}  // namespace

BlockLayout BlockLayout::inside(const Member& member) const {
  return {packing, row_major || find_decoration(member.decorations.span(), spv::Decoration::RowMajor).has_value()};
}

uint64_t BlockLayout::size(const Type& type) const { return extent_of(type, *this).size; }

uint64_t BlockLayout::stride(const Type& type) const { return element_extent(type, *this).padded_size(); }

uint64_t BlockLayout::offset(const Type& structure, uint32_t member) const {
  MemberPlacer placer;
  for (uint32_t earlier = 0; earlier < member; ++earlier) placer.place(structure.members[earlier], *this);
  return placer.place(structure.members[member], *this);
}

}  // namespace shakedown::interpreter
