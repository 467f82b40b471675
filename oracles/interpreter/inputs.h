// All that an invocation can read from outside, as a pure function of a seed, a place and a type. Nothing is stored, so
// a large buffer costs nothing, and the order of reads does not matter.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oracles/arithmetic/scalar.h"
#include "oracles/interpreter/place.h"
#include "oracles/interpreter/setting.h"

namespace shakedown::interpreter {

struct Style;

class Inputs {
 public:
  static constexpr uint32_t kSubgroupSize = 32;

  // Each attempt has its own values, and a style: small numbers, zeros, mixed signs, edge values and so on.
  Inputs(Setting setting, uint64_t seed, unsigned attempt);

  // What is at `place` until the shader writes there. `type` is a scalar's.
  Scalar at(const Place& place, ValueType type) const;

  // What another invocation has left at `offset` in a shared variable of type `whole`.
  Scalar in_shared(const Type& whole, uint64_t offset, ValueType type) const;

  // Whether `size` bytes at `place` exist. Only a given buffer has an end.
  bool holds(const Place& place, unsigned size) const;

  // The bytes that are bound to the storage buffer that `place` is in. Every run-time length follows from them.
  uint64_t buffer_size(const Place& place) const;

  // Of a run-time array that starts at `place`.
  uint32_t array_length(const Place& place, uint64_t stride) const;

  // The one active invocation of the subgroup.
  uint32_t lane() const { return local_index() % kSubgroupSize; }

  // Random bits that depend only on these inputs and `key`.
  uint64_t draw(uint64_t key) const { return hash_combine(hash_combine(key_, key), 0); }

  // As in "seed 7, attempt 2 (mixed signs)".
  std::string description() const;

  struct Read {
    Place place;
    ValueType type;
  };

  // The same inputs, which add to `reads` each time that at() is asked.
  Inputs noting(std::vector<Read>& reads) const {
    Inputs copy = *this;
    copy.reads_ = &reads;
    return copy;
  }

 private:
  bool is_given(const Place& place) const;
  std::optional<uint64_t> given_size(const Place& place) const;
  uint32_t drawn_length(const Place& place) const;
  Scalar given(const Place& place, ValueType type) const;
  Scalar drawn_integer(uint64_t random, ValueType type) const;
  Scalar drawn_float(uint64_t random, const Place& place, ValueType type) const;

  // In built_ins.cpp.
  std::optional<double> float_built_in(spv::BuiltIn built_in, unsigned component) const;
  uint64_t integer_built_in(spv::BuiltIn built_in, unsigned component) const;
  uint32_t pick(spv::BuiltIn built_in, unsigned component, uint32_t count) const;
  uint32_t local_id(unsigned axis) const;
  uint32_t local_index() const;

  Setting setting_;
  uint64_t seed_;
  unsigned attempt_;
  uint64_t key_;
  const Style* style_;
  bool is_first_invocation_;
  std::vector<Read>* reads_ = nullptr;
};

}  // namespace shakedown::interpreter
