// What the allocator records about each block. For the allocator itself and for the tools that inspect it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/alloc/allocator.h"

namespace shakedown::alloc {

using detail::allocate;
using detail::Field;
using detail::free_block;
using detail::Hold;
using detail::Layout;
using detail::move_block;
using detail::set_layout;

enum class State : uint8_t { kLive, kFrozen, kFreed };

// It stands just before the block's bytes, and outlives them: a freed block still says what it was.
struct alignas(16) Header {
  static constexpr unsigned kLanes = 16;

  Header* owner;
  Header* first_child;
  Header* next;
  Header* previous;
  const Layout* layout;
  Site made;
  Site moved;  // The latest move; its line is 0 if there was none.
  union {
    size_t children;  // While it is alive.
    Site freed;
  };
  uint64_t serial : 56;  // Names its thread, and counts allocations there. In a frozen block, its place in the tree.
  State state : 4;
  uint8_t lane : 4;  // See heap.cpp.
  uint32_t size;
  mutable uint32_t mark;  // Scratch space for a BlockSet. In a frozen block, the number of its tree.

  std::byte* bytes() const { return reinterpret_cast<std::byte*>(const_cast<Header*>(this) + 1); }
  bool is_alive() const { return state == State::kLive || state == State::kFrozen; }

  void* pointer_at(size_t offset) const {
    void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), bytes() + offset, sizeof(pointer));
    return pointer;
  }
  void set_pointer_at(size_t offset, const void* pointer) const {
    std::memcpy(bytes() + offset, static_cast<const void*>(&pointer), sizeof(pointer));
  }
};

// `block` must be the start of a block. For any other address, see find_block().
inline Header& header_of(const void* block) { return *(static_cast<Header*>(const_cast<void*>(block)) - 1); }

// The block after `block` in a walk of all that `root` owns, owners first; null at the end.
inline Header* next_owned(const Header& block, const Header& root) {
  if (block.first_child != nullptr) return block.first_child;
  for (const Header* at = &block; at != &root; at = at->owner) {
    if (at->next != nullptr) return at->next;
  }
  return nullptr;
}

}  // namespace shakedown::alloc
