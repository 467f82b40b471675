#include "ralloc/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "harness/lifetimes/record.h"
#include "harness/lifetimes/write.h"
#include "ralloc/options.h"
#include "ralloc/shared.h"
#include "ralloc/symbols.h"

namespace shakedown::ralloc {

constinit bool recording = false;

namespace {

// A step is named by the check that ends it, and is empty until then.
using StepName = std::shared_ptr<std::string>;

StepName step_named(std::string_view name) { return std::make_shared<std::string>(name); }

class Recorder {
 public:
  void born(uint64_t thread, const Object& object) {
    OpenStep& step = open_steps_[thread];
    followed_[object.cell] = {object, &site_for(*object.cell->made, *object.cell), object.cell->size, step.name, time_};
    allocated_ += object.cell->size;
    step.peak = std::max(step.peak, allocated_);
    step.has_changed = true;
  }

  // The end of a checked tree is a step of its own, or it would be laid to the first pass of the next.
  void freed(uint64_t thread, Block& top, bool with_children) {
    const auto next = [&](const Block* block) { return with_children ? next_owned(*block, top) : nullptr; };
    bool is_shader = false;
    for (const Block* at = &top; at != nullptr; at = next(at)) is_shader |= with_children && at->is_checked;
    OpenStep& step = open_steps_[thread];
    step.has_changed |= !is_shader;
    if (is_shader) count_run(*free_shader_, allocated_);
    for (Block* at = &top; at != nullptr; at = next(at)) {
      for_each_object(*at, [&](const Object& object) {
        const auto entry = followed_.extract(object.cell);
        if (entry) end_life(entry.mapped(), is_shader ? free_shader_ : step.name);
      });
    }
  }

  void breach(const Object& object, Rule rule, std::string_view pass) {
    const auto found = followed_.find(object.cell);
    if (found == followed_.end() || std::exchange(found->second.has_breach, true)) return;
    found->second.site->breaches[{name_of(rule), std::string(pass)}] += {1, object.cell->size};
  }

  lifetimes::Site& site_for(const Stack& stack, const Cell& cell) {
    lifetimes::Site*& site = sites_[{&stack, noun_of(cell)}];
    if (site == nullptr) site = &record_.sites[{site_of(stack).function, noun_of(cell)}];
    return *site;
  }

  void end_step(uint64_t thread, const Reach& reach, std::string_view pass) {
    OpenStep ended = std::exchange(open_steps_[thread], {.peak = allocated_});
    *ended.name = pass;
    lifetimes::Step& step = count_run(*ended.name, ended.peak);
    lifetimes::Timeline::Point point{step.name};
    for (Block* block = &reach.top(); block != nullptr; block = next_owned(*block, reach.top())) {
      for_each_object(*block, [&](const Object& object) {
        const auto found = followed_.find(object.cell);
        if (found == followed_.end()) return;
        Followed& followed = found->second;
        note_owner(followed);
        const bool is_needed = reach.needs(*object.cell);
        (is_needed ? point.live : point.garbage) += followed.size;
        if (is_needed) followed.unreachable = nullptr;
        if (is_needed || followed.unreachable) return;
        followed.unreachable = ended.name;
        step.left += followed.size;
        ended.has_changed = true;
      });
    }
    step.live = std::max(step.live, point.live);
    step.garbage = std::max(step.garbage, point.garbage);
    if (ended.has_changed && ++time_ <= lifetimes::Timeline::kMaxPoints) record_.timeline.points.push_back(point);
    settle_lives();
  }

  lifetimes::Record finish() {
    for (auto& [thread, step] : open_steps_) {
      *step.name = kOutsidePasses;
      if (step.has_changed) count_run(*step.name, step.peak);
    }
    const StepName never = step_named(lifetimes::kNever);
    for (auto& [cell, followed] : std::exchange(followed_, {})) end_life(followed, never);
    settle_lives();
    // What the program read is unknown, so every record claims the same input, and any two can be compared.
    record_.inputs = {{.name = program_invocation_short_name, .digest = "program", .peak = record_.peak()}};
    record_.timeline.input = record_.inputs[0].name;
    return record_;
  }

 private:
  struct OpenStep {
    StepName name = step_named("");
    uint64_t peak = 0;
    bool has_changed = false;
  };

