// Reads a list of qualifiers into slots, and checks their order and repetition.

#include "core/glsl/semantics/declarations/qualifiers.h"

#include <fmt/core.h>

#include <algorithm>

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;

constexpr Since kAnyOrder = {420, 310, {ARB_shading_language_420pack}};
constexpr Since kRepeatedLayoutItems = {440, 310, {ARB_enhanced_layouts}};

constexpr auto kAllSlots = [] {
  std::array<Slot, std::to_underlying(Slot::kCount)> slots{};
  for (size_t index = 0; index < slots.size(); ++index) slots[index] = static_cast<Slot>(index);
  return slots;
}();

Slot slot_of(Keyword keyword) {
  switch (keyword) {
    case Keyword::kConst: return Slot::kConst;
    case Keyword::kIn:
    case Keyword::kOut:
    case Keyword::kInOut:
    case Keyword::kAttribute:
    case Keyword::kVarying:
    case Keyword::kUniform:
    case Keyword::kBuffer:
    case Keyword::kShared: return Slot::kStorage;
    case Keyword::kCentroid:
    case Keyword::kSample:
    case Keyword::kPatch: return Slot::kAuxiliary;
    case Keyword::kFlat:
    case Keyword::kSmooth:
    case Keyword::kNoPerspective: return Slot::kInterpolation;
    case Keyword::kInvariant: return Slot::kInvariant;
    case Keyword::kPrecise: return Slot::kPrecise;
    case Keyword::kLowp:
    case Keyword::kMediump:
    case Keyword::kHighp: return Slot::kPrecision;
    case Keyword::kCoherent: return Slot::kCoherent;
    case Keyword::kVolatile: return Slot::kVolatile;
    case Keyword::kRestrict: return Slot::kRestrict;
    case Keyword::kReadOnly: return Slot::kReadOnly;
    case Keyword::kWriteOnly: return Slot::kWriteOnly;
    case Keyword::kNonUniform: return Slot::kNonUniform;
    case Keyword::kSubroutine: return Slot::kSubroutine;
    case Keyword::kLayout: break;
  }
  fail("a layout qualifier has no one slot");
}

// In the old versions, no qualifier may follow one that comes later here. A layout comes before the last three.
constexpr std::array kFixedOrder = {Slot::kPrecise,   Slot::kInvariant, Slot::kInterpolation, Slot::kConst,
                                    Slot::kAuxiliary, Slot::kStorage,   Slot::kPrecision};

void check_order(const Language& language, const Qualifiers& earlier, const ast::Qualifier& next) {
  if (language.offers(kAnyOrder)) return;
  const Slot place = next.kind == Keyword::kLayout ? Slot::kConst : slot_of(next.kind);
  for (const auto* later = std::ranges::find(kFixedOrder, place); later != kFixedOrder.end(); ++later) {
    if (*later == place || !earlier.has(*later)) continue;
    language.require(kAnyOrder, next.location,
                     fmt::format("'{}' after '{}'", next.name.view(), earlier.spelling(*later)));
  }
}

struct KeywordDecoration {
  Slot slot;
  Keyword keyword;
  spv::Decoration decoration;
};

constexpr auto kKeywordDecorations = std::to_array<KeywordDecoration>({
    {Slot::kInterpolation, Keyword::kFlat, spv::Decoration::Flat},
    {Slot::kInterpolation, Keyword::kNoPerspective, spv::Decoration::NoPerspective},
    {Slot::kAuxiliary, Keyword::kCentroid, spv::Decoration::Centroid},
    {Slot::kAuxiliary, Keyword::kSample, spv::Decoration::Sample},
    {Slot::kAuxiliary, Keyword::kPatch, spv::Decoration::Patch},
    {Slot::kInvariant, Keyword::kInvariant, spv::Decoration::Invariant},
    {Slot::kCoherent, Keyword::kCoherent, spv::Decoration::Coherent},
    {Slot::kVolatile, Keyword::kVolatile, spv::Decoration::Volatile},
    {Slot::kRestrict, Keyword::kRestrict, spv::Decoration::Restrict},
    {Slot::kReadOnly, Keyword::kReadOnly, spv::Decoration::NonWritable},
    {Slot::kWriteOnly, Keyword::kWriteOnly, spv::Decoration::NonReadable},
});

constexpr auto kNumberDecorations = std::to_array<std::pair<Slot, spv::Decoration>>({
    {Slot::kLocation, spv::Decoration::Location},
    {Slot::kComponent, spv::Decoration::Component},
    {Slot::kIndex, spv::Decoration::Index},
    {Slot::kSet, spv::Decoration::DescriptorSet},
    {Slot::kBinding, spv::Decoration::Binding},
    {Slot::kInputAttachment, spv::Decoration::InputAttachmentIndex},
});

}  // namespace

