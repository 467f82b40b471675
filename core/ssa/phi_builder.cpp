#include "core/ssa/phi_builder.h"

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
  std::vector<Block*> work(writers.begin(), writers.end());
  while (!work.empty()) {
    const Block& writer = *work.back();
    work.pop_back();
    for (Block* join : frontiers_[writer.id()]) {
      if (values_.emplace(key(slot, *join), nullptr).second) work.push_back(join);
    }
  }
  return slot;
}

Value& PhiBuilder::read(Slot slot, Block& block) {
  Value* value = nullptr;
  for (Block* above = &block; value == nullptr && above != nullptr; above = dominance_.immediate_dominator(*above)) {
    const auto found = values_.find(key(slot, *above));
    if (found == values_.end()) continue;
    if (found->second == nullptr) found->second = &place_phi(slot, *above);
    value = found->second;
  }
  if (value == nullptr) value = &undefined(slot);
  write(slot, block, *value);
  return *value;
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
