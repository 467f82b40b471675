#include "oracles/interpreter/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "oracles/arithmetic/float_format.h"
#include "oracles/edge_values.h"
#include "oracles/interpreter/memory.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::interpreter {

struct Style {
  struct Integers {
    int low;
    int high;
  };

  // Multiples of 2^-fraction_bits. Few bits keep arithmetic exact; many make it unlikely that two inexact values tie.
  struct Floats {
    int low;
    int high;
    int fraction_bits;
    bool ascend = false;  // With the offset, as near and far planes, or the ends of a range, do.
  };

  std::string_view name;
  Integers integers;
  Floats floats;
  unsigned edges_in_16 = 0;
  bool is_first_invocation = false;
};

namespace {

constexpr Style::Floats kCoarse = {1, 20, 4};
constexpr Style::Floats kFine = {16, 1023, 10};
constexpr Style::Floats kSigned = {-32, 32, 4};
constexpr Style::Floats kAscending = {1, 15, 10, true};

// In the order of the attempts. Those that suit most shaders come first, with edge values among them.
constexpr auto kStyles = std::to_array<Style>({
    {"small numbers", {0, 7}, kCoarse},
    {"some edge values", {0, 7}, kCoarse, 5},
    {"mixed signs", {-3, 12}, kSigned},
    {"many edge values", {0, 40}, kSigned, 12},
    {"positive numbers", {1, 4}, kFine, 0, true},
    {"zeros and ones", {0, 1}, kFine},
    {"a few edge values", {0, 3}, kFine, 1},
    {"ones", {1, 1}, kAscending, 0, true},
    {"zeros", {0, 0}, kFine, 0, true},
    {"larger numbers", {4, 40}, {64, 4095, 8}},
    {"ascending floats", {0, 2}, kAscending},
    {"whole floats", {0, 2}, {0, 2, 0}, 0, true},
    {"small floats", {1, 2}, {16, 1023, 13}},
    {"twos", {2, 2}, {-1023, 1023, 10}, 0, true},
    {"zeros and ascending floats", {0, 0}, kAscending},
    {"ones and floats above 1", {1, 1}, {1025, 2047, 10}, 0, true},
});

constexpr uint32_t kGenerousLength = 1U << 24;
constexpr uint64_t kLargestBuffer = (uint64_t{1} << 31) - 16;  // So that every size and offset fits in an int.

// Addresses are aligned for any type, and far enough apart that what they point to does not overlap.
constexpr uint64_t kAddressMask = 0x0000'7fff'0000'0000;

int between(uint64_t random, int low, int high) { return low + static_cast<int>(random % (high - low + 1)); }

}  // namespace

Inputs::Inputs(Setting setting, uint64_t seed, unsigned attempt)
    : setting_(std::move(setting)),
      seed_(seed),
      attempt_(attempt),
      key_(hash_combine(hash_combine(0, seed), attempt)),
      style_(&kStyles[attempt % kStyles.size()]),
      is_first_invocation_(style_->is_first_invocation || setting_.buffer.has_value()) {}

Scalar Inputs::at(const Place& place, ValueType type) const {
  if (reads_ != nullptr) reads_->push_back({place, type});
  if (setting_.given != nullptr) {
    if (const std::optional<Scalar> value = setting_.given->at(place, type)) return *value;
  }
  if (is_given(place)) return given(place, type);
  if (const auto built_in = built_in_at(place)) {
    const auto component = static_cast<unsigned>(place.offset / kSlotBytes);
    if (type.is_int()) return Scalar::exact(integer_built_in(*built_in, component) & bit_mask(type.bits));
    if (const auto value = float_built_in(*built_in, component); value && type.is_float()) {
      return Scalar::exact(arithmetic::float_format(type.bits).encode_nearest(*value));
    }
  }
  const uint64_t random = draw(place.hash());
  if (type.is_bool()) return Scalar::exact(random & 1);
  if (random % 16 < style_->edges_in_16) {
    const auto& edges = edge_values(type);
    return Scalar::exact(edges[random / 16 % edges.size()]);
  }
  return type.is_int() ? drawn_integer(random / 16, type) : drawn_float(random / 16, place, type);
}

