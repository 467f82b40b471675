// Structured control flow is reducible, and the text puts each block after all its predecessors but those on back
// edges. So one sweep through the text settles every dominator, with no iteration.

#include "core/ssa/dominance.h"

#include <algorithm>
#include <vector>

namespace shakedown::ssa {

Dominance::Dominance(const Function& function) {
  entries_.create(*this, function.block_count());
  std::vector<Block*> blocks;
  for (Block& block : function.blocks()) {
    entry(block).position = static_cast<uint32_t>(blocks.size());
    blocks.push_back(&block);
  }
  find_predecessors(blocks);
  find_dominators(blocks);
  number_tree(blocks);
}

void Dominance::find_predecessors(std::span<Block* const> blocks) {
  for (const Block* block : blocks) {
    for (const Block* successor : block->successors()) ++entry(*successor).predecessor_count;
  }
  uint32_t edges = 0;
  for (const Block* block : blocks) {
    entry(*block).first_predecessor = edges;
    edges += std::exchange(entry(*block).predecessor_count, 0);
  }
  predecessors_.create(*this, edges);
  for (Block* block : blocks) {
    for (const Block* successor : block->successors()) {
      Entry& target = entry(*successor);
      predecessors_[target.first_predecessor + target.predecessor_count++] = block;
    }
  }
}

void Dominance::find_dominators(std::span<Block* const> blocks) {
  entry(*blocks.front()).reachable = true;
  for (const Block* block : blocks.subspan(1)) {
    Block* dominator = nullptr;
    // Latest first, so that a loop with many breaks climbs its spine once.
    const std::span<Block* const> sources = predecessors(*block);
    for (size_t index = sources.size(); index-- > 0;) {
      Block* other = sources[index];
      if (!is_reachable(*other)) continue;  // Nor is the source of a back edge, so far.
      if (dominator == nullptr) dominator = other;
      while (other != dominator) {
        Block*& later = position(*other) > position(*dominator) ? other : dominator;
        later = immediate_dominator(*later);
      }
    }
    entry(*block).dominator = dominator;
    entry(*block).reachable = dominator != nullptr;
  }
}

void Dominance::number_tree(std::span<Block* const> blocks) {
  for (size_t index = blocks.size(); index-- > 0;) {
    Entry& node = entry(*blocks[index]);
    if (!node.reachable) continue;
    ++node.tree_size;
    if (node.dominator == nullptr) continue;
    node.tree_begin = 1 + entry(*node.dominator).tree_size;  // From its dominator's, for now.
    entry(*node.dominator).tree_size += node.tree_size;
  }
  for (const Block* block : blocks) {
    Entry& node = entry(*block);
    if (node.dominator != nullptr) node.tree_begin += entry(*node.dominator).tree_begin;
  }
}

std::span<Block* const> Dominance::predecessors(const Block& block) const {
  return predecessors_.span().subspan(entry(block).first_predecessor, entry(block).predecessor_count);
}

bool Dominance::dominates(const Block& dominator, const Block& block) const {
  return !is_reachable(block) || entry(block).tree_begin - entry(dominator).tree_begin < entry(dominator).tree_size;
}

bool Dominance::operator==(const Dominance& other) const {
  // Blocks that were made and never joined the function leave default entries at the end.
  const size_t common = std::min(entries_.size(), other.entries_.size());
  return std::ranges::equal(entries_.span().first(common), other.entries_.span().first(common)) &&
         std::ranges::equal(predecessors_, other.predecessors_);
}

// In a large function, two of the numbers side by side can spell the address of a block.
void Dominance::Entry::list_fields(alloc::Fields& fields) const {
  fields.refers("dominator", dominator);
  fields.data(first_predecessor);
  fields.data(tree_begin);
  fields.data(tree_size);
}

void Dominance::list_fields(alloc::Fields& fields) const {
  fields.owns("entries", entries_);
  fields.owns("predecessors", predecessors_);
}

}  // namespace shakedown::ssa
