// Where the parts of a block lie, by std140, std430 or the scalar layout. The interpreter works this out by itself.

#pragma once

#include <cstdint>
#include <vector>

#include "core/tree/variable.h"

namespace shakedown::tree {

// A type, as it is laid out at one place in a block. Handles take no room, and a run-time array takes none.
struct Layout {
  const Type* type;
  Packing packing = Packing::kStd140;
  bool row_major = false;  // For every matrix inside it.

  uint64_t alignment() const;
  uint64_t size() const;

  // Between the elements of an array, or between the columns of a matrix, or its rows if it is row-major.
  uint64_t stride() const;

  // Of a struct or a block. They follow the offsets and alignments that its members declare.
  std::vector<uint64_t> member_offsets() const;

  // Of a member, an element, a column or a component.
  Layout child(uint32_t index) const;
};

}  // namespace shakedown::tree
