#include "ralloc/reach.h"

#include <atomic>

namespace shakedown::ralloc {
namespace {

// A new block's mark is 0.
uint32_t two_new_marks() {
  static constinit std::atomic<uint32_t> next = 0;
  const uint32_t first = next.fetch_add(2, std::memory_order_relaxed);
  return first != 0 ? first : two_new_marks();
}

}  // namespace

Reach::Reach(const Object& root)
    : top_(root.is_piece() ? *root.block->owner : *root.block), owner_mark_(two_new_marks()) {
  top_.mark = owner_mark_;
  visit({root, kNoHolder, 0});
  // A context has no bytes to point with, so it stands for its children.
  for (Block* child = root.cell->size == 0 ? top_.first_child : nullptr; child != nullptr; child = child->next) {
    for_each_object(*child, [&](const Object& object) { visit({object, kNoHolder, 0}); });
  }
  for (uint32_t position = 0; position < reached_.size(); ++position) scan(position);
}

void Reach::scan(uint32_t position) {
  const Object holder = reached_[position].target;
  if (holder.cell->kind == Kind::kString) return;
  const std::byte* bytes = holder.bytes();
  const uint32_t size = holder.cell->size;
  for (uint32_t offset = 0; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
    const void* word = word_at(bytes + offset);
    if (word == nullptr) continue;
    const Object target = object_at(word);
    if (!target) continue;
    if (target.block->state == State::kFreed) {
      strays_.push_back({target, position, offset});
    } else if (target.cell->mark != owner_mark_ + 1) {
      visit({target, position, offset});
    }
  }
}

void Reach::visit(const Edge& edge) {
  if (claim(*edge.target.block)) {
    edge.target.cell->mark = owner_mark_ + 1;
    reached_.push_back(edge);
  } else if (!is_above_top(*edge.target.block)) {
    strays_.push_back(edge);
  }
}

// Says whether `block` is in the tree, and if so marks it and its owners. Other trees are only read.
bool Reach::claim(Block& block) const {
  const Block* known = &block;
  while (known != nullptr && !needs(*known)) known = known->owner;
  if (known == nullptr) return false;
  for (Block* at = &block; at != known; at = at->owner) at->mark = owner_mark_;
  return true;
}

bool Reach::is_above_top(const Block& block) const {
  const Block* above = top_.owner;
  while (above != nullptr && above != &block) above = above->owner;
  return above != nullptr;
}

}  // namespace shakedown::ralloc
