// Slabs of equal slots, and a constant-time map from any address to its slot. A slot is a header and then a block's
// bytes. The typed allocator and the checked ralloc each bring their own header, and their own rules for reuse.
//
// Slabs are never unmapped, so a header can always be read, and any thread may give a slot back.

#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace shakedown::alloc {

// Sizes go up in steps of 16 bytes to kLargestFineSize, and by doubling from there.
inline constexpr size_t kGranule = 16;
inline constexpr size_t kLargestFineSize = 256;
inline constexpr unsigned kFineClasses = kLargestFineSize / kGranule;
inline constexpr unsigned kSizeClasses = kFineClasses + 24;
inline constexpr size_t kLargestBlock = size_t{1} << 31;

constexpr unsigned size_class_of(size_t size) {
  if (size <= kLargestFineSize) return size == 0 ? 0 : (size - 1) / kGranule;
  return kFineClasses + std::bit_width((size - 1) / kLargestFineSize) - 1;
}

constexpr size_t capacity_of(unsigned size_class) {
  if (size_class < kFineClasses) return (size_class + 1) * kGranule;
  return kLargestFineSize << (size_class - kFineClasses + 1);
}

// One page of equal slots, or several pages that hold one large slot.
struct Slab {
  std::byte* bytes = nullptr;
  size_t slot_size = 0;
  size_t slots = 0;

  std::byte* slot(size_t index) const { return bytes + index * slot_size; }
};

// Any thread may call slot_at(). The rest needs a lock.
class PageMap {
 public:
  // It is zeroed, and has no slots if memory has run out.
  Slab add_slab(size_t slot_size);
  std::vector<Slab> slabs() const;

  // False for nearly any word that is not a pointer, at less cost than slot_at().
  bool may_hold(const void* address) const {
    const auto number = reinterpret_cast<uintptr_t>(address);
    const uintptr_t lowest = lowest_.load(std::memory_order_relaxed);
    return number - lowest < kAddressLimit - lowest;
  }

  // Null for an address in no slot, valid or not.
  std::byte* slot_at(const void* address) const {
    const uintptr_t page_number = reinterpret_cast<uintptr_t>(address) >> kPageBits;
    if (page_number >> kLeafBits >= leaves_.size()) return nullptr;
    const Leaf* leaf = leaves_[page_number >> kLeafBits].load(std::memory_order_acquire);
    if (leaf == nullptr) return nullptr;
    const Page& page = (*leaf)[page_number % leaf->size()];
    if (page.slab == nullptr) return nullptr;

    const auto offset = static_cast<uint64_t>(static_cast<const std::byte*>(address) - page.slab);
    const uint64_t slot_offset = ((offset * page.reciprocal) >> 32) * page.slot_size;
    return slot_offset != 0 && slot_offset + page.slot_size > kPageSize ? nullptr : page.slab + slot_offset;
  }

 private:
  static constexpr unsigned kAddressBits = 48;
  static constexpr uintptr_t kAddressLimit = uintptr_t{1} << kAddressBits;
  static constexpr unsigned kLeafBits = 16;
  static constexpr unsigned kPageBits = 16;
  static constexpr size_t kPageSize = size_t{1} << kPageBits;

  struct Page {
    std::byte* slab;
    uint32_t slot_size;
    uint32_t reciprocal;  // Multiplying by it divides by slot_size. It is 0 in a slab with one slot.
  };
  using Leaf = std::array<Page, size_t{1} << kLeafBits>;

  std::byte* take_page();

  std::byte* next_page_ = nullptr;
  size_t pages_taken_ = 0;
  std::atomic<uintptr_t> lowest_ = 0;  // Of all the slabs, once there is one.
  std::array<std::atomic<Leaf*>, size_t{1} << (kAddressBits - kPageBits - kLeafBits)> leaves_{};
};

// A free slot's header lends its `next` and `previous`, and keeps the rest.
template <class Header, void (*kOnNewSlab)(const Slab&)>
class Slabs {
 public:
  // The free slots of one thread.
  struct Cache {
    std::array<Header*, kSizeClasses> lists{};
    ptrdiff_t surplus = 0;  // Bytes given back, less those taken, since it last dealt with the shared pool.
  };

  // Null if memory has run out.
  Header* take(Cache& cache, unsigned size_class) {
    Header*& list = cache.lists[size_class];
    if (list == nullptr && !refill(cache, size_class)) return nullptr;
    cache.surplus -= slot_size_of(size_class);
    return std::exchange(list, list->next);
  }

  // A thread that frees what others allocate must not hoard it.
  void give_back(Cache& cache, Header& slot, unsigned size_class) {
    slot.next = std::exchange(cache.lists[size_class], &slot);
    cache.surplus += slot_size_of(size_class);
    if (cache.surplus > kMostSurplus) share(cache);
  }

  // Leaves all of a thread's free slots to the others.
  [[gnu::noinline]] void share(Cache& cache) {
    const std::scoped_lock lock(mutex_);
    for (unsigned size_class = 0; size_class < kSizeClasses; ++size_class) {
      Header* list = cache.lists[size_class];
      if (list != nullptr) list->previous = std::exchange(shared_lists_[size_class], list);
    }
    cache = {};
  }

  bool may_hold(const void* address) const { return pages_.may_hold(address); }
  Header* slot_at(const void* address) const { return reinterpret_cast<Header*>(pages_.slot_at(address)); }

  std::vector<Slab> all() {
    const std::scoped_lock lock(mutex_);
    return pages_.slabs();
  }

  // To hold across a fork.
  std::mutex& mutex() { return mutex_; }

 private:
  static constexpr ptrdiff_t kMostSurplus = ptrdiff_t{4} << 20;

  static ptrdiff_t slot_size_of(unsigned size_class) { return sizeof(Header) + capacity_of(size_class); }

  [[gnu::noinline]] bool refill(Cache& cache, unsigned size_class) {
    const std::scoped_lock lock(mutex_);
    if (cache.surplus < 0) cache.surplus = 0;
    Header*& list = cache.lists[size_class];
    if (Header*& shared = shared_lists_[size_class]; shared != nullptr) {
      list = std::exchange(shared, shared->previous);
      return true;
    }
    const Slab slab = pages_.add_slab(slot_size_of(size_class));
    if (slab.slots == 0) return false;
    for (size_t index = slab.slots; index-- > 0;) {
      Header* slot = new (slab.slot(index)) Header{};
      slot->next = std::exchange(list, slot);
    }
    kOnNewSlab(slab);
    return true;
  }

  PageMap pages_;
  std::mutex mutex_;
  std::array<Header*, kSizeClasses> shared_lists_{};  // Each is a stack of lists, linked by `previous` in their heads.
};

}  // namespace shakedown::alloc
