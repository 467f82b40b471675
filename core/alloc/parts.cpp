#include "core/alloc/parts.h"

#include <vector>

#include "core/alloc/block_set.h"
#include "core/alloc/heap.h"
#include "core/support/assert.h"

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

// Each block comes after its holder.
BlockSet parts_of(const Header& root, Caches caches) {
  BlockSet parts;
  SHAKEDOWN_ASSERT(root.state == State::kLive);
  parts.insert(root);
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& holder = parts[position];
    for_each_field(holder, [&](Hold hold, size_t offset) {
      if (hold == Hold::kRefers || (hold == Hold::kCaches && caches == Caches::kLeftOut)) return;
      for (const void* pointer = holder.pointer_at(offset); pointer != nullptr;) {
        const Header& part = header_of(pointer);
        SHAKEDOWN_ASSERT(part.state == State::kLive && !parts.contains(part));
        parts.insert(part);
        pointer = hold == Hold::kOwnsList ? part.pointer_at(0) : nullptr;
      }
    });
  }
  return parts;
}

}  // namespace

void* clone_block(const void* original, const void* owner, Site site) {
  const BlockSet parts = parts_of(header_of(original), Caches::kLeftOut);
  std::vector<std::byte*> copies(parts.size());
  for (size_t position = 0; position < parts.size(); ++position) {
    const Header& part = parts[position];
    SHAKEDOWN_ASSERT(part.layout != nullptr && part.layout->destroy == nullptr);
    SHAKEDOWN_ASSERT(position == 0 || (part.owner != nullptr && parts.contains(*part.owner)));
    const void* copy_owner = position == 0 ? owner : copies[BlockSet::position_of(*part.owner)];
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
        copy.set_pointer_at(offset, copies[BlockSet::position_of(*target)] + (pointer - target->bytes()));
      }
    });
  }
  return copies.front();
}

bool sweep(const Object& root, Site site) {
  const BlockSet parts = parts_of(header_of(&root), Caches::kIncluded);
  bool freed = false;
  for (size_t position = 0; position < parts.size(); ++position) {
    for (const Header* child = parts[position].first_child; child != nullptr;) {
      const Header& block = *std::exchange(child, child->next);
      if (parts.contains(block)) continue;
      free_block(block.bytes(), site);
      freed = true;
    }
  }
  return freed;
}

}  // namespace shakedown::alloc
