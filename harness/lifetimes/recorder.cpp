#include "harness/lifetimes/recorder.h"

#include <algorithm>

#include "harness/lifetimes/names.h"
#include "harness/lifetimes/reach.h"

namespace shakedown::lifetimes {
namespace {

// Or was swept from such a tree, before it was frozen.
bool is_of_frozen_tree(const alloc::Header& block) {
  const alloc::Header* at = &block;
  while (at->state == alloc::State::kFreed && at->owner != nullptr) at = at->owner;
  return at->state == alloc::State::kFrozen;
}

std::string_view broken_rule(const alloc::Header& block, const Reach& reach, bool was_swept) {
  if (const auto found = reach.broken_rules.find(&block); found != reach.broken_rules.end()) return found->second;
  if (!block.is_alive() || reach.held.contains(block)) return "";
  if (block.owner == nullptr) return "leak";
  return was_swept && reach.held.contains(*block.owner) ? "garbage" : "";
}

}  // namespace

void Recorder::made(const alloc::Header& block, const alloc::Header* owner) {
  events_.push_back({&block, owner == block.owner ? nullptr : owner, true});
}

void Recorder::freed(const alloc::Header& block) { events_.push_back({&block, nullptr, false}); }

bool Recorder::end_step(std::string_view name, std::span<const alloc::Object* const> roots, bool sweeps) {
  const size_t position = position_of(name);
  bool has_changed = replay_events(position);
  const Reach reach = reach_from(roots);

  Step& step = record_.steps[position];
  Timeline::Point point{step.name};
  for (Followed& followed : followed_) {
    const alloc::Header& block = *followed.block;
    note_owner(followed);
    note_breach(followed, broken_rule(block, reach, sweeps), position);
    if (!block.is_alive()) {
      note_end(followed, name);
    } else if (reach.held.contains(block)) {
      followed.unreachable = kReachable;
      point.live += block.size;
    } else {
      point.garbage += block.size;
      if (followed.unreachable != kReachable) continue;
      followed.unreachable = position;
      step.left += block.size;
      has_changed = true;
    }
  }
  std::erase_if(followed_, [](const Followed& followed) { return !followed.block->is_alive(); });
  hold_.emplace();  // Lets go of this step's freed blocks.

  ++step.runs;
  step.live = std::max(step.live, point.live);
  step.garbage = std::max(step.garbage, point.garbage);
  if (has_changed && ++time_ <= Timeline::kMaxPoints) record_.timeline.points.push_back(std::move(point));
  return reach.is_safe;
}

Record Recorder::finish(std::string_view freed) {
  for (const Followed& followed : std::exchange(followed_, {})) note_end(followed, freed);
  sites_.clear();
  return std::exchange(record_, {});
}

size_t Recorder::position_of(std::string_view step) {
  const size_t position = std::ranges::find(record_.steps, step, &Step::name) - record_.steps.begin();
  if (position == record_.steps.size()) record_.steps.push_back({std::string(step)});
  return position;
}

// Says whether there were any.
bool Recorder::replay_events(size_t step) {
  std::erase_if(events_, [](const Event& event) { return is_of_frozen_tree(*event.block); });
  uint64_t& peak = record_.steps[step].peak;
  peak = std::max(peak, allocated_);
  for (const Event& event : events_) {
    if (event.is_birth) {
      allocated_ += event.block->size;
      peak = std::max(peak, allocated_);
      follow(event, step);
    } else {
      allocated_ -= std::min<uint64_t>(allocated_, event.block->size);  // It may be older than the recorder.
    }
  }
  return !std::exchange(events_, {}).empty();
}

void Recorder::follow(const Event& birth, size_t step) {
  const alloc::Header& block = *birth.block;
  const char* signature = block.made.function_name();
  Site*& site = sites_[{signature, block.layout}];
  if (site == nullptr) site = &record_.sites[{stable_function_name(signature), name_of(block.layout)}];
  followed_.push_back({&block, site, block.size, step, time_});
  if (birth.refused_by == nullptr) return;
  site->owners["frozen " + name_of(birth.refused_by->layout)] += {1, block.size};
  followed_.back().owner = &no_owner_;
  note_breach(followed_.back(), "frozen", step);
}

void Recorder::note_owner(Followed& followed) {
  const alloc::Header* owner = followed.block->owner;
  const std::string& name = owner == nullptr ? no_owner_ : name_of(owner->layout);
  if (std::exchange(followed.owner, &name) != &name) followed.site->owners[name] += {1, followed.size};
}

void Recorder::note_breach(Followed& followed, std::string_view rule, size_t step) {
  if (rule.empty() || std::exchange(followed.has_breach, true)) return;
  followed.site->breaches[{std::string(rule), record_.steps[step].name}] += {1, followed.size};
}

void Recorder::note_end(const Followed& followed, std::string_view freed) {
  const bool was_garbage = followed.unreachable != kReachable;
  const Life life = {record_.steps[followed.born].name, was_garbage ? record_.steps[followed.unreachable].name : "",
                     std::string(freed)};
  followed.site->lives[life] += {1, followed.size, time_ - followed.birth_time};
}

const std::string& Recorder::name_of(const alloc::Layout* layout) {
  const auto [entry, is_new] = type_names_.try_emplace(layout);
  if (is_new) entry->second = stable_type_name(layout);
  return entry->second;
}

}  // namespace shakedown::lifetimes
