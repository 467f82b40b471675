// What the library records about each allocation, and how any address leads back to it.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/alloc/slabs.h"

namespace shakedown::ralloc {

struct Stack;
struct RootEntry;

enum class State : uint8_t { kUnused, kLive, kFrozen, kFreed };
enum class Kind : uint8_t { kBlock, kArray, kString, kGcChild, kLinearContext, kLinearChild, kLinearBuffer };

// What blocks and the children of linear contexts have in common.
struct Cell {
  const Stack* made = nullptr;  // Null with checks off.
  uint32_t size = 0;
  uint32_t stride = 0;  // The size of an array's elements, or of a linear context's buffers. Otherwise 0.
  uint32_t mark = 0;    // Left by the latest check that came here.
  Kind kind = Kind::kBlock;
};

// It stands just before the block's bytes, and outlives them: a freed block still says what it was.
struct alignas(16) Block : Cell {
  State state;
  bool is_checked;  // It has been the root of a check.
  bool generation;  // A gc context flips its own to start a sweep, and its live children follow.
  Block* owner;     // A Snapshot watches the words up to here.
  Block* first_child;
  Block* next;
  union {
    Block* previous;
    RootEntry* root_entry;  // If it has no owner.
  };
  union {
    void (*destructor)(void*);
    const Stack* freed;
  };

  std::byte* bytes() const { return reinterpret_cast<std::byte*>(const_cast<Block*>(this) + 1); }
  bool is_alive() const { return state == State::kLive || state == State::kFrozen; }
};

inline Block& block_of(const void* bytes) { return *(static_cast<Block*>(const_cast<void*>(bytes)) - 1); }

// One child in a linear buffer.
struct Piece : Cell {
  uint32_t offset;
};

// The start of a linear buffer. Children grow up from here. With checks on, their Pieces grow down from its end.
struct alignas(16) LinearBuffer {
  uint32_t used;
  uint32_t limit;

  static LinearBuffer& of(const Block& block) { return *reinterpret_cast<LinearBuffer*>(block.bytes()); }

  // The newest is first.
  static std::span<Piece> pieces_of(const Block& block) {
    const uint32_t start = of(block).limit;
    return {reinterpret_cast<Piece*>(block.bytes() + start), (block.size - start) / sizeof(Piece)};
  }
};

// What one call gave to the program: a block, or a piece of one.
struct Object {
  Block* block = nullptr;
  Cell* cell = nullptr;

  Object() = default;
  explicit Object(Block& whole) : block(&whole), cell(&whole) {}
  Object(Block& buffer, Piece& piece) : block(&buffer), cell(&piece) {}

  explicit operator bool() const { return block != nullptr; }
  bool is_piece() const { return cell != block; }
  std::byte* bytes() const { return block->bytes() + (is_piece() ? static_cast<Piece*>(cell)->offset : 0); }
};

template <class Visit>
void for_each_object(Block& block, Visit visit) {
  if (block.kind != Kind::kLinearBuffer) return visit(Object(block));
  for (Piece& piece : LinearBuffer::pieces_of(block)) visit(Object(block, piece));
}

// The block after `block` in a walk of all that `top` owns, which passes over what `block` owns. Null at the end.
inline Block* next_beside(const Block& block, const Block& top) {
  for (const Block* at = &block; at != &top; at = at->owner) {
    if (at->next != nullptr) return at->next;
  }
  return nullptr;
}

// The same with no passing over, so owners come first.
inline Block* next_owned(const Block& block, const Block& top) {
  return block.first_child != nullptr ? block.first_child : next_beside(block, top);
}

inline Block& top_of(Block& block) {
  Block* top = &block;
  for (Block* above = block.owner; above != nullptr; above = above->owner) top = above;
  return *top;
}

void on_new_slab(const alloc::Slab& slab);

using Slabs = alloc::Slabs<Block, on_new_slab>;
extern constinit Slabs slabs;

// Every slab lies between these.
extern constinit std::atomic<uintptr_t> start_of_slabs;
extern constinit std::atomic<uintptr_t> end_of_slabs;

// The block, alive or freed, that `address` points into. Null for any other address, valid or not.
inline Block* block_at(const void* address) {
  Block* block = slabs.slot_at(address);
  if (block == nullptr || block->state == State::kUnused) return nullptr;
  const auto inside = static_cast<size_t>(static_cast<const std::byte*>(address) - block->bytes());
  return inside < block->size || inside == 0 ? block : nullptr;
}

Object piece_at(Block& buffer, const void* address);

// The same for an object. Pieces are recorded only with checks on.
inline Object object_at(const void* address) {
  Block* block = block_at(address);
  if (block == nullptr) return {};
  return block->kind == Kind::kLinearBuffer ? piece_at(*block, address) : Object(*block);
}

// The program may have poisoned parts of its own memory, and other threads may be writing theirs as it exits.
[[clang::no_sanitize("address", "thread")]] inline const void* word_at(const std::byte* place) {
  using Word [[gnu::may_alias]] = const void*;
  return *reinterpret_cast<const Word*>(place);
}

// As in "array": all that is known of a type.
const char* noun_of(const Cell& cell);

}  // namespace shakedown::ralloc
