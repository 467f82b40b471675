// `shakedown repro`

#include <fmt/core.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/case_options.h"
#include "cli/commands.h"
#include "cli/debugger.h"
#include "cli/terminal.h"
#include "harness/against/target.h"
#include "harness/load/text.h"
#include "harness/markup.h"
#include "harness/plural.h"
#include "harness/reduce/store.h"
#include "harness/replay/judgement.h"
#include "harness/replay/line_diff.h"
#include "harness/replay/scene.h"
#include "harness/result_json.h"

namespace shakedown::cli {
namespace {

using replay::Outcome;

constexpr size_t kMaxShownLines = 200;

void apply_options(const Arguments& arguments, replay::Case& replayed) {
  override_recorded(arguments, replayed);
  if (arguments.against && replayed.against && replayed.against->name == arguments.against->name) {
    replayed.against->is_from_record = false;  // Its version stays, to be shown beside today's.
  } else if (arguments.against) {
    replayed.against = arguments.against;
  }
}

replay::Scene scene_of(const replay::Case& replayed, const Finding* finding) {
  return finding != nullptr && replay::has_scene(*finding) ? replay::look_at(replayed, finding->pass) : replay::Scene();
}

void print_excerpt(std::string_view text, bool is_diff) {
  const bool has_colour = is_diff && isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  const std::vector<std::string_view> lines = loading::split(text, "\n");
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), kMaxShownLines))) {
    const bool is_marked = has_colour && (line.front() == '-' || line.front() == '+');
    fmt::print("{}{}{}\n",
               !is_marked            ? ""
               : line.front() == '-' ? "\x1b[31m"
                                     : "\x1b[32m",
               line, is_marked ? "\x1b[m" : "");
  }
  if (lines.size() > kMaxShownLines) {
    fmt::print("... and {}: --json has them all, and `shakedown reduce` makes them few.\n",
               count_of(lines.size() - kMaxShownLines, "more line"));
  }
}

void print_scene(std::string_view pass, const replay::Scene& scene) {
  if (scene.before.empty()) return;
  const std::string step = scene.run > 1 ? fmt::format("{} (run {})", pass, scene.run) : std::string(pass);
  if (scene.after.empty()) {
    fmt::print("The IR before {}, which left none that can be printed:\n", step);
    print_excerpt(scene.before, false);
  } else if (pass == kTreeToSsa) {
    fmt::print("The IR before {}:\n", step);
    print_excerpt(scene.before, false);
    fmt::print("\nThe IR after it:\n");
    print_excerpt(scene.after, false);
  } else if (scene.before == scene.after) {
    fmt::print("The IR is printed the same before and after {}.\n", step);
  } else {
    fmt::print("--- before {}\n+++ after {}\n", step, step);
    print_excerpt(replay::line_diff(scene.before, scene.after), true);
  }
  fmt::print("\n");
}

void print_versions(const replay::OutsideTarget& recorded) {
  const replay::OutsideTarget present = against::probe(recorded.name).value_or(recorded);
  fmt::print("{}", against_line(present));
  if (present.version != recorded.version) fmt::print("found with: {}\n", recorded.version);
}

// Nothing, unless `path` is a finding's folder.
void name_reduced_case(const std::string& path) {
  if (const std::optional<replay::Case> reduced = reduce::load_reduced(path)) {
    const std::filesystem::path file = std::filesystem::path(path) / ("reduced." + reduced->extension);
    fmt::print("reduced: {}\n", replay::repro_command(file.string(), *reduced));
  }
}

class ReproRun {
 public:
  explicit ReproRun(const Arguments& arguments) : arguments_(arguments) {}

