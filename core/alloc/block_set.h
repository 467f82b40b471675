// A set of blocks in order of insertion, with no hashing: each member's header holds its position.

#pragma once

#include <cstddef>
#include <vector>

#include "core/alloc/header.h"

namespace shakedown::alloc {

// A block is in one set at a time: inserting it takes it out of the last. Frozen blocks are shared, and cannot join.
class BlockSet {
 public:
  bool contains(const Header& block) const { return block.mark < members_.size() && members_[block.mark] == &block; }

  void insert(const Header& block) {
    block.mark = static_cast<uint32_t>(members_.size());
    members_.push_back(&block);
  }

  static size_t position_of(const Header& member) { return member.mark; }
  const Header& operator[](size_t position) const { return *members_[position]; }
  size_t size() const { return members_.size(); }
  void reserve(size_t size) { members_.reserve(size); }
  void clear() { members_.clear(); }

 private:
  std::vector<const Header*> members_;
};

}  // namespace shakedown::alloc
