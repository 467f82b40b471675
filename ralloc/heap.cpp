#include "ralloc/heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include "ralloc/options.h"
#include "ralloc/shared.h"

namespace shakedown::ralloc {
namespace {

// What all threads together may free with no check, before the oldest of it is reused.
constexpr size_t kUncheckedBytes = size_t{256} << 20;

constinit std::atomic<size_t> heaps = 0;
constinit Shared<Quarantine> of_ended_threads;
constinit Shared<std::unordered_map<const Block*, size_t>> pins;

size_t quarantine_bytes() { return options().quarantine_mb << 20; }

}  // namespace

// The lock of the slabs is held.
void on_new_slab(const alloc::Slab& slab) {
  start_of_slabs = std::min<uintptr_t>(start_of_slabs, reinterpret_cast<uintptr_t>(slab.bytes));
  end_of_slabs = std::max<uintptr_t>(end_of_slabs, reinterpret_cast<uintptr_t>(slab.slot(slab.slots)));
  // Or LeakSanitizer would call a leak all that malloc() gave and only a block points to.
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(slab.bytes, slab.slots * slab.slot_size);
}

void Quarantine::add_all(const Quarantine& other) {
  for (Block* block : other.old_) add(*block);
  for (Block* block : other.young_) add(*block);
}

void Quarantine::release_old(Slabs::Cache& cache) {
  constexpr size_t kAhead = 16;
  const Lock lock;
  for (size_t index = old_.size(); index-- > 0;) {
    if (index >= kAhead) __builtin_prefetch(old_[index - kAhead], 1);
    Block& block = *old_[index];
    if (pins->contains(&block)) {
      young_.push_back(&block);
    } else {
      slabs.give_back(cache, block, class_for(block.size));
    }
  }
  old_.swap(young_);
  young_.clear();
  young_bytes_ = 0;
}

Heap::Heap() { ++heaps; }

Heap::~Heap() {
  const Lock lock;
  of_ended_threads->add_all(quarantine_);
  if (of_ended_threads->young_bytes() > quarantine_bytes()) of_ended_threads->release_old(cache_);
  slabs.share(cache_);
  --heaps;
}

void Heap::after_check() {
  if (quarantine_.young_bytes() > quarantine_bytes()) quarantine_.release_old(cache_);
}

void Heap::relieve() {
  most_between_checks_ = std::max(quarantine_bytes(), kUncheckedBytes / 2 / heaps);
  if (quarantine_.young_bytes() > most_between_checks_) quarantine_.release_old(cache_);
}

// A linear buffer keeps its table of pieces, so that a report can still say what they were.
void Heap::abandon_slowly(Block& block) {
  if (block.kind == Kind::kLinearBuffer) {
    return poison(block.bytes() + sizeof(LinearBuffer), LinearBuffer::of(block).limit - sizeof(LinearBuffer));
  }
  poison(block.bytes(), alloc::capacity_of(class_for(block.size)));
  if (block.size < kHugeSize) return;
  const auto page = static_cast<size_t>(getpagesize());
  madvise(reinterpret_cast<std::byte*>(&block) + page, block.size / page * page - page, MADV_DONTNEED);
}

void replace_pins(const std::vector<const Block*>& before, const std::vector<const Block*>& now) {
  const Lock lock;
  for (const Block* block : now) ++(*pins)[block];
  for (const Block* block : before) {
    if (--(*pins)[block] == 0) pins->erase(block);
  }
}

}  // namespace shakedown::ralloc
