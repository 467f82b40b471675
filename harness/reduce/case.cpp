// The order is chosen for speed. First the settings are made as cheap as the bug allows, and the passes as few. Then
// the shader shrinks. Last the settings go back to `check`'s own, so that a short command shows the bug.

#include "harness/reduce/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "harness/crash.h"
#include "harness/load/word_bytes.h"
#include "harness/pass_runner.h"
#include "harness/reduce/judge.h"
#include "harness/reduce/shader.h"

namespace shakedown::reduce {
namespace {

using replay::Case;
using Change = FunctionRef<void(Case&)>;

// A variant often loops for ever, and must not hold the others up.
constexpr uint64_t kTrialSteps = 20'000;
constexpr std::chrono::seconds kTrialTimeout(5);

using SettingChange = void (*)(Case&);

constexpr auto kCheapSettings = std::to_array<SettingChange>({
    [](Case& trial) {
      if (trial.load.roads == Roads::kBoth && trial.extension != "spv") trial.load.roads = Roads::kOwn;
    },
    [](Case& trial) {
      trial.load.validate = trial.load.validate && trial.extension != "spv";
      trial.options.validate_output = false;
    },
    [](Case& trial) {
      // More sets of inputs let a wrong value outlive an edit that moves its operands. No other finding needs them.
      const bool needs_runs = trial.finding->oracle == "behaviour" || trial.finding->rule == "round-trip";
      BehaviourOptions& inputs = trial.options.behaviour;
      inputs.wanted_runs = needs_runs ? std::max(inputs.wanted_runs, BehaviourOptions().wanted_runs) : 1;
      inputs.attempts = std::max(inputs.attempts, inputs.wanted_runs);
      inputs.step_budget = std::min(inputs.step_budget, kTrialSteps);
    },
    [](Case& trial) { trial.timeout = std::min<std::chrono::milliseconds>(trial.timeout, kTrialTimeout); },
});

constexpr auto kPlainSettings = std::to_array<SettingChange>({
    [](Case& trial) {
      trial.load = {.stage = trial.load.stage, .roads = trial.load.roads, .validate = trial.load.validate};
    },
    [](Case& trial) { trial.load.validate = trial.options.validate_output = true; },
    [](Case& trial) {
      trial.options.behaviour = {.seed = trial.options.behaviour.seed, .buffer = trial.options.behaviour.buffer};
    },
});

template <class T>
std::vector<T> without_range(std::vector<T> items, size_t first, size_t size) {
  items.erase(items.begin() + first, items.begin() + first + size);
  return items;
}

class CaseReduction {
 public:
  CaseReduction(const Case& original, const CaseOptions& options)
      : original_(original), options_(options), judge_(original), state_{original} {}

  Reduction run() && {
    if (Case script = best(); drop_commands(script)) attempt([&](Case& trial) { trial = script; });
    assemble();
    make_trials_cheap();
    shrink_passes();
    if (judge_.can_judge_shaders()) {
      do {
        shrink_shader();
      } while (shrink_passes());
    }
    shrink_inputs();
    state_.end = is_stopped()                 ? Reduction::End::kStopped
                 : judge_.can_judge_shaders() ? Reduction::End::kNothingLeft
                                              : Reduction::End::kShaderBeyondJudging;
    if (best().shader == original_.shader && best().options.passes == original_.options.passes && is_stopped()) {
      return {original_, state_.trials, state_.end};
    }
    attempt_each(kPlainSettings);
    state_.trials = judge_.trials();

    // Trials share a process and are impatient, so the result must stand up alone. Steps back are taken if it does not.
    for (history_.push_back(best()); !history_.empty(); history_.pop_back()) {
      history_.back().timeout = original_.timeout;
      std::expected<Case, std::string> confirmed = confirm(history_.back());
      if (confirmed) return {std::move(*confirmed), state_.trials, state_.end};
      state_.end = Reduction::End::kUnsteady;
    }
    return {original_, state_.trials, state_.end};
  }

 private:
  Case& best() { return state_.best; }

  bool is_stopped() {
    state_.trials = judge_.trials();
    if (options_.on_progress) options_.on_progress(state_);
    return options_.should_stop && options_.should_stop();
  }

  bool attempt(Change change) {
    Case changed = best();
    change(changed);
    judge_.use_settings_of(changed);
    const bool is_taken = judge_.shows_bug(changed.shader, changed.options.passes) && judge_.is_sound(changed.shader);
    if (is_taken) {
      best() = std::move(changed);
    } else {
      judge_.use_settings_of(best());
    }
    return is_taken;
  }

  bool attempt_passes(const PassList& passes) {
    if (!judge_.shows_bug(best().shader, passes)) return false;
    best().options.passes = passes;
    return true;
  }

  // All together if they can be, and otherwise one by one.
  void attempt_each(std::span<const SettingChange> changes) {
    const auto all = [&](Case& trial) {
      for (const SettingChange change : changes) change(trial);
    };
    if (attempt(all)) return;
    for (const SettingChange change : changes) {
      if (!is_stopped()) attempt(change);
    }
  }

