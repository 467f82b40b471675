#include "core/alloc/slabs.h"

#include <sys/mman.h>

namespace shakedown::alloc {
namespace {

std::byte* map_zeroed(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
}

std::byte* map_aligned(size_t size, size_t alignment) {
  std::byte* memory = map_zeroed(size + alignment);
  if (memory == nullptr) return nullptr;
  const size_t before = alignment - reinterpret_cast<uintptr_t>(memory) % alignment;
  munmap(memory, before);
  if (before < alignment) munmap(memory + before + size, alignment - before);
  return memory + before;
}

}  // namespace

// A walk over a large shader would miss the TLB at most of its blocks, so a large heap asks for huge pages.
std::byte* PageMap::take_page() {
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kPagesOfSmallHeap = 2 * kHugePage / kPageSize;
  if (pages_taken_ % (kHugePage / kPageSize) == 0) {
    next_page_ = map_aligned(kHugePage, kHugePage);
    if (next_page_ == nullptr) return nullptr;
    if (pages_taken_ >= kPagesOfSmallHeap) madvise(next_page_, kHugePage, MADV_HUGEPAGE);
  }
  ++pages_taken_;
  return std::exchange(next_page_, next_page_ + kPageSize);
}

Slab PageMap::add_slab(size_t slot_size) {
  const size_t size = (slot_size + kPageSize - 1) / kPageSize * kPageSize;
  std::byte* memory = size == kPageSize ? take_page() : map_aligned(size, kPageSize);
  if (memory == nullptr) return {};
  const Slab slab = {memory, slot_size, size / slot_size};
  if (const auto start = reinterpret_cast<uintptr_t>(memory); lowest_ == 0 || start < lowest_) lowest_ = start;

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
