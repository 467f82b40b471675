// What the allocator can tell an oracle beyond the state of one block.

#pragma once

#include <cstdint>
#include <vector>

#include "core/alloc/header.h"

namespace shakedown::alloc {

// A moment on this thread. It divides the blocks made before it from those made after.
class Moment {
 public:
  Moment();
  bool precedes(const Header& block) const;

 private:
  uint64_t serial_;
};

// The roots made on this thread that are alive and not frozen.
std::vector<Header*> roots_of_this_thread();

// An attempt to change a frozen tree.
struct Trespass {
  enum class Kind : uint8_t { kAllocate, kMoveTo, kMoveFrom, kFree, kWrite };

  Kind kind;
  const Header* frozen;
  Site site;  // Unknown for a write.
};

// The attempts made on this thread since the last call, and the frozen blocks whose bytes have changed. Those blocks
// are put back as they were, so that one write is reported once and harms no later shader.
std::vector<Trespass> take_trespasses();

// Some of the frozen trees. Finding a write takes a comparison of every byte, so a frequent check looks only at those
// that matter to it.
class FrozenTrees {
 public:
  void add_tree_of(const Header& block);

  // All the attempts, as above, but the writes only to these trees.
  std::vector<Trespass> take_trespasses() const;

 private:
  std::vector<uint32_t> numbers_;
};

}  // namespace shakedown::alloc