  struct Followed {
    Object object;
    lifetimes::Site* site = nullptr;
    uint32_t size = 0;
    StepName born;
    uint64_t birth_time = 0;
    StepName unreachable = nullptr;
    std::optional<const lifetimes::Site*> owner = {};
    bool has_breach = false;
  };

  lifetimes::Step& count_run(const std::string& name, uint64_t peak) {
    const auto found = std::ranges::find(record_.steps, name, &lifetimes::Step::name);
    lifetimes::Step& step = found != record_.steps.end() ? *found : record_.steps.emplace_back(name);
    ++step.runs;
    step.peak = std::max(step.peak, peak);
    return step;
  }

  // With no types, an owner goes by its site.
  void note_owner(Followed& followed) {
    const Block* owner = followed.object.block->owner;
    const lifetimes::Site* site = owner == nullptr ? nullptr : &site_for(*owner->made, *owner);
    if (std::exchange(followed.owner, site) == site) return;
    const std::string name = owner == nullptr ? std::string(lifetimes::kNoOwner)
                                              : noun_of(*owner) + (" from " + site_of(*owner->made).function);
    followed.site->owners[name] += {1, followed.size};
  }

  void end_life(Followed& followed, const StepName& freed) {
    note_owner(followed);
    allocated_ -= followed.size;
    ended_lives_[{followed.site, followed.born, followed.unreachable, freed}] +=
        {1, followed.size, time_ - followed.birth_time};
  }

  // Enters those whose steps all have names by now.
  void settle_lives() {
    std::erase_if(ended_lives_, [](const auto& entry) {
      const auto& [site, born, unreachable, freed] = entry.first;
      if (born->empty() || freed->empty()) return false;
      site->lives[{*born, unreachable ? *unreachable : "", *freed}] += entry.second;
      return true;
    });
  }

  lifetimes::Record record_;
  std::unordered_map<const Cell*, Followed> followed_;
  std::map<uint64_t, OpenStep> open_steps_;  // By thread.
  std::map<std::tuple<lifetimes::Site*, StepName, StepName, StepName>, lifetimes::Amount> ended_lives_;
  std::map<std::pair<const Stack*, const char*>, lifetimes::Site*> sites_;
  const StepName free_shader_ = step_named("free_shader");
  uint64_t allocated_ = 0;
  uint64_t time_ = 0;  // The steps so far that changed memory.
};

constinit Shared<Recorder> recorder;

std::string partial_path() { return for_this_process(options().lifetimes + ".%p.partial"); }

[[noreturn]] void refuse_record() {
  const std::string why = std::strerror(errno);
  std::remove(partial_path().c_str());
  refuse("cannot write " + for_this_process(options().lifetimes) + ": " + why);
}

void write_partial(const std::string& text) {
  FILE* file = std::fopen(partial_path().c_str(), "we");
  if (file == nullptr || std::fputs(text.c_str(), file) == EOF || std::fclose(file) != 0) refuse_record();
}

}  // namespace

void start_recording() {
  recording = !options().lifetimes.empty();
  if (!recording) return;
  write_partial("");  // A wrong path should not cost a whole run.
  std::remove(partial_path().c_str());
}

void record_birth(const Thread& thread, const Object& object) {
  const Lock lock;
  recorder->born(thread.number, object);
}

void record_resize(const Thread& thread, Block& block) {
  const Lock lock;
  recorder->freed(thread.number, block, false);
}

void record_free(const Thread& thread, Block& top) {
  const Lock lock;
  recorder->freed(thread.number, top, true);
}

void record_breach(const Object& object, Rule rule, std::string_view pass) { recorder->breach(object, rule, pass); }

void record_trespass(const Cell& frozen, std::string_view pass) {
  recorder->site_for(*frozen.made, frozen).breaches[{name_of(Rule::kFrozen), std::string(pass)}] += {1, frozen.size};
}

void record_step(const Thread& thread, const Reach& reach, std::string_view pass) {
  recorder->end_step(thread.number, reach, pass);
}

void write_recording() {
  write_partial(lifetimes::write_record(recorder->finish()));
  if (std::rename(partial_path().c_str(), for_this_process(options().lifetimes).c_str()) != 0) refuse_record();
}

}  // namespace shakedown::ralloc
