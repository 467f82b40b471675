#include "core/alloc/parts.h"

#include <bit>
#include <vector>

#include "core/alloc/block_set.h"
#include "core/alloc/heap.h"
#include "core/support/assert.h"
#include "core/support/faults.h"

namespace shakedown::alloc {
namespace {

// Visits the offset of each of those words in every element, and the word's bit.
template <class Visit>
void for_each_word(const Header& block, uint64_t words, Visit visit) {
  for (size_t element = 0; words != 0 && element < block.size; element += block.layout->size) {
    for (uint64_t rest = words; rest != 0; rest &= rest - 1) {
      visit(element + std::countr_zero(rest) * sizeof(void*), rest & -rest);
    }
  }
}

enum class Caches : uint8_t { kLeftOut, kIncluded };

// As BlockSet, but it leaves no mark on its members, which other threads may be reading. They are of one tree.
class FrozenBlockSet {
 public:
  bool contains(const Header& block) const {
    return block.serial < positions_.size() && members_[position_of(block)] == &block;
  }

  void insert(const Header& block) {
    if (block.serial >= positions_.size()) positions_.resize(2 * block.serial + 1);
    positions_[block.serial] = members_.size();
    members_.push_back(&block);
  }

  size_t position_of(const Header& member) const { return positions_[member.serial]; }
  const Header& operator[](size_t position) const { return *members_[position]; }
  size_t size() const { return members_.size(); }
  void reserve(size_t size) { members_.reserve(size); }

 private:
  std::vector<const Header*> members_;
  std::vector<uint32_t> positions_;
};

// Each block comes after its holder. `done` hears of each, when the set has gained what it holds from a position on.
template <class Set, class Done>
Set parts_of(const Header& root, Caches caches, Done done) {
  Set parts;
  SHAKEDOWN_ASSERT(root.is_alive());
  parts.reserve(120);  // The most that malloc has at hand.
  parts.insert(root);
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& holder = parts[position];
    SHAKEDOWN_ASSERT(holder.layout != nullptr);
    const Layout& layout = *holder.layout;
    const size_t before = parts.size();
    const uint64_t left_out = caches == Caches::kLeftOut ? layout.cache_words : 0;
    for_each_word(holder, layout.holding_words & ~left_out, [&](size_t offset, uint64_t word) {
      for (const void* pointer = holder.pointer_at(offset); pointer != nullptr;) {
        const Header& part = header_of(pointer);
        SHAKEDOWN_ASSERT(part.state == root.state && !parts.contains(part));
        parts.insert(part);
        pointer = (word & layout.list_words) != 0 ? part.pointer_at(0) : nullptr;
      }
    });
    done(holder, parts, before);
  }
  return parts;
}

template <class Set>
void* clone_parts(const Header& original, const void* owner, Site site) {
  const Set parts = parts_of<Set>(original, Caches::kLeftOut, [](const Header&, const Set&, size_t) {});
  std::vector<std::byte*> copies(parts.size());
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& part = parts[position];
    SHAKEDOWN_ASSERT(part.layout->destroy == nullptr);
    SHAKEDOWN_ASSERT(position == 0 || (part.owner != nullptr && parts.contains(*part.owner)));
    const void* copy_owner = position == 0 ? owner : copies[parts.position_of(*part.owner)];
    copies[position] = static_cast<std::byte*>(allocate(copy_owner, part.size, site));
    std::memcpy(copies[position], part.bytes(), part.size);
    header_of(copies[position]).layout = part.layout;
  }
  for (const std::byte* bytes : copies) {
    const Header& copy = header_of(bytes);
    const Layout& layout = *copy.layout;
    for_each_word(copy, layout.cache_words, [&](size_t offset, uint64_t) { copy.set_pointer_at(offset, nullptr); });
    for_each_word(copy, layout.holding_words | layout.referring_words, [&](size_t offset, uint64_t) {
      const auto* pointer = static_cast<const std::byte*>(copy.pointer_at(offset));
      if (pointer == nullptr) return;
      if (const Header* target = find_block(pointer); target != nullptr && parts.contains(*target)) {
        copy.set_pointer_at(offset, copies[parts.position_of(*target)] + (pointer - target->bytes()));
      }
    });
  }
  return copies.front();
}

}  // namespace

void* detail::clone_block(const void* original, const void* owner, Site site) {
  const Header& top = header_of(original);
  return top.state == State::kFrozen ? clone_parts<FrozenBlockSet>(top, owner, site)
                                     : clone_parts<BlockSet>(top, owner, site);
}

bool sweep(const Object& root, Site site) {
  SHAKEDOWN_ASSERT(header_of(&root).state == State::kLive);
  std::vector<const Header*> owners_of_more;
  const BlockSet parts = parts_of<BlockSet>(header_of(&root), Caches::kIncluded,
                                            [&](const Header& holder, const BlockSet& so_far, size_t first) {
                                              size_t children = 0;
                                              for (size_t position = first; position < so_far.size(); ++position)
                                                children += so_far[position].owner == &holder ? 1 : 0;
                                              if (children != holder.children) owners_of_more.push_back(&holder);
                                            });
  bool freed = false;
  for (const Header* owner : owners_of_more) {
    for (const Header* child = owner->first_child; child != nullptr;) {
      const Header& block = *std::exchange(child, child->next);
      if (parts.contains(block)) continue;
      if (planted(Fault::kSweepKeepsArrays) && block.layout->is_array) continue;
      free_block(block.bytes(), site);
      freed = true;
    }
  }
  return freed;
}

}  // namespace shakedown::alloc
