#include "ralloc/reach.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>

namespace shakedown::ralloc {
namespace {

// A new block's mark is 0.
uint32_t two_new_marks() {
  static constinit std::atomic<uint32_t> next = 0;
  const uint32_t first = next.fetch_add(2, std::memory_order_relaxed);
  return first != 0 ? first : two_new_marks();
}

// A bit for each of 64 words, from `first`, that could point to another object. Most are not, in no pattern
// that a processor can guess, so this has no branch on them.
uint64_t likely_pointers(const std::byte* bytes, uint32_t size, uint32_t first) {
  const uintptr_t lowest = start_of_slabs.load(std::memory_order_relaxed);
  const uintptr_t span = end_of_slabs.load(std::memory_order_relaxed) - lowest;
  const uint32_t count = std::min<uint32_t>(64, size / sizeof(void*) - first);
  uint64_t bits = 0;
  for (uint32_t index = 0; index < count; ++index) {
    const auto word = reinterpret_cast<uintptr_t>(word_at(bytes + (first + index) * sizeof(void*)));
    const uint64_t is_address = word - lowest < span ? 1 : 0;
    const uint64_t is_outside = word - reinterpret_cast<uintptr_t>(bytes) >= size ? 1 : 0;
    bits |= (is_address & is_outside) << index;
  }
  return bits;
}

}  // namespace

bool Reach::update(const Object& root) {
  if (root.cell == root_.cell && root.cell->size != 0 && read_.still_holds()) return false;
  root_ = root;
  top_ = root.is_piece() || root.cell->kind == Kind::kLinearChild ? root.block->owner : root.block;
  owner_mark_ = two_new_marks();
  reached_.clear();
  strays_.clear();
  frozen_.clear();
  read_.clear();
  walk();
  for (const Block* above = top_; above != nullptr; above = above->owner) read_.add(*above);
  for (const Edge& edge : strays_) {
    // A live block would join the tree with any of its owners.
    for (const Block* at = edge.target.block; at != nullptr; at = at->state == State::kLive ? at->owner : nullptr) {
      read_.add(*at);
    }
  }
  std::ranges::sort(frozen_, std::less(), &Object::cell);
  frozen_.erase(std::ranges::unique(frozen_, {}, &Object::cell).begin(), frozen_.end());
  for (const Object& object : frozen_) read_.add(*object.block);
  read_.take();
  return true;
}

void Reach::walk() {
  top_->mark = owner_mark_;
  visit({root_, kNoHolder, 0});
  // A context has no bytes to point with, so it stands for its children.
  for (Block* child = root_.cell->size == 0 ? top_->first_child : nullptr; child != nullptr; child = child->next) {
    for_each_object(*child, [&](const Object& object) { visit({object, kNoHolder, 0}); });
  }
  for (uint32_t position = 0; position < reached_.size(); ++position) scan(position);
}

void Reach::scan(uint32_t position) {
  const Object holder = reached_[position].target;
  const std::byte* bytes = holder.bytes();
  const uint32_t size = size_to_scan(*holder.cell);
  read_.add(*holder.cell, bytes, size);

  const uint32_t words = size / sizeof(void*);
  for (uint32_t first = 0; first < words; first += 64) {
    for (uint64_t left = likely_pointers(bytes, size, first); left != 0; left &= left - 1) {
      const uint32_t offset = (first + std::countr_zero(left)) * sizeof(void*);
      const Object target = object_at(word_at(bytes + offset));
      if (!target) continue;
      if (target.block->state == State::kFreed) {
        strays_.push_back({target, position, offset});
      } else if (!was_reached(*target.cell)) {
        visit({target, position, offset});
      }
    }
  }
}

void Reach::visit(const Edge& edge) {
  if (claim(*edge.target.block)) {
    edge.target.cell->mark = owner_mark_ + 1;
    reached_.push_back(edge);
  } else if (edge.target.block->state == State::kFrozen) {
    frozen_.push_back(edge.target);
  } else if (!is_above_top(*edge.target.block)) {
    strays_.push_back(edge);
  }
}

// Says whether `block` is in the tree, and if so marks it and its owners. Other trees are only read.
bool Reach::claim(Block& block) {
  const Block* known = &block;
  while (known != nullptr && !needs(*known)) known = known->owner;
  if (known == nullptr) return false;
  for (Block* at = &block; at != known; at = at->owner) {
    at->mark = owner_mark_;
    if (at != &block || at->kind == Kind::kLinearBuffer) read_.add(*at);
  }
  return true;
}

bool Reach::is_above_top(const Block& block) const {
  const Block* above = top_->owner;
  while (above != nullptr && above != &block) above = above->owner;
  return above != nullptr;
}

}  // namespace shakedown::ralloc
