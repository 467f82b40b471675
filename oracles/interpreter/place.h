// Where a scalar is, in the terms of the pipeline and not of the IR: sets, bindings, locations and byte offsets.
// A place therefore means the same after any pass, in a clone, and after a trip through SPIR-V.

#pragma once

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp11>

#include "core/support/hash.h"

namespace shakedown::interpreter {

enum class Space : uint8_t {
  // Laid out as the shader's types say.
  kUniform,
  kBuffer,
  kPushConstant,
  kPhysical,
  // A slot for each scalar.
  kImage,
  kInput,
  kOutput,
  kShared,
  kPrivate,   // Locals and registers too. Nothing outside sees these, so the resource is just the variable's address.
  kEmission,  // Slot n says what the nth emit or end of a primitive was.
  kDiscard,
};

inline constexpr uint64_t kSlotBytes = 8;

constexpr bool has_explicit_layout(Space space) { return space <= Space::kPhysical; }
constexpr bool is_event(Space space) { return space == Space::kEmission || space == Space::kDiscard; }

struct Place {
  Space space = Space::kPrivate;
  uint32_t element = 0;   // Which descriptor of an array, or which emitted vertex.
  uint64_t resource = 0;  // One of those below.
  uint64_t offset = 0;    // In bytes.

  Place at(uint64_t other_offset) const { return {space, element, resource, other_offset}; }
  uint64_t hash() const {
    return hash_combine(hash_combine(uint64_t{element} << 8 | static_cast<uint8_t>(space), resource), offset);
  }
  bool operator==(const Place&) const = default;
};

inline constexpr Place kDiscardFlag = {.space = Space::kDiscard};

constexpr uint64_t bound_resource(uint32_t set, uint32_t binding) { return uint64_t{set} << 32 | binding; }

constexpr uint64_t located_resource(uint32_t location, uint32_t component, uint32_t index, bool is_patch) {
  return location | uint64_t{component & 0xff} << 32 | uint64_t{index & 0xff} << 40 | uint64_t{is_patch} << 48;
}

inline constexpr uint64_t kBuiltInTag = uint64_t{1} << 62;
inline constexpr uint64_t kAnonymousTag = uint64_t{1} << 63;

constexpr uint64_t built_in_resource(spv::BuiltIn built_in) { return kBuiltInTag | static_cast<uint32_t>(built_in); }

constexpr std::optional<spv::BuiltIn> built_in_at(const Place& place) {
  if (place.space != Space::kInput || place.resource >> 32 != kBuiltInTag >> 32) return std::nullopt;
  return static_cast<spv::BuiltIn>(static_cast<uint32_t>(place.resource));
}

// A texel of a storage image. Coordinates wrap, at sizes larger than a device allows, so that all fit in one offset.
struct Texel {
  uint64_t x : 24 = 0;
  uint64_t y : 15 = 0;
  uint64_t z : 14 = 0;
  uint64_t sample : 6 = 0;

  uint64_t offset(unsigned component) const {
    const uint64_t number = uint64_t{sample} << 53 | uint64_t{z} << 39 | uint64_t{y} << 24 | uint64_t{x};
    return (number * 4 + component) * kSlotBytes;
  }
  static Texel at(uint64_t offset) {
    const uint64_t number = offset / kSlotBytes / 4;
    return {number, number >> 24, number >> 39, number >> 53};
  }
};

}  // namespace shakedown::interpreter
