// Random choices that are the same on every machine, which those of <random>'s distributions are not.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "core/support/assert.h"
#include "core/support/hash.h"

namespace shakedown::fuzz {

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(hash_combine(0, seed)) {}

  uint64_t bits() { return hash_combine(seed_, ++draws_); }

  uint32_t below(size_t limit) {
    SHAKEDOWN_ASSERT(limit != 0);
    return static_cast<uint32_t>(bits() % limit);
  }

  // Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Items>
  auto& pick(Items&& items) {
    return std::begin(items)[below(std::size(items))];
  }

  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return pick(items);
  }

  // Unlike std::shuffle, it draws the same order with every library.
  template <class Items>
  void shuffle(Items& items) {
    for (size_t end = items.size(); end > 1; --end) std::swap(items[end - 1], items[below(end)]);
  }

 private:
  uint64_t seed_;
  uint64_t draws_ = 0;
};

}  // namespace shakedown::fuzz