// Lowering keeps nothing of a shared scalar but its size and whether it is a float, and makes a word of a boolean.
Scalar Inputs::in_shared(const Type& whole, uint64_t offset, ValueType type) const {
  if (!setting_.may_move_shared) return at({Space::kShared, 0, anonymous_resource(whole), offset}, type);
  const Place anywhere = {.space = Space::kShared};
  return type.is_bool() ? truth_of(at(anywhere, ValueType::integer(32))) : at(anywhere, type);
}

Scalar Inputs::drawn_integer(uint64_t random, ValueType type) const {
  // Nothing tells an address from another 64-bit integer, so every other attempt takes them all for addresses.
  if (type.bits == 64 && setting_.has_addresses && attempt_ % 2 == 0) return Scalar::exact(random & kAddressMask);
  // The lesser of two draws is more often in range as an index.
  const auto [low, high] = style_->integers;
  const int64_t value = std::min(between(random, low, high), between(random >> 24, low, high));
  return Scalar::exact(static_cast<uint64_t>(value) & bit_mask(type.bits));
}

Scalar Inputs::drawn_float(uint64_t random, const Place& place, ValueType type) const {
  const Style::Floats& floats = style_->floats;
  int numerator = between(random, floats.low, floats.high);
  if (floats.ascend) {
    const uint64_t position = place.offset / (has_explicit_layout(place.space) ? sizeof(float) : kSlotBytes);
    numerator += static_cast<int>(position % 256 + 1) * (floats.high + 1);
  }
  return Scalar::exact(
      arithmetic::float_format(type.bits).encode_nearest(std::ldexp(numerator, -floats.fraction_bits)));
}

bool Inputs::is_given(const Place& place) const {
  return setting_.buffer && (place.space == Space::kBuffer || place.space == Space::kUniform) &&
         place.resource == bound_resource(0, 0) && place.element == 0;
}

Scalar Inputs::given(const Place& place, ValueType type) const {
  if (!setting_.buffer || !holds(place, byte_size(type))) return Scalar::undefined();
  uint64_t bits = 0;
  for (unsigned byte = 0; byte < byte_size(type); ++byte) {
    const uint64_t offset = place.offset + byte;
    bits |= uint64_t{(*setting_.buffer)[offset / 4] >> offset % 4 * 8 & 0xff} << byte * 8;
  }
  return Scalar::exact(bits & bit_mask(type.bits));
}

std::optional<uint64_t> Inputs::given_size(const Place& place) const {
  if (is_given(place)) return setting_.buffer->size_bytes();
  return setting_.given != nullptr && has_explicit_layout(place.space) ? setting_.given->buffer_size(place)
                                                                       : std::nullopt;
}

bool Inputs::holds(const Place& place, unsigned size) const {
  const std::optional<uint64_t> end = given_size(place);
  return !end || place.offset + size <= *end;
}

// A shader that asks for a length tests an index against it, or loops up to it. Neither says much if it is huge.
uint32_t Inputs::drawn_length(const Place& place) const {
  if (!setting_.asks_lengths) return kGenerousLength;
  constexpr std::array<uint32_t, 3> kLeastLengths = {4, 200, kGenerousLength};
  return kLeastLengths[attempt_ % kLeastLengths.size()] + static_cast<uint32_t>(draw(place.hash()) % 8);
}

// It may end in a part of an element, which does not count towards the length.
uint64_t Inputs::buffer_size(const Place& place) const {
  if (const std::optional<uint64_t> size = given_size(place)) return *size;
  if (!setting_.asks_lengths) return kLargestBuffer;
  const Place start = place.at(0);
  uint64_t size = 0;
  for (const auto& [resource, offset, stride] : setting_.tails) {
    if (resource != place.resource) continue;
    size = std::max(size, offset + stride * drawn_length(start) + stride * (draw(~start.hash()) % 4) / 4);
  }
  return size == 0 ? kLargestBuffer : std::min((size + 3) / 4 * 4, kLargestBuffer);
}

uint32_t Inputs::array_length(const Place& place, uint64_t stride) const {
  if (stride == 0 || (place.space != Space::kBuffer && !given_size(place))) return drawn_length(place);
  const uint64_t size = buffer_size(place);
  return static_cast<uint32_t>((size - std::min(size, place.offset)) / stride);
}

std::string Inputs::description() const {
  return fmt::format("seed {}, attempt {} ({}){}", seed_, attempt_, style_->name,
                     setting_.buffer ? ", with the given buffer" : "");
}

}  // namespace shakedown::interpreter