  // Assembly is edited as a binary, which is also what other tools want.
  void assemble() {
    const Expected<Input> input = identify(best().file_name(), best().shader);
    if (!input || input->kind != Input::Kind::kAssembly || is_syntax_unsafe()) return;
    const Expected<Words> words = load(*input);
    if (!words) return;
    attempt([&](Case& trial) {
      trial.shader = bytes_of(*words);
      trial.extension = "spv";
    });
  }

  void make_trials_cheap() {
    if (!is_stopped()) attempt_each(kCheapSettings);
    if (is_stopped() || best().load.roads != Roads::kBoth || best().extension == "spv") return;
    attempt([](Case& trial) { trial.load.roads = Roads::kGlslang; });
  }

  bool shrink_passes() {
    if (is_stopped() || (best().options.passes && best().options.passes->empty())) return false;
    const Pass* guilty = find_pass(best().finding->pass);
    const PassList fewest = guilty != nullptr ? PassList{guilty} : PassList();
    if (best().options.passes == fewest) return false;
    if (attempt_passes(fewest)) return true;

    bool has_shrunk = false;
    if (!best().options.passes) {
      judge_.shows_bug(best().shader, std::nullopt);
      PassList listed;
      for (const Pass* pass : judge_.passes_run()) {
        if (may_follow(listed, *pass)) listed.push_back(pass);
      }
      has_shrunk = attempt_passes(listed);
      if (!has_shrunk) return false;
    }
    return try_edits(
               Pace::kHalving, [&] { return is_stopped(); }, [&] { return best().options.passes->size(); },
               [&](size_t first, size_t size) {
                 return attempt_passes(without_range(*best().options.passes, first, size));
               }) ||
           has_shrunk;
  }

  bool is_syntax_unsafe() {
    const Finding& finding = *best().finding;
    return finding.oracle == "crash" && (finding.pass == kParseStep || finding.pass == kLoadStep);
  }

  void shrink_shader() {
    const auto holds = [&](std::string_view shader) {
      return judge_.shows_bug(shader, best().options.passes) && judge_.is_sound(shader);
    };
    const auto keep = [&](std::string_view shader) {
      if (history_.empty() || best().shader.size() * 2 < history_.back().shader.size()) history_.push_back(best());
      best().shader = shader;
    };
    reduce_shader(best().file_name(), best().shader, holds,
                  {.load = best().load,
                   .should_stop = [&] { return is_stopped(); },
                   .on_improvement = keep,
                   .validates_last = true,
                   .ignores_syntax = is_syntax_unsafe()});
  }

  // Drawn inputs are better than given ones, and the default seed than another. Given words are cut short, and zeroed.
  void shrink_inputs() {
    const auto buffer = [](Case& trial) -> std::optional<Words>& { return trial.options.behaviour.buffer; };
    if (is_stopped()) return;
    if (best().options.behaviour.seed != 0) attempt([](Case& trial) { trial.options.behaviour.seed = 0; });
    if (!buffer(best()) || attempt([&](Case& trial) { buffer(trial).reset(); })) return;
    for (size_t cut = buffer(best())->size() / 2; cut > 0 && !is_stopped();) {
      const size_t size = buffer(best())->size();
      if (cut >= size || !attempt([&](Case& trial) { buffer(trial)->resize(size - cut); })) cut /= 2;
    }
    std::vector<size_t> nonzero;
    const auto list = [&] {
      nonzero.clear();
      for (size_t index = 0; index < buffer(best())->size(); ++index) {
        if ((*buffer(best()))[index] != 0) nonzero.push_back(index);
      }
      return nonzero.size();
    };
    try_edits(
        Pace::kHalving, [&] { return is_stopped(); }, list,
        [&](size_t first, size_t size) {
          return attempt([&](Case& trial) {
            for (const size_t index : std::span(nonzero).subspan(first, size)) (*buffer(trial))[index] = 0;
          });
        });
  }

  const Case& original_;
  const CaseOptions& options_;
  Judge judge_;
  Reduction state_;
  std::vector<Case> history_;  // Earlier bests, each less than half the size of the one before.
};

}  // namespace

std::expected<Case, std::string> confirm(Case doubted) {
  if (std::optional<std::string> obstacle = replay::obstacle_to(doubted)) return std::unexpected(std::move(*obstacle));
  const CheckResult result = replay::run_case(doubted);
  if (const Finding* same = replay::find_same_bug(doubted, result)) {
    doubted.finding = *same;
    return doubted;
  }
  if (!result.findings.empty()) {
    return std::unexpected(fmt::format("it now fails in another way, as {}", result.findings.front().signature()));
  }
  const bool lacks_sanitizers = doubted.needs_sanitizers && !has_sanitizers();
  return std::unexpected(lacks_sanitizers
                             ? "only the sanitize build can see its finding"
                             : fmt::format("it has no finding: its verdict is {}{}{}", name_of(result.verdict),
                                           result.reason.empty() ? "" : ": ", result.reason));
}

Reduction reduce_case(const Case& original, const CaseOptions& options) {
  return CaseReduction(original, options).run();
}

}  // namespace shakedown::reduce