  ExitStatus run(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
      if (auto replayed = replay::load_case(path)) {
        apply_options(arguments_, *replayed);
        const CheckResult result = replay::run_case(*replayed);
        const replay::Judgement judgement = judge(*replayed, result);
        if (arguments_.breaks && judgement.finding != nullptr) return break_before(*replayed, judgement.finding->pass);
        report(path, *replayed, result, judgement);
      } else {
        report_unread(path, replayed.error());
      }
      std::fflush(stdout);
    }
    if (paths.size() > 1 && !arguments_.json) print_summary(paths.size());
    if (count(Outcome::kReproduces) + count(Outcome::kFailsDifferently) > 0) return ExitStatus::kFinding;
    if (has_unreadable_) return ExitStatus::kWrongCall;
    return count(Outcome::kCannotJudge) > 0 ? ExitStatus::kCannotJudge : ExitStatus::kClean;
  }

 private:
  void report(const std::string& path, const replay::Case& replayed, const CheckResult& result,
              const replay::Judgement& judgement) {
    ++outcomes_[std::to_underlying(judgement.outcome)];
    const replay::Scene scene = scene_of(replayed, judgement.finding);
    if (arguments_.json) return print_json(path, replayed, result, judgement, scene);
    if (judgement.finding != nullptr) {
      fmt::print("{}\n", judgement.finding->report(path));
      print_scene(judgement.finding->pass, scene);
      if (!replayed.alteration.empty()) fmt::print("Note that {}.\n", replayed.alteration);
    }
    if (replayed.against && !replay::obstacle_to(replayed)) print_versions(*replayed.against);
    if (!replayed.faults.empty()) fmt::print("planted: {}\n", fmt::join(replayed.faults, ", "));
    if (judgement.finding != nullptr) name_reduced_case(path);
    fmt::print("{}: {}: {}\n", path, name_of(judgement.outcome), judgement.why);
  }

  void report_unread(const std::string& path, const replay::LoadError& error) {
    ++outcomes_[std::to_underlying(Outcome::kCannotJudge)];
    has_unreadable_ |= !error.needs_other_version;
    wrong_call(error.message);
    const CheckResult result = {.verdict = error.needs_other_version ? Verdict::kUnsupported : Verdict::kInvalid,
                                .reason = error.message};
    if (arguments_.json) print_json(path, {}, result, {Outcome::kCannotJudge, error.message}, {});
  }

  static void print_json(const std::string& path, const replay::Case& replayed, const CheckResult& result,
                         const replay::Judgement& judgement, const replay::Scene& scene) {
    using nlohmann::json;
    json line = json::parse(to_json_line(path, result));
    line["outcome"] = name_of(judgement.outcome);
    line["why"] = judgement.why;
    line["expected"] = replayed.finding ? json(replayed.finding->signature()) : json();
    line["before"] = scene.before;
    line["after"] = scene.after;
    line["diff"] = scene.after.empty() ? "" : replay::line_diff(scene.before, scene.after);
    fmt::print("{}", json_line(line));
  }

  void print_summary(size_t cases) const {
    std::vector<std::string> counts;
    for (size_t index = 0; index < outcomes_.size(); ++index) {
      if (outcomes_[index] > 0) counts.push_back(fmt::format("{}: {}", name_of(Outcome(index)), outcomes_[index]));
    }
    fmt::print("\n{}; {}\n", count_of(cases, "case"), fmt::join(counts, ", "));
  }

  uint64_t count(Outcome outcome) const { return outcomes_[std::to_underlying(outcome)]; }

  const Arguments& arguments_;
  std::array<uint64_t, std::to_underlying(Outcome::kCannotJudge) + 1> outcomes_{};
  bool has_unreadable_ = false;
};

}  // namespace

ExitStatus repro(const Arguments& arguments) {
  const auto paths = replay::find_cases(arguments.paths);
  if (!paths) return wrong_call(paths.error());
  if (arguments.breaks && paths->size() > 1) {
    return wrong_call(fmt::format("--break takes one finding, and there are {}", paths->size()));
  }
  return ReproRun(arguments).run(*paths);
}

}  // namespace shakedown::cli
