// The ownership oracle. It works from the field lists and the bytes alone, so it serves any IR.
//
//   dangling     A reachable object points to a freed block, or to one that the next sweep will free.
//   escape       A reachable object points outside its shader, to something that is not frozen.
//   wrong-owner  An object holds a block as its own, but the allocator has another owner for it.
//   unlisted     The byte scan finds a pointer to a live block that the field list does not name.
//   garbage      After a sweep, a block is owned but cannot be reached.
//   frozen       Something was allocated in, moved to or from, freed from, or written to a frozen owner.
//   leak         A root made during a step outlives the step, or a block outlives its shader.
//
// It cannot see a pointer that is disguised, that is not aligned, or that is kept outside the allocator.

#pragma once

#include <optional>

#include "core/alloc/audit.h"
#include "oracles/ownership/walk.h"

namespace shakedown {

class OwnershipOracle {
 public:
  // Checks every rule after a step that began at `start`, and has run under a HoldFreedBlocks since.
  Survey check(const alloc::Object& root, const alloc::Moment& start, Swept swept = Swept::kNo);

  // The same, for a tree that no later step will work on. What is remembered of the one before stays.
  Survey check_once(const alloc::Object& root, const alloc::Moment& start);

 private:
  Survey with_other_rules(Survey survey, const alloc::Header& root, const alloc::Moment& start);

  ownership::Walk walk_;

  // When a step has changed no byte and no header of what was reached, the last survey still stands.
  const alloc::Header* surveyed_ = nullptr;
  alloc::Snapshot snapshot_;
  Survey survey_;
};

// Checks, once a shader has been freed, that no block made since `start` is left, and that no frozen tree has changed.
std::optional<Finding> check_nothing_left(const alloc::Moment& start);

}  // namespace shakedown
