// The edges of a function, backwards, and its dominator tree.

#pragma once

#include <cstdint>
#include <span>

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Passes get the cached one, from Function::dominance().
class Dominance : public alloc::Object {
 public:
  explicit Dominance(const Function& function);  // Internal: see above.

  // In the order of the text. An edge counts even when it comes from a block that cannot be reached.
  std::span<Block* const> predecessors(const Block& block) const;

  bool is_reachable(const Block& block) const { return entry(block).reachable; }

  // Null for the entry block, and for one that cannot be reached.
  Block* immediate_dominator(const Block& block) const { return entry(block).dominator; }

  // A block dominates itself, and every block dominates those that cannot be reached.
  bool dominates(const Block& dominator, const Block& block) const;

  // Its place in the order of the text.
  uint32_t position(const Block& block) const { return entry(block).position; }

  bool operator==(const Dominance& other) const;  // Internal: for the structure oracle.
  void list_fields(alloc::Fields& fields) const;

 private:
  struct Entry {
    Block* dominator = nullptr;
    uint32_t position = 0;
    uint32_t first_predecessor = 0;
    uint32_t predecessor_count = 0;
    uint32_t tree_begin = 0;  // It dominates the blocks whose tree_begin is in [tree_begin, tree_begin + tree_size).
    uint32_t tree_size = 0;
    bool reachable = false;

    bool operator==(const Entry&) const = default;
    void list_fields(alloc::Fields& fields) const;
  };

  Entry& entry(const Block& block) const { return entries_[block.id()]; }
  void find_predecessors(std::span<Block* const> blocks);
  void find_dominators(std::span<Block* const> blocks);
  void number_tree(std::span<Block* const> blocks);

  alloc::Array<Entry> entries_;
  alloc::Array<Block*> predecessors_;
};

}  // namespace shakedown::ssa
