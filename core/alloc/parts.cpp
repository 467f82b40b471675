#include "core/alloc/parts.h"

#include <unordered_map>
#include <vector>

#include "core/alloc/block_set.h"
#include "core/alloc/heap.h"
#include "core/support/assert.h"
#include "core/support/faults.h"

namespace shakedown::alloc {
namespace {

template <class Visit>
void for_each_field(const Header& block, Visit visit) {
  if (block.layout == nullptr || block.layout->field_count == 0) return;
  for (size_t element = 0; element < block.size; element += block.layout->size) {
    for (const Field& field : block.layout->fields()) visit(field.hold, element + field.offset);
  }
}

enum class Caches : uint8_t { kLeftOut, kIncluded };

// As BlockSet, but it leaves no mark on its members, which other threads may be reading.
class FrozenBlockSet {
 public:
  bool contains(const Header& block) const { return positions_.contains(&block); }

  void insert(const Header& block) {
    positions_.emplace(&block, members_.size());
    members_.push_back(&block);
  }

  size_t position_of(const Header& member) const { return positions_.at(&member); }
  const Header& operator[](size_t position) const { return *members_[position]; }
  size_t size() const { return members_.size(); }

 private:
  std::vector<const Header*> members_;
  std::unordered_map<const Header*, size_t> positions_;
};

// Each block comes after its holder.
template <class Set>
Set parts_of(const Header& root, Caches caches) {
  Set parts;
  SHAKEDOWN_ASSERT(root.is_alive());
  parts.insert(root);
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& holder = parts[position];
    for_each_field(holder, [&](Hold hold, size_t offset) {
      if (hold == Hold::kRefers || (hold == Hold::kCaches && caches == Caches::kLeftOut)) return;
      for (const void* pointer = holder.pointer_at(offset); pointer != nullptr;) {
        const Header& part = header_of(pointer);
        SHAKEDOWN_ASSERT(part.state == root.state && !parts.contains(part));
        parts.insert(part);
        pointer = hold == Hold::kOwnsList ? part.pointer_at(0) : nullptr;
      }
    });
  }
  return parts;
}

template <class Set>
void* clone_parts(const Header& original, const void* owner, Site site) {
  const Set parts = parts_of<Set>(original, Caches::kLeftOut);
  std::vector<std::byte*> copies(parts.size());
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& part = parts[position];
    SHAKEDOWN_ASSERT(part.layout != nullptr && part.layout->destroy == nullptr);
    SHAKEDOWN_ASSERT(position == 0 || (part.owner != nullptr && parts.contains(*part.owner)));
    const void* copy_owner = position == 0 ? owner : copies[parts.position_of(*part.owner)];
    copies[position] = static_cast<std::byte*>(allocate(copy_owner, part.size, site));
    std::memcpy(copies[position], part.bytes(), part.size);
    set_layout(copies[position], *part.layout);
  }
  for (const std::byte* bytes : copies) {
    const Header& copy = header_of(bytes);
    for_each_field(copy, [&](Hold hold, size_t offset) {
      const auto* pointer = static_cast<const std::byte*>(copy.pointer_at(offset));
      if (hold == Hold::kCaches) {
        copy.set_pointer_at(offset, nullptr);
      } else if (const Header* target = find_block(pointer); target != nullptr && parts.contains(*target)) {
        copy.set_pointer_at(offset, copies[parts.position_of(*target)] + (pointer - target->bytes()));
      }
    });
  }
  return copies.front();
}

}  // namespace

void* clone_block(const void* original, const void* owner, Site site) {
  const Header& top = header_of(original);
  return top.state == State::kFrozen ? clone_parts<FrozenBlockSet>(top, owner, site)
                                     : clone_parts<BlockSet>(top, owner, site);
}

bool sweep(const Object& root, Site site) {
  SHAKEDOWN_ASSERT(header_of(&root).state == State::kLive);
  const BlockSet parts = parts_of<BlockSet>(header_of(&root), Caches::kIncluded);
  bool freed = false;
  for (size_t position = 0; position < parts.size(); ++position) {
    for (const Header* child = parts[position].first_child; child != nullptr;) {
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
