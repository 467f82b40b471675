// What the allocator can tell an oracle beyond the state of one block.

#pragma once

#include <cstdint>
#include <vector>

#include "core/alloc/frozen.h"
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
std::vector<Header*> roots_made_since(const Moment& start);

}  // namespace shakedown::alloc