Qualifiers Qualifiers::read(Context& context, const alloc::List<ast::Qualifier>& list) {
  // Every version with blocks lets a later one of these override an earlier one.
  constexpr Slots kOverridable = {Slot::kBlockLayout, Slot::kRowMajor, Slot::kBinding, Slot::kOffset};

  const Language& language = context.language;
  Qualifiers result;
  std::optional<Slots> in_this_layout;
  for (const ast::Qualifier& qualifier : list) {
    const std::string_view name = qualifier.name.view();
    check_order(language, result, qualifier);
    if (qualifier.kind != Keyword::kLayout) {
      const Slot slot = slot_of(qualifier.kind);
      if (result.is(slot, qualifier.kind)) error(qualifier.location, fmt::format("duplicate '{}' qualifier", name));
      const bool is_both_ways = (qualifier.kind == Keyword::kOut && result.is(slot, Keyword::kIn)) ||
                                (qualifier.kind == Keyword::kIn && result.is(slot, Keyword::kOut));
      if (is_both_ways) language.require(kAnyOrder, qualifier.location, "'in' together with 'out'");
      if (result.has(slot) && !is_both_ways) {
        error(qualifier.location, fmt::format("'{}' cannot be combined with '{}'", name, result.spelling(slot)));
      }
      result.set(slot, std::to_underlying(is_both_ways ? Keyword::kInOut : qualifier.kind), &qualifier);
      continue;
    }
    if (qualifier.opens_layout || !in_this_layout) {
      if (in_this_layout) language.require(kAnyOrder, qualifier.location, "a second 'layout' in one declaration");
      in_this_layout.emplace();
    }
    const LayoutItem item = read_layout_item(context, qualifier);
    if (in_this_layout->has(item.slot) && !kOverridable.has(item.slot)) {
      language.require(kRepeatedLayoutItems, qualifier.location,
                       fmt::format("'{}' after '{}' in one layout", name, result.spelling(item.slot)));
    }
    *in_this_layout |= {item.slot};
    result.set(item.slot, item.value, &qualifier);
  }
  return result;
}

bool Qualifiers::has_any(Slots slots) const {
  return std::ranges::any_of(kAllSlots, [&](Slot slot) { return slots.has(slot) && has(slot); });
}

void Qualifiers::set(Slot slot, uint32_t value, const ast::Qualifier* source) {
  entries_[std::to_underlying(slot)] = {source, value, true};
}

void Qualifiers::take(const Qualifiers& other, Slots slots) {
  for (const Slot slot : kAllSlots) {
    if (slots.has(slot) && other.has(slot)) entries_[std::to_underlying(slot)] = other.entry(slot);
  }
}

void Qualifiers::inherit(const Qualifiers& outer, Slots slots) {
  for (const Slot slot : kAllSlots) {
    if (slots.has(slot) && !has(slot)) entries_[std::to_underlying(slot)] = outer.entry(slot);
  }
}

void Qualifiers::allow_only(Slots slots, std::string_view what) const {
  for (const Slot slot : kAllSlots) {
    if (has(slot) && !slots.has(slot)) error(where(slot), fmt::format("'{}' cannot qualify {}", spelling(slot), what));
  }
}

std::optional<Slot> Qualifiers::find_conflict(const Qualifiers& other, Slots slots) const {
  for (const Slot slot : kAllSlots) {
    if (slots.has(slot) && has(slot) && other.has(slot) && get(slot) != other.get(slot)) return slot;
  }
  return std::nullopt;
}

bool Qualifiers::matches(const Qualifiers& other, Slots slots) const {
  return std::ranges::all_of(kAllSlots, [&](Slot slot) { return !slots.has(slot) || find(slot) == other.find(slot); });
}

MemoryAccess Qualifiers::memory_access() const {
  return {has(Slot::kCoherent), has(Slot::kVolatile), has(Slot::kRestrict), has(Slot::kReadOnly),
          has(Slot::kWriteOnly)};
}

std::vector<Decoration> Qualifiers::decorations() const {
  std::vector<Decoration> result;
  for (const KeywordDecoration& row : kKeywordDecorations) {
    if (is(row.slot, row.keyword)) result.push_back({row.decoration});
  }
  for (const auto& [slot, decoration] : kNumberDecorations) {
    if (has(slot)) result.push_back({decoration, get(slot)});
  }
  return result;
}

}  // namespace shakedown::glsl::declarations
