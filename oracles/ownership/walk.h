// The walk from a root along its field lists, with the byte scan beside it. It trusts no pointer that it finds.

#pragma once

#include "oracles/ownership/ownership.h"

namespace shakedown::ownership {

// Checks dangling, escape, wrong-owner, unlisted and garbage. Adds the frozen trees that it meets to `frozen`.
Survey walk(const alloc::Header& root, Swept swept, alloc::FrozenTrees& frozen);

// Covers the address, owner and bytes of every block that `root` owns, reachable or not.
uint64_t hash_of_all_owned(const alloc::Header& root);

}  // namespace shakedown::ownership
