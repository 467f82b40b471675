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

const StructLayout& struct_layout(const Type& type, BlockLayout layout) {
  const auto [entry, is_new] = layout.known->try_emplace({&type, layout.packing, layout.row_major});
  StructLayout& result = entry->second;
  if (!is_new) return result;
  Extent whole;
  uint64_t next = 0;
  result.offsets.reserve(type.length);
  for (const Member& member : type.members) {
    Extent extent = extent_of(*member.type, layout.inside(member));
    const uint64_t declared = find_decoration(member.decorations.span(), spv::Decoration::Alignment).value_or(1);
    extent.alignment = std::max(extent.alignment, declared);
    result.offsets.push_back(extent.aligned(member.offset != kNoOffset ? member.offset : next));
    next = result.offsets.back() + extent.size;
    whole = {std::max(whole.size, next), std::max(whole.alignment, extent.alignment)};
  }
  whole = closed(as_aggregate(whole, layout), layout);
  result.size = whole.size;
  result.alignment = whole.alignment;
  return result;
}

Extent extent_of(const Type& type, BlockLayout layout) {
  if (type.is_numeric()) return vector_extent(type.value, layout);
  if (type.is_handle()) return {4, 4};  // An atomic counter.
  if (!type.is_struct()) return array_extent(type, layout);
  const StructLayout& structure = struct_layout(type, layout);
  return {structure.size, structure.alignment};
}

BlockLayout with_memory(BlockLayout layout, StructLayouts& spare) {
  if (layout.known == nullptr) layout.known = &spare;
  return layout;
}

}  // namespace

BlockLayout BlockLayout::inside(const Member& member) const {
  const bool declares_row_major = find_decoration(member.decorations.span(), spv::Decoration::RowMajor).has_value();
  return {packing, row_major || declares_row_major, known};
}

uint64_t BlockLayout::size(const Type& type) const {
  StructLayouts spare;
  return extent_of(type, with_memory(*this, spare)).size;
}

uint64_t BlockLayout::stride(const Type& type) const {
  StructLayouts spare;
  return element_extent(type, with_memory(*this, spare)).padded_size();
}

uint64_t BlockLayout::offset(const Type& structure, uint32_t member) const {
  StructLayouts spare;
  return struct_layout(structure, with_memory(*this, spare)).offsets[member];
}

}  // namespace shakedown::interpreter
