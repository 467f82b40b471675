#include "passes/ssa/live_ranges.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace shakedown::ssa {

void LiveRange::add(uint32_t first, uint32_t last) {
  auto next = spans_.upper_bound(last + 1);
  while (next != spans_.begin() && std::prev(next)->second + 1 >= first) {
    first = std::min(first, std::prev(next)->first);
    last = std::max(last, std::prev(next)->second);
    spans_.erase(std::prev(next));
  }
  spans_.emplace_hint(next, first, last);
}

bool LiveRange::overlaps(const LiveRange& other) const {
  if (other.spans_.size() > spans_.size()) return other.overlaps(*this);
  return std::ranges::any_of(other.spans_, [&](const auto& span) {
    const auto next = spans_.upper_bound(span.second);
    return next != spans_.begin() && std::prev(next)->second >= span.first;
  });
}

void LiveRange::absorb(LiveRange& other) {
  if (other.spans_.size() > spans_.size()) spans_.swap(other.spans_);
  for (const auto& [first, last] : other.spans_) add(first, last);
  other.spans_.clear();
}

Liveness::Liveness(const Function& function)
    : dominance_(function.dominance()), blocks_(function.block_count()), reads_(function.value_count()) {
  uint32_t point = 0;
  for (const Block& block : function.blocks()) {
    BlockPoints& points = blocks_[block.id()];
    points.first = point;
    for (const Instruction& instruction : block.instructions()) {
      if (!instruction.is<Phi>()) point += 2;
      reads_[instruction.id()] = point;
    }
    points.copies = point + 2;
    point = points.last() + 1;
  }
}

uint32_t Liveness::point_of(const Use& use) const {
  if (use.user().is_instruction()) return reads_[static_cast<const Instruction&>(use.user()).id()];
  const BlockPoints& points = blocks_[use.block().id()];
  return use.user().is<If>() ? points.branch() : points.copies;
}

// The last point of the outermost loop that holds `block` and not `outside`, or 0.
uint32_t Liveness::end_of_loops_around(const Block& block, const Block& outside) const {
  uint32_t end = 0;
  for (const Loop* loop = block.enclosing_loop(); loop != nullptr; loop = loop->enclosing_loop()) {
    if (dominance_.position(loop->header()) <= dominance_.position(outside)) break;
    end = blocks_[loop->body().last_block().id()].last();
  }
  return end;
}

// Walks back from each use until it meets the definition, which dominates them all. From far away it takes all the text
// between for live, which can cost a copy, but keeps many values and many blocks from multiplying.
LiveRange Liveness::of_value(const Instruction& definition) {
  constexpr uint32_t kMostBlocksFollowed = 64;
  const uint32_t written = reads_[definition.id()] + 1;
  LiveRange range;
  range.add(written, written);
  std::vector<std::pair<const Block*, uint32_t>> needed_until;
  for (const Use* use = definition.first_use(); use != nullptr; use = use->next()) {
    needed_until.emplace_back(&use->block(), point_of(*use));
  }
  while (!needed_until.empty()) {
    const auto [block, last] = needed_until.back();
    needed_until.pop_back();
    if (!dominance_.is_reachable(*block)) continue;
    if (block == &definition.block()) {
      range.add(written, last);
      continue;
    }
    if (dominance_.position(*block) > dominance_.position(definition.block()) + kMostBlocksFollowed) {
      range.add(written, std::max(last, end_of_loops_around(*block, definition.block())));
      continue;
    }
    BlockPoints& points = blocks_[block->id()];
    range.add(points.first, last);
    if (std::exchange(points.live_in, &definition) == &definition) continue;
    for (const Block* predecessor : dominance_.predecessors(*block)) {
      needed_until.emplace_back(predecessor, blocks_[predecessor->id()].last());
    }
  }
  return range;
}

LiveRange Liveness::of_incoming(const Phi& phi) const {
  LiveRange range;
  range.add(reads_[phi.id()], reads_[phi.id()]);
  for (const PhiSource& source : phi.sources()) {
    const BlockPoints& points = blocks_[source.block().id()];
    range.add(points.copies + 1, points.last());
  }
  return range;
}

}  // namespace shakedown::ssa
