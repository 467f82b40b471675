#include "oracles/interpreter/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace shakedown::interpreter {
namespace {

// A loop whose bound is an edge value never ends, so each attempt first gets a small share of the budget.
constexpr uint64_t kFirstShare = 64;
constexpr uint64_t kSecondShare = 8;
constexpr size_t kSecondChances = 4;
constexpr uint64_t kFewestSteps = 2000;

struct Yield {
  size_t known = 0;
  size_t unknown = 0;

  // A run that is discarded at once, or that loses most of its values, would say little about a pass.
  bool is_telling() const { return known > 0 && unknown <= known / 4; }
};

Yield yield_of(const Run& run) {
  Yield yield;
  for (const Write& write : run.memory.writes()) {
    if (write.is_live() && write.place != kDiscardFlag) ++(is_known(write.value) ? yield.known : yield.unknown);
  }
  return yield;
}

class Search {
 public:
  Search(Interpreter& interpreter, const ssa::Shader& shader, const BehaviourOptions& options)
      : interpreter_(interpreter), shader_(shader), options_(options) {}

  Trials run() && {
    const std::vector<Inputs> unfinished = try_each_attempt();
    if (telling_.empty()) try_for_longer(unfinished);
    add_best_of_the_rest();
    if (!telling_.empty()) return {std::move(telling_), {}};
    return {{}, first_failure_.empty() ? "no inputs were tried" : std::move(first_failure_)};
  }

 private:
  uint64_t share(uint64_t divisor) const {
    return std::max(options_.step_budget / divisor, std::min(options_.step_budget, kFewestSteps));
  }

  // Gives the inputs that ran out of steps.
  std::vector<Inputs> try_each_attempt() {
    Setting setting = Setting::of(shader_);
    if (options_.buffer) setting.buffer = *options_.buffer;
    std::vector<Inputs> unfinished;
    const uint64_t budget = share(kFirstShare);
    for (unsigned attempt = 0; attempt < options_.attempts && telling_.size() < options_.wanted_runs; ++attempt) {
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
    if (longest != nullptr && others_.empty()) attempt_run(*longest, options_.step_budget);
  }

  Status attempt_run(const Inputs& inputs, uint64_t budget) {
    interpreter_.run(shader_, inputs, {budget}, run_);
    const Status status = run_.status;
    if (status == Status::kFinished) {
      (yield_of(run_).is_telling() ? telling_ : others_).push_back({inputs, std::exchange(run_, {})});
    } else if (first_failure_.empty() || (failed_for_steps_ && budget > share(kFirstShare))) {
      failed_for_steps_ = status == Status::kOutOfSteps;
      first_failure_ = failed_for_steps_ ? fmt::format("no end within {} steps", budget) : run_.why;
    }
    return status;
  }

  // Of the runs that write nothing known, one is kept: it shows a pass that adds a write, or loses a discard.
  void add_best_of_the_rest() {
    while (!others_.empty() && telling_.size() < options_.wanted_runs) {
      const auto best =
          std::ranges::max_element(others_, {}, [](const Trial& trial) { return yield_of(trial.run).known; });
      telling_.push_back(std::move(*best));
      others_.erase(best);
      if (yield_of(telling_.back().run).known == 0) return;
    }
  }

  Interpreter& interpreter_;
  const ssa::Shader& shader_;
  const BehaviourOptions& options_;

  Run run_;
  std::vector<Trial> telling_;
  std::vector<Trial> others_;
  std::string first_failure_;
  bool failed_for_steps_ = false;
};

}  // namespace

Trials find_defined_runs(Interpreter& interpreter, const ssa::Shader& shader, const BehaviourOptions& options) {
  return Search(interpreter, shader, options).run();
}

}  // namespace shakedown::interpreter
