// Contexts that are swept. Each child is a block of its own, so that a pointer to a swept one is seen to dangle.

#include <utility>

#include "ralloc/include/shakedown/ralloc.h"
#include "ralloc/tree.h"

using namespace shakedown::ralloc;

namespace {

void* allocate_gc_child(const Call& call, void* context, size_t size, size_t alignment) {
  if (alignment > alignof(Block)) call.misuse("an alignment over 16");
  Block& owner = call.block(context);
  void* child = allocate(call, &owner, {size, Kind::kGcChild});
  if (child != nullptr) block_of(child).generation = owner.generation;
  return child;
}

}  // namespace

gc_ctx* gc_context(const void* owner) {
  const Call call;
  return static_cast<gc_ctx*>(allocate(call, call.block_or_null(owner), {0}));
}

void* gc_alloc_size(void* context, size_t size, size_t alignment) {
  return allocate_gc_child(Call(), context, size, alignment);
}

void* gc_zalloc_size(void* context, size_t size, size_t alignment) {
  return zeroed(allocate_gc_child(Call(), context, size, alignment), size);
}

void gc_free(void* child) {
  const Call call;
  if (child != nullptr) free_tree(call, call.block(child));
}

gc_ctx* gc_get_context(void* child) { return reinterpret_cast<gc_ctx*>(Call().block(child).owner->bytes()); }

void gc_sweep_start(void* context) {
  Block& owner = Call().block(context);
  owner.generation = !owner.generation;
}

void gc_mark_live(void* context, const void* child) {
  const Call call;
  if (child == nullptr) return;
  Block& block = call.block(child);
  if (block.owner == &call.block(context)) block.generation = block.owner->generation;
}

void gc_sweep_end(void* context) {
  const Call call;
  const Block& owner = call.block(context);
  for (Block* next = owner.first_child; next != nullptr;) {
    Block& child = *std::exchange(next, next->next);
    if (child.kind == Kind::kGcChild && child.generation != owner.generation) free_tree(call, child);
  }
}
