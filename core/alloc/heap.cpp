#include "core/alloc/heap.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <utility>

#include "core/support/assert.h"

namespace shakedown::alloc {
namespace {

constexpr unsigned kPageBits = 16;
constexpr size_t kPageSize = size_t{1} << kPageBits;
constexpr unsigned kAddressBits = 48;
constexpr unsigned kLeafBits = 16;

// Sizes go up in steps of 16 bytes to kLargestFineSize, and by doubling from there.
constexpr size_t kGranule = 16;
constexpr size_t kLargestFineSize = 256;
constexpr unsigned kFineClasses = kLargestFineSize / kGranule;
constexpr unsigned kSizeClasses = kFineClasses + 24;
constexpr size_t kLargestBlock = size_t{1} << 31;
constexpr size_t kRedZone = __has_feature(address_sanitizer) ? 16 : 0;

unsigned size_class(size_t size) {
  size = std::max<size_t>(size + kRedZone, 1);
  if (size <= kLargestFineSize) return (size - 1) / kGranule;
  return kFineClasses + std::bit_width((size - 1) / kLargestFineSize) - 1;
}

size_t capacity(unsigned size_class) {
  if (size_class < kFineClasses) return (size_class + 1) * kGranule;
  return kLargestFineSize << (size_class - kFineClasses + 1);
}

// A slab is one page of equal slots, or several pages that hold one large slot.
struct Page {
  std::byte* slab;
  uint32_t slot_size;
  uint32_t reciprocal;  // Multiplying by it divides by slot_size. It is 0 in a slab with one slot.
};

using Leaf = std::array<Page, size_t{1} << kLeafBits>;
using FreeLists = std::array<Header*, kSizeClasses>;

constinit std::array<std::atomic<Leaf*>, size_t{1} << (kAddressBits - kPageBits - kLeafBits)> page_map{};
constinit std::mutex slab_mutex;
constinit FreeLists orphaned_slots{};  // Left by threads that have ended. Guarded by slab_mutex.

std::byte* map_zeroed(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("out of memory");
  return static_cast<std::byte*>(memory);
}

std::byte* map_slab(size_t size) {
  std::byte* memory = map_zeroed(size + kPageSize);
  return memory + (-reinterpret_cast<uintptr_t>(memory) % kPageSize);
}

void enter_in_page_map(std::byte* slab, size_t size, size_t slot_size) {
  const auto reciprocal = static_cast<uint32_t>(size < 2 * slot_size ? 0 : (uint64_t{1} << 32) / slot_size + 1);
  for (size_t offset = 0; offset < size; offset += kPageSize) {
    const uintptr_t page = reinterpret_cast<uintptr_t>(slab + offset) >> kPageBits;
    std::atomic<Leaf*>& leaf = page_map[page >> kLeafBits];
    if (leaf == nullptr) leaf = reinterpret_cast<Leaf*>(map_zeroed(sizeof(Leaf)));
    (*leaf.load())[page % (size_t{1} << kLeafBits)] = {slab, static_cast<uint32_t>(slot_size), reciprocal};
  }
}

void push(FreeLists& lists, unsigned size_class, Header& slot) { slot.next = std::exchange(lists[size_class], &slot); }

// Slabs are never given back, so a slot may be freed on another thread than the one that took it.
struct ThreadHeap {
  FreeLists free_slots{};
  Header* oldest_freed = nullptr;
  Header* newest_freed = nullptr;
  size_t freed_bytes = 0;
  int holds = 0;

  void drain_quarantine(size_t keep_bytes) {
    while (oldest_freed != nullptr && freed_bytes - (sizeof(Header) + oldest_freed->size) >= keep_bytes) {
      Header& slot = *std::exchange(oldest_freed, oldest_freed->next);
      freed_bytes -= sizeof(Header) + slot.size;
      push(free_slots, size_class(slot.size), slot);
    }
  }
};

constinit thread_local ThreadHeap heap;

struct BequeathSlots {
  BequeathSlots() = default;
  BequeathSlots(const BequeathSlots&) = delete;
  BequeathSlots& operator=(const BequeathSlots&) = delete;

