// A copy of the memory that a walk has read, to tell later whether the walk would come out the same.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ralloc/block.h"

namespace shakedown::ralloc {

class Snapshot {
 public:
  void clear();

  // A header, and the first `size` bytes after it.
  void add(const Block& block, size_t size = 0) { add(block, block.bytes(), size); }

  // The header of a block or a piece, and `size` bytes elsewhere.
  void add(const Cell& header, const std::byte* bytes, size_t size) {
    const auto pairs = static_cast<uint32_t>((size / sizeof(uintptr_t) + 1) / 2);
    stretches_.emplace_back(reinterpret_cast<const Pair*>(&header), reinterpret_cast<const Pair*>(bytes), pairs);
    total_pairs_ += 2 + pairs;
  }

  // Copies all that was added.
  void take();

  // Whether every header has its owner, size and state, and every pointer its value. Other data may have changed.
  bool still_holds();

 private:
  // Memory is compared two words at a time. A block's slot and a piece's buffer both have room for the odd one.
  using Pair [[gnu::may_alias, gnu::aligned(alignof(uintptr_t)), gnu::vector_size(16)]] = uintptr_t;

  struct Stretch {
    const Pair* header;  // Two pairs are all of a Piece, and a Block up to its owner.
    const Pair* body;
    uint32_t pairs;
  };
  static_assert(sizeof(Piece) == 2 * sizeof(Pair));

  static bool absorb_changes(const Stretch& stretch, Pair* copy);

  std::vector<Stretch> stretches_;
  std::vector<uintptr_t> words_;
  size_t total_pairs_ = 0;
};

}  // namespace shakedown::ralloc
