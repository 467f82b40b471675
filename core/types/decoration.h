// What the interface says of a variable or a member: location, binding, built-in, interpolation, access and so on.
// No pass changes these, so they keep SPIR-V's names and numbers.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>

#include "core/alloc/fields.h"

namespace shakedown {

struct Decoration {
  static constexpr uint32_t kNoOperand = ~0U;

  spv::Decoration kind{};
  uint32_t operand = kNoOperand;

  bool operator==(const Decoration&) const = default;
  void list_fields(alloc::Fields& fields) const { fields.data(*this); }
};

// The decoration's operand, if it is there.
inline std::optional<uint32_t> find_decoration(std::span<const Decoration> decorations, spv::Decoration kind) {
  for (const Decoration& decoration : decorations) {
    if (decoration.kind == kind) return decoration.operand;
  }
  return std::nullopt;
}

}  // namespace shakedown
