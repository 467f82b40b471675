#include "harness/piglit/check_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/load/glsl_source.h"
#include "harness/own_road.h"
#include "harness/pass_runner.h"
#include "harness/piglit/limits.h"
#include "harness/piglit/link.h"
#include "harness/piglit/run_script.h"
#include "harness/piglit/stand_ins.h"
#include "harness/piglit/words.h"

namespace shakedown::piglit {
namespace {

constexpr std::string_view kLinkStep = "link";
constexpr std::string_view kPassesStep = "passes";

bool runs_shaders(const Command& command) {
  return std::holds_alternative<DrawRectangle>(command.action) || std::holds_alternative<Dispatch>(command.action);
}

// Each shader has limits of its own, but a script may hold hundreds.
Expected<void> check_tokens_in_all(std::string_view path, const Script& script, const LoadOptions& load) {
  const auto past = [&](size_t limit, std::string_view what) {
    return unsupported(fmt::format("{}: the shaders together are over the limit of {} {}", path, limit, what));
  };
  size_t tokens = 0;
  size_t tokens_made = 0;
  for (const auto& [stage, units] : script.shaders) {
    for (const glsl::Source& unit : units) {
      const Expected<glsl::Census> census = glsl::take_census(unit, parse_options(stage, glsl::Flavour::kOpenGl, load));
      if (!census) return {};  // Compiling stops at the same error, and reports it.
      tokens += census->tokens;
      tokens_made += census->tokens_made;
      if (tokens > kMaxScriptTokens) return past(kMaxScriptTokens, "tokens");
      if (tokens_made > kMaxScriptTokensMade) return past(kMaxScriptTokensMade, "tokens that the preprocessor makes");
    }
  }
  return {};
}

class ScriptCheck {
 public:
  ScriptCheck(const Script& script, const CheckOptions& options, CheckResult& result)
      : script_(script), options_(options), result_(result) {}

  void check(const LoadOptions& load) {
    if (!compile(load) || !links_as_expected()) return;
    const bool has_run = !script_.test.link_error && run();
    // Its own checks have shown what random inputs could not.
    if (result_.verdict == Verdict::kInconclusive && (has_run || script_.test.says_link)) result_.settle();
    if (!abandoned_.empty()) result_.worsen(Verdict::kInconclusive, abandoned_);
  }

 private:
  bool compile(const LoadOptions& load) {
    for (const auto& [stage, units] : script_.shaders) {
      Expected<Journey> journey =
          check_own_road(units, parse_options(stage, glsl::Flavour::kOpenGl, load), options_, result_);
      if (result_.verdict == Verdict::kFinding) return false;
      if (!journey && journey.error().kind == Rejection::Kind::kInvalid) {
        result_.add({"conformance", "compile-result", "rejected",
                     fmt::format("Every shader of a script must compile, and yet:\n{}", journey.error().message)},
                    kFrontEndStep);
      } else if (!journey) {
        result_.reject(journey.error());
      }
      if (!journey) return false;
      journeys_.push_back(std::move(*journey));
    }
    result_.roads = {"own"};
    return true;
  }

  std::optional<std::string> link_error() const {
    std::vector<CompiledStage> stages;
    for (const Journey& journey : journeys_) {
      if (journey.link_error) return journey.link_error->message;
      stages.push_back({journey.first.get(), journey.language});
    }
    return find_link_error(stages);
  }

  bool links_as_expected() {
    options_.announce(kLinkStep);
    const std::optional<std::string> error = link_error();
    const std::optional<Line>& expected = script_.test.link_error;
    if (error.has_value() == expected.has_value()) return true;
    result_.add(
        {"conformance", "link-result", error ? "rejected" : "accepted",
         error ? fmt::format("The program must link, and yet:\n{}", *error)
               : fmt::format("Line {} says that the program must not link, and yet it does.", expected->number)},
        kLinkStep);
    return false;
  }

  void refuse_stand_ins() const {
    const auto first = std::ranges::find_if(script_.test.commands, runs_shaders);
    if (first == script_.test.commands.end()) return;
    for (const Journey& journey : journeys_) {
      if (const auto name = find_stand_in(*journey.first)) {
        lacking(first->line, fmt::format("running a shader that uses `{}`", *name));
      }
    }
  }

  ScriptRun run_on(std::span<const StageCode> stages, LaidOutBy layout, std::string_view step) const {
    const auto announce = [&] { options_.announce(step); };
    announce();
    return run_script(script_, stages, layout, {options_.behaviour.step_budget, announce});
  }

  // Says whether there were probes, and they held.
  bool run() {
    refuse_stand_ins();
    std::vector<StageCode> before_passes;
    std::vector<StageCode> after_passes;
    for (const Journey& journey : journeys_) {
      before_passes.push_back({journey.first.get(), *journey.first});
      if (journey.last) after_passes.push_back({journey.first.get(), *journey.last});
    }
    const ScriptRun before = run_on(before_passes, LaidOutBy::kInterpreter, kFrontEndStep);
    if (!record(before, kFrontEndStep, "before") || after_passes.size() != journeys_.size()) return false;

    ScriptRun after = run_on(after_passes, LaidOutBy::kCompiler, kPassesStep);
    // Where the program was undefined, the passes were free to make it do something else.
    if (after.wrong && before.assumed_at && *before.assumed_at <= after.wrong->line.number) after.wrong.reset();
    return record(after, kPassesStep, "after") && before.compared != 0;
  }

  // Says whether it reached the end of the script.
  bool record(const ScriptRun& run, std::string_view step, std::string_view when) {
    result_.compared += run.compared;
    result_.compared_exactly += run.compared_exactly;
    if (!run.abandoned.empty()) abandoned_ = fmt::format("{} the passes, at {}", when, run.abandoned);
    if (!run.wrong) return run.abandoned.empty();

    const auto& [line, subject, difference] = *run.wrong;
    std::string detail =
        fmt::format("Line {}: {}\nIt fails {} the passes: {}.", line.number, trim(line.text), when, difference);
    if (!run.assumption.empty()) detail += fmt::format("\nThat may be because {}.", run.assumption);
    result_.add({"conformance", "probe", std::string(subject), std::move(detail)}, step);
    return false;
  }

  const Script& script_;
  const CheckOptions& options_;
  CheckResult& result_;
  std::vector<Journey> journeys_;  // In the pipeline's order.
  std::string abandoned_;
};

}  // namespace

void check_script(std::string_view path, std::string_view text, const LoadOptions& load, const CheckOptions& options,
                  CheckResult& result) {
  const Expected<Script> script = parse_script(path, text);
  if (!script) return result.reject(script.error());
  if (const Expected<void> size = check_tokens_in_all(path, *script, load); !size) return result.reject(size.error());
  try {
    ScriptCheck(*script, options, result).check(load);
  } catch (const Refusal& refusal) {
    result.reject(refusal.in_file(path));
  }
}

}  // namespace shakedown::piglit
