#include "oracles/interpreter/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace shakedown::interpreter {
namespace {

// A loop whose bound is an edge value never ends, so each attempt first gets a small share of the budget.
constexpr uint64_t kFirstShare = 64;
constexpr uint64_t kSecondShare = 8;
constexpr size_t kSecondChances = 4;
constexpr uint64_t kFewestSteps = 2000;

// So many runs are taken as they come, which is one tame and one with edge values. The rest are chosen for their paths.
constexpr size_t kRunsInOrder = 2;

// The runs are repeated after every pass, so no more are added once they take this share of the budget.
constexpr uint64_t kRepeatedShare = 32;

struct Candidate {
  explicit Candidate(Trial found) : trial(std::move(found)) {
    for (const Write& write : trial.run.memory.writes()) {
      if (write.is_live() && write.place != kDiscardFlag) ++(is_known(write.value) ? known : unknown);
    }
  }

  bool is_clear() const { return unknown <= known / 4; }

  // A run that is discarded at once, or that loses most of its values, would say little about a pass.
  bool is_telling() const { return known > 0 && is_clear(); }

  size_t new_blocks(const Coverage& covered) const { return is_clear() ? (trial.run.coverage & ~covered).count() : 0; }

  Trial trial;
  size_t known = 0;
  size_t unknown = 0;
};

std::vector<Trial> choose(std::vector<Candidate> candidates, const BehaviourOptions& options) {
  std::vector<Trial> chosen;
  uint64_t steps = 0;
  Coverage covered;
  const auto merit = [&](const Candidate& candidate) {
    return std::tuple(chosen.size() < kRunsInOrder ? 0 : candidate.new_blocks(covered), candidate.is_telling(),
                      candidate.is_telling() ? 0 : candidate.known);
  };
  while (!candidates.empty() && chosen.size() < options.wanted_runs) {
    if (chosen.size() >= kRunsInOrder && steps > options.step_budget / kRepeatedShare) break;
    const auto best = std::ranges::max_element(candidates, {}, merit);
    if (chosen.empty() || best->known > 0 || best->new_blocks(covered) > 0) {
      steps += best->trial.run.steps;
      covered |= best->trial.run.coverage;
      chosen.push_back(std::move(best->trial));
    }
    candidates.erase(best);
  }
  return chosen;
}

std::string cause_of(const Run& run) {
  if (run.status == Status::kOutOfSteps) return "out of steps";
  return fmt::format("{} at {}", run.status == Status::kUndecided ? "undecided" : "undefined behaviour", run.operation);
}

class Search {
 public:
  Search(Interpreter& interpreter, ShaderView shader, const BehaviourOptions& options)
      : interpreter_(interpreter), shader_(shader), options_(options) {}

  Trials run() && {
    const std::vector<Inputs> unfinished = try_each_attempt();
    if (telling_count_ == 0) try_for_longer(unfinished);
    if (candidates_.empty())
      return {{}, first_failure_.empty() ? "no inputs were tried" : std::move(first_failure_), std::move(cause_)};
    return {choose(std::move(candidates_), options_), {}};
  }

 private:
  uint64_t share(uint64_t divisor) const {
    return std::max(options_.step_budget / divisor, std::min(options_.step_budget, kFewestSteps));
  }

  // Once there are enough runs, up to half of the attempts go on looking for other paths, if there are branches.
  bool has_enough(unsigned attempts) const {
    if (telling_count_ < options_.wanted_runs) return false;
    return options_.wanted_runs <= kRunsInOrder || attempts >= options_.attempts / 2 || run_.coverage.none();
  }

  // Gives the inputs that ran out of steps.
  std::vector<Inputs> try_each_attempt() {
    Setting setting = Setting::of(shader_);
    if (options_.buffer) setting.buffer = *options_.buffer;
    std::vector<Inputs> unfinished;
    const uint64_t budget = share(kFirstShare);
    for (unsigned attempt = 0; attempt < options_.attempts && !has_enough(attempt); ++attempt) {
      const Inputs inputs(setting, options_.seed, attempt);
      if (attempt_run(inputs, budget) == Status::kOutOfSteps) unfinished.push_back(inputs);
      if (unfinished.size() * budget > options_.step_budget / 4 && unfinished.size() >= kSecondChances) break;
    }
    return unfinished;
  }

  // A long run is repeated after every pass, so one is enough.
  void try_for_longer(const std::vector<Inputs>& unfinished) {
    const Inputs* longest = nullptr;
    for (const Inputs& inputs : std::span(unfinished).first(std::min(unfinished.size(), kSecondChances))) {
      const Status status = attempt_run(inputs, share(kSecondShare));
      if (status == Status::kFinished) return;
      if (status == Status::kOutOfSteps && longest == nullptr) longest = &inputs;
    }
    if (longest != nullptr && candidates_.empty()) attempt_run(*longest, options_.step_budget);
  }

  Status attempt_run(const Inputs& inputs, uint64_t budget) {
    interpreter_.run(shader_, inputs, {budget}, run_);
    if (run_.is_defined()) {
      if (candidates_.emplace_back(Trial{inputs, run_}).is_telling()) ++telling_count_;
    } else if (first_failure_.empty() || (failed_for_steps_ && budget > share(kFirstShare))) {
      failed_for_steps_ = run_.status == Status::kOutOfSteps;
      first_failure_ = failed_for_steps_ ? fmt::format("no end within {} steps", budget) : run_.why;
      cause_ = cause_of(run_);
    }
    return run_.status;
  }

  Interpreter& interpreter_;
  ShaderView shader_;
  const BehaviourOptions& options_;

  Run run_;  // The latest.
  std::vector<Candidate> candidates_;
  size_t telling_count_ = 0;
  std::string first_failure_;
  std::string cause_;
  bool failed_for_steps_ = false;
};

}  // namespace

Trials find_defined_runs(Interpreter& interpreter, ShaderView shader, const BehaviourOptions& options) {
  return Search(interpreter, shader, options).run();
}

}  // namespace shakedown::interpreter
