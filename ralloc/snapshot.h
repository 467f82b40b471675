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
  void add(const Block& block, size_t size = 0) { add(&block, sizeof(Block) + size, kHeaderWords); }

  void add(const Piece& piece, const std::byte* bytes, size_t size) {
    add(&piece, sizeof(Piece), kHeaderWords);
    add(bytes, size, 0);
  }

  // Copies all that was added.
  void take();

  // Whether every header has its owner, size and state, and every pointer its value. Other data may have changed.
  bool still_holds();

 private:
  using Word [[gnu::may_alias]] = const void*;

  static constexpr uint32_t kHeaderWords = sizeof(Block) / sizeof(Word);

  struct Stretch {
    const Word* start;
    uint32_t words;
    uint32_t header_words;
  };

  void add(const void* start, size_t bytes, uint32_t header_words) {
    stretches_.emplace_back(static_cast<const Word*>(start), static_cast<uint32_t>(bytes / sizeof(Word)), header_words);
    total_words_ += bytes / sizeof(Word);
  }

  static bool absorb_changes(const Stretch& stretch, Word* copy);

  std::vector<Stretch> stretches_;
  std::vector<const void*> words_;
  size_t total_words_ = 0;
};

}  // namespace shakedown::ralloc
