#include "harness/replay/judgement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "harness/crash.h"
#include "harness/pass_runner.h"

namespace shakedown::replay {
namespace {

constexpr auto kReadingSteps = std::to_array({kLoadStep, kParseStep, kFrontEndStep, kReadStep, kFreeStep});

// One of two machines may have had no symbolizer, and libFuzzer prints no stack when memory runs out.
bool is_same_crash_but_for_stack(const Finding& first, const Finding& second) {
  return first.oracle == "crash" && second.oracle == "crash" && first.rule == second.rule &&
         first.pass == second.pass && (first.subject.empty() || second.subject.empty());
}

bool compares_runs(const Finding& finding) {
  return finding.oracle == "behaviour" || finding.oracle == "conformance" ||
         (finding.rule == "round-trip" && !finding.subject.starts_with("invalid") &&
          !finding.subject.starts_with("unreadable"));
}

// Where a reader crashed on bad input, to refuse that input is the mend.
bool is_mended_by_rejection(const Case& replayed, Verdict verdict) {
  if (!replayed.finding) return replayed.is_artifact;
  const Finding& finding = *replayed.finding;
  if (compares_runs(finding) || std::ranges::count(kReadingSteps, finding.pass) == 0) return false;
  return verdict == Verdict::kInvalid || finding.oracle == "crash" || replayed.target.ends_with("-bytes");
}

// As when our front end has come to lack a feature, and the shader takes glslang's road alone.
bool misses_guilty_step(const Case& replayed, const CheckResult& result) {
  const std::string& step = replayed.finding->pass;
  const Pass* pass = find_pass(step);
  if (pass != nullptr && replayed.options.passes && std::ranges::count(*replayed.options.passes, pass) == 0) {
    return false;  // It was left out on purpose.
  }
  if (step == kRoadsStep) return result.roads.size() < 2;
  if (step == kParseStep || step == kFrontEndStep || step == kTreeToSsa) {
    return !result.roads.empty() && result.roads.front() != "own";
  }
  return pass != nullptr && std::ranges::count(result.passes, step, &PassCounts::pass) == 0;
}

// Why a run with no finding does not show that the bug is gone.
std::optional<std::string> doubt_about(const Case& replayed, const CheckResult& result) {
  if (std::optional<std::string> obstacle = obstacle_to(replayed)) return obstacle;
  if (!replayed.alteration.empty()) return replayed.alteration;
  if (replayed.needs_sanitizers && !has_sanitizers()) {
    return "a sanitizer found it, and this build has none; use the one from `ci/build sanitize`";
  }
  if (result.verdict == Verdict::kInvalid || result.verdict == Verdict::kUnsupported) {
    if (is_mended_by_rejection(replayed, result.verdict)) return std::nullopt;
    return fmt::format("the shader is {}: {}", name_of(result.verdict), result.reason);
  }
  if (!replayed.finding) return std::nullopt;
  if (result.verdict == Verdict::kInconclusive && compares_runs(*replayed.finding)) return result.reason;
  if (misses_guilty_step(replayed, result)) return fmt::format("the shader never came to {}", replayed.finding->pass);
  return std::nullopt;
}

std::string why_gone(const Case& replayed, const CheckResult& result) {
  std::string why =
      result.verdict > Verdict::kInconclusive ? "the input is refused cleanly: " + result.reason : "every oracle holds";
  if (result.verdict == Verdict::kInconclusive) why += ", though " + result.reason;
  if (replayed.is_artifact && !has_sanitizers()) why += "; if a sanitizer made this file, try that build too";
  return why;
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"reproduces", "fails differently", "gone", "cannot judge"});
  return kNames[std::to_underlying(outcome)];
}

Judgement judge(const Case& replayed, const CheckResult& result) {
  if (const Finding* same = find_same_bug(replayed, result)) return {Outcome::kReproduces, same->signature(), same};
  for (const Finding& finding : result.findings) {
    if (is_same_crash_but_for_stack(*replayed.finding, finding)) {
      return {Outcome::kReproduces, finding.signature(), &finding};
    }
  }
  if (!result.findings.empty()) {
    const Finding& other = result.findings.front();
    return {Outcome::kFailsDifferently, fmt::format("{}, and not {}", other.signature(), replayed.finding->signature()),
            &other};
  }
  if (std::optional<std::string> doubt = doubt_about(replayed, result))
    return {Outcome::kCannotJudge, std::move(*doubt)};
  return {Outcome::kGone, why_gone(replayed, result)};
}

}  // namespace shakedown::replay
