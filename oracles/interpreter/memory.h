// What a run wrote where others can see it: buffers, images, outputs, emitted vertices, and whether it was discarded.
// It holds only the writes. Any other place reads as it was before the run.

#pragma once

#include <cstdint>
#include <span>

#include "oracles/arithmetic/scalar.h"
#include "oracles/interpreter/inputs.h"
#include "oracles/interpreter/place_table.h"

namespace shakedown::interpreter {

// No two live writes overlap. One that is partly overwritten is first split into bytes.
struct Write {
  Place place;
  ValueType type;  // A scalar's, or void if the write is gone.
  Scalar value;

  bool is_live() const { return !type.is_void(); }
};

class Memory {
 public:
  // `type` is a scalar's. It need not be the type, or the size, that was stored.
  Scalar load(const Inputs& inputs, const Place& place, ValueType type) const;
  void store(const Place& place, ValueType type, const Scalar& value);

  // The live write that starts at `place`, or null.
  const Write* find(const Place& place) const;

  // In the order in which their places were first written. Some are not live.
  std::span<const Write> writes() const { return table_.cells(); }
  std::span<Write> writes() { return table_.cells(); }

  void clear();

 private:
  bool is_regular(const Place& place, unsigned size) const;
  const Write* covering(const Place& byte) const;
  Scalar load_bytes(const Inputs& inputs, const Place& place, ValueType type) const;
  void make_room(const Place& place, unsigned size);

  PlaceTable<Write> table_;

  // While all writes to buffers and images have one size and are aligned to it, as is usual, no access of that kind can
  // overlap another in part.
  unsigned sizes_ = 0;  // Or-ed together.
  bool has_misaligned_ = false;
};

// Whether there is something to compare.
inline bool is_known(const Scalar& scalar) { return scalar.is_exact() || scalar.state == Scalar::State::kInterval; }

// For an operation that needs the very bits, and is given a scalar that is not exact.
inline Scalar without_bits(const Scalar& scalar) { return scalar.is_undefined() ? scalar : Scalar::unknown(); }

// What a word means as a boolean.
inline Scalar truth_of(const Scalar& word) {
  return word.is_exact() ? Scalar::exact(word.bits != 0 ? 1 : 0) : without_bits(word);
}

// The type of a write of a boolean to a block. Any word that is not 0 may take the place of a true one.
inline constexpr ValueType kBooleanWord = ValueType::of(BaseType::kBool, 32);

// An emission as it is stored. Where there was none, there is 0.
constexpr uint64_t emission_code(bool ends_primitive, uint64_t stream) {
  return 1 + stream * 2 + (ends_primitive ? 1 : 0);
}

}  // namespace shakedown::interpreter
