// Slots for blocks, and the quarantine that holds freed ones back from reuse while checks are on.

#pragma once

#include <cstddef>
#include <vector>

#include "ralloc/block.h"
#include "ralloc/sanitizers.h"

namespace shakedown::ralloc {

inline constexpr size_t kRedZone = 16;
inline constexpr size_t kLargestSize = alloc::kLargestBlock - kRedZone;

inline unsigned class_for(size_t size) { return alloc::size_class_of(size + (has_address_sanitizer() ? kRedZone : 0)); }

// Sets a block's size, within its slot.
inline void fit(Block& block, size_t size) {
  block.size = static_cast<uint32_t>(size);
  poison(block.bytes(), alloc::capacity_of(class_for(size)));
  unpoison(block.bytes(), size);
}

// Whether an address in it has a low half within a million of 0. A 32-bit field with such a value, beside padding that
// still has the high half of some old pointer, would seem to point there. So these few slots are never used.
inline bool looks_like_small_number(const Block& block, size_t size) {
  constexpr uint32_t kSmall = 1U << 20;
  const auto end = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(block.bytes()) + size + kSmall);
  return end < size + 2 * kSmall;
}

// Freed blocks, in two generations. Each is held until the one after it is full.
class Quarantine {
 public:
  void add(Block& block) {
    young_.push_back(&block);
    young_bytes_ += sizeof(Block) + block.size;
  }

  void add_all(const Quarantine& other);
  size_t young_bytes() const { return young_bytes_; }
  void release_old(Slabs::Cache& cache);

 private:
  std::vector<Block*> young_;
  std::vector<Block*> old_;
  size_t young_bytes_ = 0;
};

// The part of the heap that is one thread's own.
class Heap {
 public:
  Heap();
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  // A live block with a clear header and stale bytes. Null if it is too large.
  Block* take(size_t size) {
    if (size > kLargestSize) return nullptr;
    Block* block = nullptr;
    do {
      block = slabs.take(cache_, class_for(size));
      if (block == nullptr) return nullptr;
    } while (looks_like_small_number(*block, size));
    // A slot that has been through the quarantine is no longer in the processor's cache.
    const auto* next = reinterpret_cast<const char*>(block->next);
    if (next != nullptr) {
      for (const size_t line : {0, 64, 128}) __builtin_prefetch(next + line, 1);
    }
    *block = {};
    block->state = State::kLive;
    fit(*block, size);
    return block;
  }

  void reuse(Block& block) {
    abandon_bytes(block);
    slabs.give_back(cache_, block, class_for(block.size));
  }

  void hold(Block& block) {
    abandon_bytes(block);
    quarantine_.add(block);
    if (quarantine_.young_bytes() > most_between_checks_) relieve();
  }

  // A check has just had its chance to see the pointers to all that is held.
  void after_check();

 private:
  static void abandon_bytes(Block& block) {
    if (has_address_sanitizer() || block.size >= kHugeSize) abandon_slowly(block);
  }
  static void abandon_slowly(Block& block);
  void relieve();

  static constexpr size_t kHugeSize = size_t{4} << 20;

  Slabs::Cache cache_;
  Quarantine quarantine_;
  size_t most_between_checks_ = 0;
};

// Keeps the freed blocks in `now` from reuse, and lets go of those in `before`. If a pointer that is known to dangle
// came to point at a new block, it would look like an escape, or would bring that block back from the garbage.
void replace_pins(const std::vector<const Block*>& before, const std::vector<const Block*>& now);

}  // namespace shakedown::ralloc
