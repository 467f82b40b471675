// The memory under the allocator: slabs of equal slots, a constant-time map from any address to its block, and a
// quarantine that holds freed blocks back from reuse.

#pragma once

#include <cstddef>

#include "core/alloc/header.h"

namespace shakedown::alloc {

// A header followed by `size` zeroed bytes.
Header& take_slot(size_t size);

// Poisons the block's bytes and queues its slot for reuse.
void retire_slot(Header& block);

// The block, alive or freed, that `address` points into. Null for any other address, valid or not.
Header* find_block(const void* address);

// While one lives, no block freed on this thread is reused, so a pointer to one is sure to be seen as dangling.
class HoldFreedBlocks {
 public:
  HoldFreedBlocks();
  ~HoldFreedBlocks();
  HoldFreedBlocks(const HoldFreedBlocks&) = delete;
  HoldFreedBlocks& operator=(const HoldFreedBlocks&) = delete;
};

// At least this many bytes are freed on a thread between a block's end and the reuse of its slot.
inline constexpr size_t kQuarantineBytes = size_t{1} << 20;

// What a freed block is filled with. Eight of them are not an address, so following a stale pointer traps.
inline constexpr std::byte kPoison{0xdb};

}  // namespace shakedown::alloc
