#include "ralloc/stale.h"

#include "ralloc/finding.h"
#include "ralloc/shared.h"
#include "ralloc/suppressions.h"

namespace shakedown::ralloc {
namespace {

constinit Shared<std::unordered_map<Finding, bool, HashFinding>> stale_fields;

bool is_stale_field(const Object& holder, uint32_t offset) {
  const Finding field = {.rule = Rule::kDangling,
                         .subject = holder.cell->made,
                         .offset = field_offset(*holder.cell, offset),
                         .first_word = word_at(holder.bytes())};
  const auto [entry, is_new] = stale_fields->try_emplace(field);
  if (is_new) entry->second = is_stale(field);
  return entry->second;
}

}  // namespace

bool crosses_stale_field(const Reach& reach, uint32_t position) {
  if (!has_stale_lines()) return false;
  const std::vector<Reach::Edge>& reached = reach.reached();
  for (const Reach::Edge* edge = &reached[position]; edge->holder != Reach::kNoHolder; edge = &reached[edge->holder]) {
    if (is_stale_field(reached[edge->holder].target, edge->offset)) return true;
  }
  return false;
}

SoundPaths::SoundPaths(const Reach& reach) {
  positions_.reserve(reach.reached().size());
  for (const Reach::Edge& edge : reach.reached()) {
    if (edge.holder == Reach::kNoHolder) add(edge);
  }
  for (uint32_t position = 0; position < reached_.size(); ++position) {
    const Object holder = reached_[position].target;
    for (uint32_t offset = 0; offset + sizeof(void*) <= size_to_scan(*holder.cell); offset += sizeof(void*)) {
      const Object target = object_at(word_at(holder.bytes() + offset));
      if (target && reach.was_reached(*target.cell) && !position_of(target) && !is_stale_field(holder, offset)) {
        add({target, position, offset});
      }
    }
  }
}

std::optional<uint32_t> SoundPaths::position_of(const Object& object) const {
  const auto found = positions_.find(object.cell);
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

void SoundPaths::add(const Reach::Edge& edge) {
  positions_.emplace(edge.target.cell, reached_.size());
  reached_.push_back(edge);
}

}  // namespace shakedown::ralloc
