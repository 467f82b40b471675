// The std140, std430 and scalar layouts, for the tree IR, whose types carry no offsets. They are worked out here a
// second time, from section 7.6.2.2 of OpenGL 4.6, so that a mistake in the compiler's layout shows as a wrong value.

#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "core/tree/variable.h"

namespace shakedown::interpreter {

struct StructLayout {
  uint64_t size = 0;
  uint64_t alignment = 1;
  std::vector<uint64_t> offsets;
};

// The structs that have been laid out so far, by packing and matrix order. It must not outlive their shader.
using StructLayouts = std::map<std::tuple<const Type*, tree::Packing, bool>, StructLayout>;

// The rules that hold at one place in a block.
struct BlockLayout {
  // Those that hold inside a member.
  BlockLayout inside(const Member& member) const;

  // Up to the start of its run-time array, if it has one.
  uint64_t size(const Type& type) const;

  // Between the elements of an array, or the columns of a matrix, or its rows if it is row-major.
  uint64_t stride(const Type& type) const;

  uint64_t offset(const Type& structure, uint32_t member) const;

  tree::Packing packing = tree::Packing::kStd140;
  bool row_major = false;
  StructLayouts* known = nullptr;
};

}  // namespace shakedown::interpreter