  ~BequeathSlots() {
    heap.drain_quarantine(0);
    const std::scoped_lock lock(slab_mutex);
    for (unsigned size_class = 0; size_class < kSizeClasses; ++size_class) {
      Header*& list = heap.free_slots[size_class];
      while (list != nullptr) push(orphaned_slots, size_class, *std::exchange(list, list->next));
    }
  }
};

void refill(unsigned size_class) {
  thread_local const BequeathSlots kAtThreadExit;
  const std::scoped_lock lock(slab_mutex);
  heap.free_slots[size_class] = std::exchange(orphaned_slots[size_class], nullptr);
  if (heap.free_slots[size_class] != nullptr) return;

  const size_t slot_size = sizeof(Header) + capacity(size_class);
  const size_t size = (slot_size + kPageSize - 1) / kPageSize * kPageSize;
  std::byte* slab = map_slab(size);
  enter_in_page_map(slab, size, slot_size);
  for (size_t index = size / slot_size; index-- > 0;) {
    Header& slot = *new (slab + index * slot_size) Header{};
    ASAN_POISON_MEMORY_REGION(slot.bytes(), capacity(size_class));
    push(heap.free_slots, size_class, slot);
  }
}

}  // namespace

Header& take_slot(size_t size) {
  SHAKEDOWN_ASSERT(size + kRedZone <= kLargestBlock);
  const unsigned index = size_class(size);
  if (heap.free_slots[index] == nullptr) refill(index);
  Header& slot = *heap.free_slots[index];
  heap.free_slots[index] = slot.next;
  slot = Header{};
  slot.size = static_cast<uint32_t>(size);
  ASAN_UNPOISON_MEMORY_REGION(slot.bytes(), size);
  std::memset(slot.bytes(), 0, size);
  return slot;
}

void retire_slot(Header& block) {
  std::memset(block.bytes(), std::to_integer<int>(kPoison), block.size);
  ASAN_POISON_MEMORY_REGION(block.bytes(), capacity(size_class(block.size)));
  block.next = nullptr;
  (heap.oldest_freed == nullptr ? heap.oldest_freed : heap.newest_freed->next) = &block;
  heap.newest_freed = &block;
  heap.freed_bytes += sizeof(Header) + block.size;
  if (heap.holds == 0) heap.drain_quarantine(kQuarantineBytes);
}

Header* find_block(const void* address) {
  const uintptr_t page_number = reinterpret_cast<uintptr_t>(address) >> kPageBits;
  if (page_number >> kLeafBits >= page_map.size()) return nullptr;
  const Leaf* leaf = page_map[page_number >> kLeafBits].load(std::memory_order_acquire);
  if (leaf == nullptr) return nullptr;
  const Page& page = (*leaf)[page_number % leaf->size()];
  if (page.slab == nullptr) return nullptr;

  const auto offset = static_cast<uint64_t>(static_cast<const std::byte*>(address) - page.slab);
  const uint64_t slot_offset = ((offset * page.reciprocal) >> 32) * page.slot_size;
  if (slot_offset != 0 && slot_offset + page.slot_size > kPageSize) return nullptr;
  auto* block = reinterpret_cast<Header*>(page.slab + slot_offset);
  const uint64_t inside = offset - slot_offset - sizeof(Header);
  return block->state != State::kUnused && (inside < block->size || inside == 0) ? block : nullptr;
}

HoldFreedBlocks::HoldFreedBlocks() { ++heap.holds; }

HoldFreedBlocks::~HoldFreedBlocks() {
  if (--heap.holds == 0) heap.drain_quarantine(kQuarantineBytes);
}

}  // namespace shakedown::alloc
