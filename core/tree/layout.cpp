// The rules of OpenGL 4.6 section 7.6.2.2, and those of GL_EXT_scalar_block_layout.

#include "core/tree/layout.h"

#include <algorithm>

#include "core/support/faults.h"

namespace shakedown::tree {
namespace {

constexpr uint64_t kVec4Bytes = 16;

// Sizes stop growing here, far past any legal one, so that arrays of arrays cannot make them wrap.
constexpr uint64_t kEndlessBytes = uint64_t{1} << 40;

struct Extent {
  uint64_t alignment;
  uint64_t size;
};

uint64_t round_up(uint64_t bytes, uint64_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }

Extent extent_of(const Layout& layout);

Extent numeric_extent(ValueType value, Packing packing) {
  const uint64_t scalar = value.is_bool() ? 4 : value.bits / 8;
  const uint64_t slots = value.components == 3 ? 4 : value.components;
  return {packing == Packing::kScalar ? scalar : scalar * slots, scalar * value.components};
}

// A matrix is laid out as an array of its columns, or of its rows.
uint64_t repeat_count(const Layout& layout) {
  return layout.type->is_matrix() && layout.row_major ? layout.type->element->length : layout.type->length;
}

Extent repeated_extent(const Layout& layout) {
  const Type& type = *layout.type;
  Extent element = type.is_matrix() && layout.row_major
                       ? numeric_extent(type.element->value.with_components(type.length), layout.packing)
                       : extent_of(layout.child(0));
  if (layout.packing == Packing::kStd140) element.alignment = std::max(element.alignment, kVec4Bytes);
  if (planted(Fault::kStd430RowsPadded) && layout.packing == Packing::kStd430 && type.is_matrix() && layout.row_major &&
      type.length == 2) {
    element.alignment = kVec4Bytes;
  }
  return element;
}

// The scalar layout puts no padding after the last element or member.
Extent padded(Extent extent, Packing packing) {
  if (packing != Packing::kScalar) extent.size = round_up(extent.size, extent.alignment);
  return extent;
}

Extent array_extent(const Layout& layout) {
  const Extent element = repeated_extent(layout);
  const uint64_t count = repeat_count(layout);
  const uint64_t stride = round_up(element.size, element.alignment);
  if (count == 0) return {element.alignment, 0};
  if (stride > kEndlessBytes / count) return {element.alignment, kEndlessBytes};
  return padded({element.alignment, stride * (count - 1) + element.size}, layout.packing);
}

Extent struct_extent(const Layout& layout, std::vector<uint64_t>* offsets = nullptr) {
  Extent whole = {layout.packing == Packing::kStd140 ? kVec4Bytes : 1, 0};
  uint64_t next = 0;
  for (uint32_t index = 0; index < layout.type->length; ++index) {
    const Member& member = layout.type->members[index];
    Extent part = extent_of(layout.child(index));
    if (planted(Fault::kStd140Mat2AsVec2) && layout.packing == Packing::kStd140 &&
        member.type == &matrix_type(float_type(2), 2)) {
      part.alignment = kVec4Bytes / 2;
    }
    const uint64_t declared = find_decoration(member.decorations.span(), spv::Decoration::Alignment).value_or(1);
    const uint64_t start = member.offset != kNoOffset ? member.offset : next;
    const uint64_t offset = round_up(start, std::max(part.alignment, declared));
    if (offsets != nullptr) offsets->push_back(offset);
    next = std::min(offset + part.size, kEndlessBytes);
    whole = {std::max(whole.alignment, part.alignment), std::max(whole.size, next)};
  }
  return padded(whole, layout.packing);
}

Extent extent_of(const Layout& layout) {
  const Type& type = *layout.type;
  if (type.is_numeric()) return numeric_extent(type.value, layout.packing);
  if (type.is_struct()) return struct_extent(layout);
  if (type.is_array() || type.is_matrix()) return array_extent(layout);
  return {1, 0};
}

}  // namespace

uint64_t Layout::alignment() const { return extent_of(*this).alignment; }

uint64_t Layout::size() const { return extent_of(*this).size; }

uint64_t Layout::stride() const {
  SHAKEDOWN_ASSERT(type->is_array() || type->is_matrix());
  const Extent element = repeated_extent(*this);
  return round_up(element.size, element.alignment);
}

std::vector<uint64_t> Layout::member_offsets() const {
  std::vector<uint64_t> offsets;
  struct_extent(*this, &offsets);
  return offsets;
}

Layout Layout::child(uint32_t index) const {
  const bool declares_row_major =
      type->is_struct() && find_decoration(type->members[index].decorations.span(), spv::Decoration::RowMajor);
  return {&type->child(index), packing, row_major || declares_row_major};
}

}  // namespace shakedown::tree
