// The memory under the allocator. Blocks are laid end to end in chunks, each tree in chunks of its own as far as may
// be, so that a pass, or a comparison with a copy, reads memory in order. A chunk is a slot of the slabs. It is reused
// as a whole, once all of its blocks have been freed and it has been through a quarantine.

#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <span>

#include "core/alloc/header.h"
#include "core/alloc/slabs.h"

namespace shakedown::alloc {

struct alignas(kGranule) Chunk {
  static constexpr size_t kGranules = 256;  // A large block has a longer chunk to itself.

  Chunk* next;
  Chunk* previous;
  std::atomic<size_t> used;       // Bytes, from the start.
  std::atomic<ptrdiff_t> claims;  // Its live blocks, and a great many more while a thread may add to it.
  size_t freed_before;            // How many bytes its thread had freed, when it went into quarantine.
  unsigned size_class;

  // For each granule, the one at which its block's header is. They are written a granule of them at a time.
  std::array<uint8_t, kGranules + kGranule> headers;

  std::byte* bytes() const { return reinterpret_cast<std::byte*>(const_cast<Chunk*>(this) + 1); }
  std::span<const std::byte> used_bytes() const { return {bytes(), used.load(std::memory_order_relaxed)}; }
};

void poison_chunks(const Slab& slab);
inline constinit Slabs<Chunk, poison_chunks> slabs;

inline Chunk& chunk_of(const Header& block) { return *slabs.slot_at(&block); }

// The block, alive or freed, that `address` points into. Null for any other address, valid or not.
inline Header* find_block(const void* address) {
  const Chunk* chunk = slabs.slot_at(address);
  if (chunk == nullptr) return nullptr;
  const auto offset = static_cast<size_t>(static_cast<const std::byte*>(address) - chunk->bytes());
  if (offset >= chunk->used.load(std::memory_order_relaxed)) return nullptr;
  auto* block =
      reinterpret_cast<Header*>(chunk->bytes() + kGranule * chunk->headers[offset / kGranule % Chunk::kGranules]);
  const auto inside = static_cast<size_t>(static_cast<const std::byte*>(address) - block->bytes());
  return inside < block->size || inside == 0 ? block : nullptr;
}

// A zeroed header and `size` zeroed bytes, near the other blocks of `owner`, which is null for a root.
Header& take_memory(size_t size, const Header* owner);

// Poisons the bytes of freed blocks, and sends each chunk into quarantine with its last.
class Retirement {
 public:
  Retirement() = default;
  ~Retirement() { flush(); }
  Retirement(const Retirement&) = delete;
  Retirement& operator=(const Retirement&) = delete;

  void add(const Header& block);

 private:
  void flush();

  // Blocks often come in runs from one chunk, and its count is shared between threads.
  Chunk* chunk_ = nullptr;
  ptrdiff_t blocks_ = 0;
};

// This thread adds no more to the chunks that it has begun.
void close_chunks();

// While one lives, no block freed on this thread is reused, so a pointer to one is sure to be seen as dangling. That
// leaves out a block whose chunk is shared with a tree that has gone to another thread, and is freed there.
class HoldFreedBlocks {
 public:
  HoldFreedBlocks();
  ~HoldFreedBlocks();
  HoldFreedBlocks(const HoldFreedBlocks&) = delete;
  HoldFreedBlocks& operator=(const HoldFreedBlocks&) = delete;
};

// At least this many bytes are freed on a thread between a block's end and the reuse of its memory.
inline constexpr size_t kQuarantineBytes = size_t{1} << 20;

// What a freed block is filled with. Eight of them are not an address, so following a stale pointer traps.
inline constexpr std::byte kPoison{0xdb};

}  // namespace shakedown::alloc
