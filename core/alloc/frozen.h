// Frozen trees, and the attempts to change them.

#pragma once

#include <cstdint>
#include <vector>

#include "core/alloc/header.h"

namespace shakedown::alloc {

// The allocator's part of freeze(), once the root has left the list of roots.
void freeze_tree(Header& root);

struct Trespass {
  enum class Kind : uint8_t { kAllocate, kMoveTo, kMoveFrom, kFree, kWrite };

  Kind kind;
  const Header* frozen;
  Site site;  // Unknown for a write.
};

void note_trespass(const Trespass& trespass);

// Whoever hands a frozen tree out says so, and the next take_trespasses() on this thread looks at it.
void note_use_of(const Header& frozen);

// The attempts made on this thread since the last call, and the frozen blocks whose bytes have changed. Those blocks
// are put back as they were, so that one write is reported once and harms no later shader.
//
// It compares the trees that this thread has frozen, been handed or reached since the last call, and those that they
// point into. Only a wild pointer leads to any other, so it compares those a few at a time, in turn.
std::vector<Trespass> take_trespasses();

// Some of the frozen trees, for a frequent check that looks only at those that matter to it.
class FrozenTrees {
 public:
  void add_tree_of(const Header& block) {
    if (block.mark >= states_.size() || states_[block.mark] != Membership::kMember) add_new(block);
  }

  // Each tree that is not added again leaves after the next take_trespasses(), as a pass may write to a tree just
  // before it drops the last pointer to it.
  void give_notice();

  // All the attempts, as above, but the writes only to these trees.
  std::vector<Trespass> take_trespasses();

 private:
  enum class Membership : uint8_t { kNone, kLeaving, kMember };

  void add_new(const Header& block);

  std::vector<uint32_t> numbers_;
  std::vector<Membership> states_;  // By number.
};

}  // namespace shakedown::alloc
