#include "core/ssa/phi_builder.h"

#include <algorithm>
#include <unordered_set>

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

// Appends the writers and their iterated frontier, in the order of the text.
void PhiBuilder::add_sites(std::vector<Block*>& sites, std::span<Block* const> writers,
                           FunctionRef<bool(const Block&)> is_new_join) const {
  const size_t first = sites.size();
  sites.insert(sites.end(), writers.begin(), writers.end());
  for (size_t next = first; next < sites.size(); ++next) {
    for (Block* join : frontiers_[sites[next]->id()]) {
      if (is_new_join(*join)) sites.push_back(join);
    }
  }
  std::ranges::sort(std::span(sites).subspan(first), {}, [&](const Block* site) { return dominance_.position(*site); });
}

// A row of branches makes a long chain of dominators, so this goes by the sites: the nearest is the latest.
Block* PhiBuilder::nearest_site(std::span<Block* const> sites, const Block& block,
                                FunctionRef<bool(const Block&)> counts) const {
  auto site = std::ranges::partition_point(
      sites, [&](const Block* each) { return dominance_.position(*each) <= dominance_.position(block); });
  while (site != sites.begin()) {
    --site;
    if (dominance_.dominates(**site, block) && counts(**site)) return *site;
  }
  return nullptr;
}

size_t PhiBuilder::count_sources(std::span<Block* const> writers, std::span<Block* const> readers, size_t limit) const {
  std::unordered_set<const Block*> joins;
  std::vector<Block*> sites;
  add_sites(sites, writers, [&](const Block& join) { return joins.insert(&join).second; });
  if (joins.empty()) return 0;

  const std::unordered_set<const Block*> writing(writers.begin(), writers.end());
  std::unordered_set<const Block*> seen;
  std::vector<const Block*> needed(readers.begin(), readers.end());  // At their starts.
  const auto need_at_end = [&](const Block& block) {
    const Block* site = nearest_site(sites, block, [](const Block&) { return true; });
    if (site != nullptr && !writing.contains(site)) needed.push_back(site);
  };
  size_t count = 0;
  while (!needed.empty()) {
    const Block& block = *needed.back();
    needed.pop_back();
    if (!seen.insert(&block).second) continue;
    if (joins.contains(&block)) {
      count += dominance_.predecessors(block).size();
      if (count > limit) break;
      for (const Block* predecessor : dominance_.predecessors(block)) need_at_end(*predecessor);
    } else if (const Block* above = dominance_.immediate_dominator(block)) {
      need_at_end(*above);
    }
  }
  return count;
}

PhiBuilder::Slot PhiBuilder::add_slot(ValueType type, std::span<Block* const> writers) {
  const auto slot = static_cast<Slot>(types_.size());
  types_.push_back(type);
  undefined_.push_back(nullptr);
  add_sites(sites_, writers, [&](const Block& join) { return values_.emplace(key(slot, join), nullptr).second; });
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

Value* PhiBuilder::value_above(Slot slot, const Block& block) {
  const auto sites = std::span(sites_).first(first_sites_[slot + 1]).subspan(first_sites_[slot]);
  Block* site = nearest_site(sites, block, [&](const Block& each) { return values_.contains(key(slot, each)); });
  return site != nullptr ? value_in(slot, *site) : nullptr;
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
