#include "core/alloc/slabs.h"

#include <sys/mman.h>

namespace shakedown::alloc {
namespace {

std::byte* map_zeroed(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
}

}  // namespace

Slab PageMap::add_slab(size_t slot_size) {
  const size_t size = (slot_size + kPageSize - 1) / kPageSize * kPageSize;
  std::byte* memory = map_zeroed(size + kPageSize);
  if (memory == nullptr) return {};
  const Slab slab = {memory + (-reinterpret_cast<uintptr_t>(memory) % kPageSize), slot_size, size / slot_size};

  const auto reciprocal = static_cast<uint32_t>(slab.slots == 1 ? 0 : (uint64_t{1} << 32) / slot_size + 1);
  for (size_t offset = 0; offset < size; offset += kPageSize) {
    const uintptr_t page = reinterpret_cast<uintptr_t>(slab.bytes + offset) >> kPageBits;
    std::atomic<Leaf*>& leaf = leaves_[page >> kLeafBits];
    if (leaf == nullptr) leaf = reinterpret_cast<Leaf*>(map_zeroed(sizeof(Leaf)));
    if (leaf == nullptr) return {};
    (*leaf.load())[page % (size_t{1} << kLeafBits)] = {slab.bytes, static_cast<uint32_t>(slot_size), reciprocal};
  }
  return slab;
}

std::vector<Slab> PageMap::slabs() const {
  std::vector<Slab> all;
  for (const Leaf* leaf : leaves_) {
    if (leaf == nullptr) continue;
    for (const Page& page : *leaf) {
      if (page.slab == nullptr || (!all.empty() && all.back().bytes == page.slab)) continue;
      all.push_back({page.slab, page.slot_size, page.reciprocal == 0 ? 1 : kPageSize / page.slot_size});
    }
  }
  return all;
}

}  // namespace shakedown::alloc
