// Finds the blocks that some roots hold, by their field lists. Unlike the ownership oracle's walk, which ends at the
// first broken rule, it goes on, and says which blocks broke which rules and whether a pass could still be run.

#pragma once

#include <span>
#include <string_view>
#include <unordered_map>

#include "core/alloc/block_set.h"

namespace shakedown::lifetimes {

struct Reach {
  alloc::BlockSet held;
  std::unordered_map<const alloc::Header*, std::string_view> broken_rules;
  bool is_safe = true;  // No pointer leads to freed memory, and no block is held twice.
};

Reach reach_from(std::span<const alloc::Object* const> roots);

}  // namespace shakedown::lifetimes
