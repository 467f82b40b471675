#include "harness/campaign/tally.h"

#include <algorithm>

namespace shakedown {

CaseCounts& CaseCounts::operator+=(const CaseCounts& other) {
  cases += other.cases;
  conclusive += other.conclusive;
  rejected += other.rejected;
  compared += other.compared;
  compared_exactly += other.compared_exactly;
  return *this;
}

CaseCounts counts_of(const CheckResult& result) {
  const Verdict verdict = result.verdict;
  return {.cases = 1,
          .conclusive = verdict == Verdict::kPass || verdict == Verdict::kFinding ? 1U : 0U,
          .rejected = verdict == Verdict::kInvalid || verdict == Verdict::kUnsupported ? 1U : 0U,
          .compared = result.compared,
          .compared_exactly = result.compared_exactly};
}

std::string_view cause_of(const CheckResult& result) {
  if (result.verdict != Verdict::kInconclusive) return {};
  return result.cause.empty() ? kOtherCause : std::string_view(result.cause);
}

Reach& Reach::operator+=(const Reach& other) {
  for (const auto& [name, theirs] : other.passes) {
    PassWork& work = passes[name];
    work.runs += theirs.runs;
    work.changes += theirs.changes;
    work.garbage_bytes += theirs.garbage_bytes;
  }
  for (const auto& [name, firings] : other.rules) rules[name] += firings;
  for (const auto& [cause, cases] : other.inconclusive) inconclusive[cause] += cases;
  return *this;
}

size_t Reach::rules_fired() const {
  return std::ranges::count_if(rules, [](const auto& rule) { return rule.second > 0; });
}

std::vector<std::pair<uint64_t, std::string>> Reach::commonest_causes() const {
  std::vector<std::pair<uint64_t, std::string>> causes;
  for (const auto& [cause, cases] : inconclusive) causes.emplace_back(cases, cause);
  std::ranges::sort(causes, std::greater());
  return causes;
}

void Tally::add(const Tally& other) {
  *this += other;
  seconds += other.seconds;
  for (const TargetSummary& target : other.targets) add(target);
  reach += other.reach;
}

void Tally::add(const TargetSummary& target) {
  const auto same = std::ranges::find(targets, target.name, &TargetSummary::name);
  if (same == targets.end()) return targets.push_back(target);
  *same += target;
  same->seconds += target.seconds;
}

void Tally::count(const CheckResult& result) {
  *this += counts_of(result);
  Reach reached;
  for (const PassCounts& work : result.passes)
    reached.passes[work.pass] = {work.runs, work.changes, work.garbage_bytes};
  if (const std::string_view cause = cause_of(result); !cause.empty()) reached.inconclusive[std::string(cause)] = 1;
  reach += reached;
}

}  // namespace shakedown
