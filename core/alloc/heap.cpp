#include "core/alloc/heap.h"

#include <sanitizer/asan_interface.h>

#include <cstring>
#include <utility>

#include "core/alloc/slabs.h"
#include "core/support/assert.h"

namespace shakedown::alloc {
namespace {

constexpr size_t kRedZone = __has_feature(address_sanitizer) ? 16 : 0;

unsigned size_class(size_t size) { return size_class_of(size + kRedZone); }

void prepare_slab(const Slab& slab) {
  for (size_t index = 0; index < slab.slots; ++index) {
    ASAN_POISON_MEMORY_REGION(slab.slot(index) + sizeof(Header), slab.slot_size - sizeof(Header));
  }
}

constinit Slabs<Header, prepare_slab> slabs;

struct ThreadHeap {
  decltype(slabs)::Cache free_slots{};
  Header* oldest_freed = nullptr;
  Header* newest_freed = nullptr;
  size_t freed_bytes = 0;
  int holds = 0;

  void drain_quarantine(size_t keep_bytes) {
    while (oldest_freed != nullptr && freed_bytes - (sizeof(Header) + oldest_freed->size) >= keep_bytes) {
      Header& slot = *std::exchange(oldest_freed, oldest_freed->next);
      freed_bytes -= sizeof(Header) + slot.size;
      slabs.give_back(free_slots, slot, size_class(slot.size));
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
    slabs.share(heap.free_slots);
  }
};

}  // namespace

Header& take_slot(size_t size) {
  SHAKEDOWN_ASSERT(size + kRedZone <= kLargestBlock);
  const unsigned index = size_class(size);
  if (heap.free_slots.lists[index] == nullptr) {
    thread_local const BequeathSlots kAtThreadExit;
  }
  Header* slot = slabs.take(heap.free_slots, index);
  if (slot == nullptr) fail("out of memory");
  *slot = Header{};
  slot->size = static_cast<uint32_t>(size);
  ASAN_UNPOISON_MEMORY_REGION(slot->bytes(), size);
  std::memset(slot->bytes(), 0, size);
  return *slot;
}

void retire_slot(Header& block) {
  std::memset(block.bytes(), std::to_integer<int>(kPoison), block.size);
  ASAN_POISON_MEMORY_REGION(block.bytes(), capacity_of(size_class(block.size)));
  block.next = nullptr;
  (heap.oldest_freed == nullptr ? heap.oldest_freed : heap.newest_freed->next) = &block;
  heap.newest_freed = &block;
  heap.freed_bytes += sizeof(Header) + block.size;
  if (heap.holds == 0) heap.drain_quarantine(kQuarantineBytes);
}

Header* find_block(const void* address) {
  Header* block = slabs.slot_at(address);
  if (block == nullptr || block->state == State::kUnused) return nullptr;
  const auto inside = static_cast<size_t>(static_cast<const std::byte*>(address) - block->bytes());
  return inside < block->size || inside == 0 ? block : nullptr;
}

HoldFreedBlocks::HoldFreedBlocks() { ++heap.holds; }

HoldFreedBlocks::~HoldFreedBlocks() {
  if (--heap.holds == 0) heap.drain_quarantine(kQuarantineBytes);
}

}  // namespace shakedown::alloc
