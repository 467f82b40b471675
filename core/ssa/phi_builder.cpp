#include "core/ssa/phi_builder.h"

#include <algorithm>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"

namespace shakedown::ssa {

PhiBuilder::PhiBuilder(Function& function, alloc::Site site)
    : function_(function), dominance_(function.dominance()), site_(site), frontiers_(function.block_count()) {
  for (Block& block : function.blocks()) {
    for (const Block* runner : dominance_.predecessors(block)) {
      if (!dominance_.is_reachable(*runner)) continue;
      for (; runner != dominance_.immediate_dominator(block); runner = dominance_.immediate_dominator(*runner)) {
        std::vector<Block*>& frontier = frontiers_[runner->id()];
        if (!frontier.empty() && frontier.back() == &block) break;
        frontier.push_back(&block);
      }
    }
  }
}

PhiBuilder::Slot PhiBuilder::add_slot(ValueType type, std::span<Block* const> writers) {
  const auto slot = static_cast<Slot>(types_.size());
  types_.push_back(type);
  undefined_.push_back(nullptr);
  sites_.insert(sites_.end(), writers.begin(), writers.end());
  for (size_t next = first_sites_.back(); next < sites_.size(); ++next) {
    for (Block* join : frontiers_[sites_[next]->id()]) {
      if (values_.emplace(key(slot, *join), nullptr).second) sites_.push_back(join);
    }
  }
  std::ranges::sort(std::span(sites_).subspan(first_sites_.back()), {},
                    [&](const Block* site) { return dominance_.position(*site); });
  first_sites_.push_back(sites_.size());
  return slot;
}

Value& PhiBuilder::read(Slot slot, Block& block) {
  constexpr unsigned kMostStepsUp = 8;
  Value* value = nullptr;
  Block* above = &block;
  for (unsigned steps = 0; value == nullptr && above != nullptr && steps < kMostStepsUp; ++steps) {
    value = value_in(slot, *above);
    above = dominance_.immediate_dominator(*above);
  }
  if (value == nullptr && above != nullptr) value = value_above(slot, *above);
  if (value == nullptr) value = &undefined(slot);
  write(slot, block, *value);
  return *value;
}

Value* PhiBuilder::value_in(Slot slot, Block& block) {
  const auto found = values_.find(key(slot, block));
  if (found == values_.end()) return nullptr;
  if (found->second == nullptr) found->second = &place_phi(slot, block);
  return found->second;
}

// A row of branches makes a long chain of dominators, so this goes by the slot's sites: the nearest is the latest.
Value* PhiBuilder::value_above(Slot slot, const Block& block) {
  const auto sites = std::span(sites_).first(first_sites_[slot + 1]).subspan(first_sites_[slot]);
  auto site = std::ranges::partition_point(
      sites, [&](const Block* each) { return dominance_.position(*each) <= dominance_.position(block); });
  while (site != sites.begin()) {
    if (!dominance_.dominates(**--site, block)) continue;
    if (Value* value = value_in(slot, **site)) return value;
  }
  return nullptr;
}

void PhiBuilder::write(Slot slot, Block& block, Value& value) { values_[key(slot, block)] = &value; }

Value& PhiBuilder::place_phi(Slot slot, Block& block) {
  Phi& phi = Builder({&block, block.instructions().first()}, site_).phi(types_[slot]);
  for (Block* predecessor : dominance_.predecessors(block)) open_edges_.push_back({slot, &phi, predecessor});
  return phi;
}

Value& PhiBuilder::undefined(Slot slot) {
  if (undefined_[slot] == nullptr) {
    undefined_[slot] = &Builder(Cursor::at_start_of(function_.entry_block()), site_).undef(types_[slot]);
  }
  return *undefined_[slot];
}

std::optional<PhiBuilder::Edge> PhiBuilder::next_edge() {
  if (next_open_edge_ == open_edges_.size()) return std::nullopt;
  const OpenEdge edge = open_edges_[next_open_edge_++];  // A copy, as the read may open more.
  return Edge{*edge.phi, *edge.predecessor, read(edge.slot, *edge.predecessor)};
}

void PhiBuilder::finish() {
  while (const std::optional<Edge> edge = next_edge()) edge->phi.add_source(edge->predecessor, edge->value, site_);
}

}  // namespace shakedown::ssa
