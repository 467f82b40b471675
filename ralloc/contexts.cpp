// The functions of ralloc that make, resize, move and free blocks.

#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "ralloc/include/shakedown/ralloc.h"
#include "ralloc/shared.h"
#include "ralloc/symbols.h"
#include "ralloc/tree.h"

using namespace shakedown::ralloc;

namespace {

void* reallocate(const Call& call, const void* owner, void* block, Request request) {
  return block == nullptr ? allocate(call, call.block_or_null(owner), request)
                          : resize(call, call.block(block), request);
}

void* reallocate_zeroed(const Call& call, const void* owner, void* block, size_t old_size, Request request) {
  auto* bytes = static_cast<std::byte*>(reallocate(call, owner, block, request));
  if (block == nullptr) old_size = 0;
  if (bytes != nullptr && request.size > old_size) std::memset(bytes + old_size, 0, request.size - old_size);
  return bytes;
}

size_t total_size(const Block& top) {
  size_t total = 0;
  for (const Block* block = &top; block != nullptr; block = next_owned(*block, top)) total += block->size;
  return total;
}

constinit void* autofree_context = nullptr;

}  // namespace

void* ralloc_context(const void* owner) {
  const Call call;
  return allocate(call, call.block_or_null(owner), {0});
}

void* ralloc_size(const void* owner, size_t size) {
  const Call call;
  return allocate(call, call.block_or_null(owner), {size});
}

void* rzalloc_size(const void* owner, size_t size) {
  const Call call;
  return zeroed(allocate(call, call.block_or_null(owner), {size}), size);
}

void* ralloc_array_size(const void* owner, size_t size, unsigned count) {
  const Call call;
  return allocate(call, call.block_or_null(owner), array_of(size, count));
}

void* rzalloc_array_size(const void* owner, size_t size, unsigned count) {
  const Call call;
  return zeroed(allocate(call, call.block_or_null(owner), array_of(size, count)), size * count);
}

void* ralloc_memdup(const void* owner, const void* bytes, size_t size) {
  const Call call;
  void* copy = allocate(call, call.block_or_null(owner), {size});
  return copy == nullptr || size == 0 ? copy : std::memcpy(copy, bytes, size);
}

void* ralloc_autofree_context() {
  const Call call;
  const Lock lock;
  if (autofree_context == nullptr) {
    autofree_context = allocate(call, nullptr, {0});
    std::atexit([] { ralloc_free(std::exchange(autofree_context, nullptr)); });
  }
  return autofree_context;
}

void* reralloc_size(const void* owner, void* block, size_t size) { return reallocate(Call(), owner, block, {size}); }

void* rerzalloc_size(const void* owner, void* block, size_t old_size, size_t size) {
  return reallocate_zeroed(Call(), owner, block, old_size, {size});
}

void* reralloc_array_size(const void* owner, void* block, size_t size, unsigned count) {
  return reallocate(Call(), owner, block, array_of(size, count));
}

void* rerzalloc_array_size(const void* owner, void* block, size_t size, unsigned old_count, unsigned count) {
  return reallocate_zeroed(Call(), owner, block, array_of(size, old_count).size, array_of(size, count));
}

void ralloc_free(void* block) {
  const Call call;
  if (block != nullptr) free_tree(call, call.block(block));
}

void ralloc_set_destructor(const void* block, void (*destructor)(void*)) {
  Call().block(block).destructor = destructor;
}

void ralloc_steal(const void* owner, void* block) {
  const Call call;
  if (block != nullptr) move_tree(call, call.block(block), call.block_or_null(owner));
}

// The children keep their order, and so that of their destructors.
void ralloc_adopt(const void* owner, void* old_owner) {
  const Call call;
  if (old_owner == nullptr || old_owner == owner) return;
  const Block& from = call.block(old_owner);
  Block* to = call.block_or_null(owner);
  for (Block* last = nullptr; from.first_child != nullptr;) {
    Block& child = *from.first_child;
    move_tree(call, child, to);
    if (last != nullptr && to != nullptr) place_after(*last, child);
    last = &child;
  }
}

void* ralloc_parent(const void* block) {
  const Block* owner = block == nullptr ? nullptr : Call().block(block).owner;
  return owner == nullptr ? nullptr : owner->bytes();
}

size_t ralloc_total_size(const void* block) { return block == nullptr ? 0 : total_size(Call().block(block)); }

void ralloc_print_info(FILE* file, const void* block, unsigned flags) {
  if (block == nullptr) return;
  const Block& top = Call().block(block);
  const Lock lock;
  std::vector<const Block*> owners;
  size_t count = 0;
  for (const Block* at = &top; at != nullptr; at = next_owned(*at, top), ++count) {
    if ((flags & RALLOC_PRINT_INFO_SUMMARY_ONLY) != 0) continue;
    while (!owners.empty() && owners.back() != at->owner) owners.pop_back();
    const std::string site = at->made == nullptr ? "" : ", from " + site_of(*at->made).function;
    std::fprintf(file, "%*s%p %s of %u bytes%s\n", static_cast<int>(2 * owners.size()), "",
                 static_cast<void*>(at->bytes()), noun_of(*at), at->size, site.c_str());
    owners.push_back(at);
  }
  std::fprintf(file, "%zu bytes in %zu %s\n", total_size(top), count, count == 1 ? "block" : "blocks");
}
