// The tree of owners. With checks off these are ralloc's few pointer moves; with them on, each also tells the checks.

#pragma once

#include <cstddef>

#include "ralloc/call.h"

namespace shakedown::ralloc {

struct Request {
  size_t size;
  Kind kind = Kind::kBlock;
  uint32_t stride = 0;
};

// A size that overflows becomes one that cannot be allocated.
inline Request array_of(size_t element_size, unsigned count, Kind kind = Kind::kArray) {
  size_t size = 0;
  if (__builtin_mul_overflow(element_size, count, &size)) size = SIZE_MAX;
  return {size, kind, element_size % sizeof(void*) == 0 ? static_cast<uint32_t>(element_size) : 0};
}

// These return the bytes, or null.
void* allocate(const Call& call, Block* owner, Request request);
void* resize(const Call& call, Block& block, Request request);

void* zeroed(void* bytes, size_t size);

void free_tree(const Call& call, Block& top);
void move_tree(const Call& call, Block& top, Block* owner);

// Makes `block`, which is in no tree, the first child of `owner`.
void link(const Call& call, Block& block, Block* owner);

// Makes `block` the child that follows `sibling`, which has the same owner.
void place_after(Block& sibling, Block& block);

}  // namespace shakedown::ralloc
