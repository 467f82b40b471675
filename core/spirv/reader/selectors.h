// The literals that pick parts of a composite, which instructions and specialisation constants share.

#pragma once

#include <optional>

#include "core/spirv/reader/failure.h"
#include "core/types/type.h"

namespace shakedown::spirv::reader {

// Returns `index`, if the type has such a part.
inline uint32_t require_part(const Type& type, uint32_t index) {
  if (index >= type.length) reject("{} has no part {}", to_string(type), index);
  return index;
}

struct Lane {
  unsigned vector;
  unsigned component;
};

// What one selector of an OpVectorShuffle picks; nothing if it leaves the component undefined.
inline std::optional<Lane> shuffled_lane(const Type& first, const Type& second, uint32_t selector) {
  require(first.is_vector() && second.is_vector() && first.value.element() == second.value.element(),
          "the operands are not vectors of one component type");
  if (selector == ~0U) return std::nullopt;
  if (selector < first.length) return Lane{0, selector};
  return Lane{1, require_part(second, selector - first.length)};
}

}  // namespace shakedown::spirv::reader
