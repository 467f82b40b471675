// The qualifiers of one declaration.
//
// Those that exclude each other, such as `flat` and `smooth` or `std140` and `std430`, share a slot. Each kind of
// declaration names the slots that it allows, and a block's members inherit theirs slot by slot.

#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/glsl/semantics/context.h"

namespace shakedown::glsl::declarations {

using Keyword = ast::Qualifier::Kind;

enum class Slot : uint8_t {
  // Each of these holds a Keyword.
  kConst,
  kStorage,
  kAuxiliary,
  kInterpolation,
  kInvariant,
  kPrecise,
  kPrecision,
  kCoherent,
  kVolatile,
  kRestrict,
  kReadOnly,
  kWriteOnly,
  kNonUniform,
  kSubroutine,

  // Each of these holds the number in its `layout(name = number)`.
  kLocation,
  kComponent,
  kIndex,
  kBinding,
  kSet,
  kOffset,
  kAlign,
  kInputAttachment,
  kConstantId,
  kXfbBuffer,
  kXfbOffset,
  kXfbStride,
  kStream,
  kInvocations,
  kMaxVertices,
  kVertices,
  kLocalSizeX,
  kLocalSizeY,
  kLocalSizeZ,
  kLocalSizeXId,
  kLocalSizeYId,
  kLocalSizeZId,

  kBlockLayout,   // A BlockLayout.
  kRowMajor,      // 0 for column_major.
  kPushConstant,  // 1.
  kBlendSupport,  // 1, for any of the advanced equations.
  kFormat,        // An spv::ImageFormat.

  // Each of these holds an spv::ExecutionMode. `points` is InputPoints, whichever way it goes.
  kPrimitive,
  kSpacing,
  kVertexOrder,
  kPointMode,
  kEarlyFragmentTests,
  kOrigin,
  kPixelCenter,
  kDepth,

  kCount,
};

enum class BlockLayout : uint8_t { kShared, kPacked, kStd140, kStd430, kScalar };

class Slots {
 public:
  constexpr Slots(std::initializer_list<Slot> slots = {}) {
    for (const Slot slot : slots) bits_ |= uint64_t{1} << std::to_underlying(slot);
  }

  constexpr bool has(Slot slot) const { return (bits_ >> std::to_underlying(slot) & 1) != 0; }
  constexpr Slots& operator|=(Slots other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr Slots operator|(Slots other) const { return other |= *this; }

 private:
  uint64_t bits_ = 0;
};

inline constexpr Slots kMemorySlots = {Slot::kCoherent, Slot::kVolatile, Slot::kRestrict, Slot::kReadOnly,
                                       Slot::kWriteOnly};
inline constexpr Slots kLocalSizeIds = {Slot::kLocalSizeXId, Slot::kLocalSizeYId, Slot::kLocalSizeZId};
inline constexpr Slots kXfbSlots = {Slot::kXfbBuffer, Slot::kXfbOffset, Slot::kXfbStride};

class Qualifiers {
 public:
  // Checks the order of the keywords, and that the language has each layout qualifier.
  static Qualifiers read(Context& context, const alloc::List<ast::Qualifier>& list);

  bool has(Slot slot) const { return entry(slot).is_set; }
  bool has_any(Slots slots) const;
  bool is(Slot slot, Keyword keyword) const { return find(slot) == std::to_underlying(keyword); }
  std::optional<uint32_t> find(Slot slot) const { return has(slot) ? std::optional(entry(slot).value) : std::nullopt; }

  // Of a slot that is set.
  template <class T = uint32_t>
  T get(Slot slot) const {
    SHAKEDOWN_ASSERT(has(slot));
    return static_cast<T>(entry(slot).value);
  }

  // Of a slot that the text sets, and not a default.
  const ast::Qualifier& source(Slot slot) const { return *entry(slot).source; }
  Location where(Slot slot) const { return source(slot).location; }
  std::string_view spelling(Slot slot) const { return source(slot).name.view(); }

  void set(Slot slot, uint32_t value, const ast::Qualifier* source = nullptr);
  void clear(Slot slot) { entries_[std::to_underlying(slot)] = {}; }
  void take(const Qualifiers& other, Slots slots);     // Those that `other` sets.
  void inherit(const Qualifiers& outer, Slots slots);  // Those that `outer` sets, and this does not.

  // The error reads "'flat' cannot qualify `what`".
  void allow_only(Slots slots, std::string_view what) const;

  // The first of the slots that both set, to different values.
  std::optional<Slot> find_conflict(const Qualifiers& other, Slots slots) const;
  bool matches(const Qualifiers& other, Slots slots) const;

  MemoryAccess memory_access() const;

  // All but those that depend on what is declared: offsets, alignment, matrix order and transform feedback.
  std::vector<Decoration> decorations() const;

 private:
  struct Entry {
    const ast::Qualifier* source = nullptr;
    uint32_t value = 0;
    bool is_set = false;
  };

  const Entry& entry(Slot slot) const { return entries_[std::to_underlying(slot)]; }

  std::array<Entry, std::to_underlying(Slot::kCount)> entries_{};
};

struct LayoutItem {
  Slot slot;
  uint32_t value;
};

LayoutItem read_layout_item(Context& context, const ast::Qualifier& qualifier);

// An error unless the format suits the image, which is the type of a variable that has one.
void check_image_format(const Language& language, const Qualifiers& qualifiers, const Type& image);

}  // namespace shakedown::glsl::declarations
