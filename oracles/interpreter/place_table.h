// A hash table of cells by their places. It keeps its storage when cleared, and its cells in the order of their making.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

// A Cell has a member `place`.
template <class Cell>
class PlaceTable {
 public:
  const Cell* find(const Place& place) const {
    const uint32_t number = cells_.empty() ? 0 : buckets_[bucket_of(place)];
    return number == 0 ? nullptr : &cells_[number - 1];
  }

  // Makes the cell if there is none, which may move the others.
  Cell& operator[](const Place& place) {
    if (cells_.size() * 2 >= buckets_.size()) grow();
    uint32_t& number = buckets_[bucket_of(place)];
    if (number == 0) {
      cells_.emplace_back().place = place;
      number = static_cast<uint32_t>(cells_.size());
    }
    return cells_[number - 1];
  }

  std::span<Cell> cells() { return cells_; }
  std::span<const Cell> cells() const { return cells_; }

  void clear() {
    cells_.clear();
    buckets_.clear();
  }

 private:
  static constexpr size_t kFewestBuckets = 128;

  // Where the place is, or else where it would go.
  size_t bucket_of(const Place& place) const {
    const size_t mask = buckets_.size() - 1;
    // Neighbours get neighbouring buckets, a few at a time, so that going through an array stays in the cache.
    size_t bucket = (place.at(place.offset / 64).hash() + place.offset / 4 % 16) & mask;
    while (buckets_[bucket] != 0 && cells_[buckets_[bucket] - 1].place != place) bucket = (bucket + 1) & mask;
    return bucket;
  }

  void grow() {
    buckets_.assign(std::max(kFewestBuckets, buckets_.size() * 4), 0);
    uint32_t number = 0;
    for (const Cell& cell : cells_) buckets_[bucket_of(cell.place)] = ++number;
  }

  std::vector<Cell> cells_;
  std::vector<uint32_t> buckets_;  // A cell's index plus one, or 0.
};

}  // namespace shakedown::interpreter
