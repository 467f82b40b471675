#include "harness/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/spirv/reader.h"
#include "harness/pass_runner.h"

namespace shakedown {
namespace {

void check_entry_point(std::span<const uint32_t> words, size_t entry_point, const CheckOptions& options,
                       CheckResult& result) {
  PassRunner runner(options, result);
  const Expected<ssa::ShaderPtr> shader = runner.read(words, entry_point);
  if (!shader) return result.reject(shader.error());
  // The passes remove calls, copies and initialisers, so only this first look shows how those are cloned and written.
  const bool has_passes = !options.passes || !options.passes->empty();
  if (options.validate_output && has_passes) runner.check_copies(**shader, words);
  runner.run(spirv_schedule(options.passes), **shader);
  runner.check_copies(**shader, words);
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"pass", "inconclusive", "unsupported", "invalid", "finding"});
  return kNames[std::to_underlying(verdict)];
}

Verdict verdict_of(const Rejection& rejection) {
  return rejection.kind == Rejection::Kind::kInvalid ? Verdict::kInvalid : Verdict::kUnsupported;
}

void CheckResult::worsen(Verdict new_verdict, std::string new_reason) {
  if (new_verdict <= verdict) return;
  verdict = new_verdict;
  reason = std::move(new_reason);
}

void CheckResult::add(Finding finding, std::string_view step) {
  finding.pass = step;
  findings.push_back(std::move(finding));
  worsen(Verdict::kFinding, "");
}

PassCounts& CheckResult::counts_of(std::string_view pass) {
  const auto found = std::ranges::find(passes, pass, &PassCounts::pass);
  return found != passes.end() ? *found : passes.emplace_back(std::string(pass));
}

void CheckResult::absorb(CheckResult other) {
  for (Finding& finding : other.findings) {
    const std::string step = finding.pass;
    add(std::move(finding), step);
  }
  for (const PassCounts& theirs : other.passes) {
    PassCounts& counts = counts_of(theirs.pass);
    counts.runs += theirs.runs;
    counts.changes += theirs.changes;
    counts.garbage_bytes += theirs.garbage_bytes;
  }
  is_in_doubt = is_in_doubt || other.is_in_doubt;
  compared += other.compared;
  compared_exactly += other.compared_exactly;
  compared_across_roads += other.compared_across_roads;
  if (roads_excused.empty()) roads_excused = std::move(other.roads_excused);
}

CheckResult check_module(std::span<const uint32_t> words, const CheckOptions& options) {
  CheckResult result;
  options.announce(kReadStep);
  const Expected<std::vector<std::string>> names = spirv::entry_point_names(words);
  if (!names) {
    result.reject(names.error());
    return result;
  }
  for (size_t index = 0; index < names->size(); ++index) {
    const alloc::Moment start;
    const size_t earlier_findings = result.findings.size();
    const Verdict earlier_verdict = result.verdict;
    check_entry_point(words, index, options, result);
    std::optional<Finding> leak = check_nothing_left(start);
    if (leak && result.findings.size() == earlier_findings) result.add(std::move(*leak), kFreeStep);

    if (names->size() == 1) break;
    const std::string place = fmt::format("entry point {}: ", (*names)[index]);
    if (result.findings.size() > earlier_findings) result.findings.back().detail.insert(0, place + "\n");
    if (result.verdict != earlier_verdict && !result.reason.empty()) result.reason.insert(0, place);
  }
  return result;
}

CheckResult check_comparing_last(const CheckOptions& options, FunctionRef<CheckResult(const CheckOptions&)> check) {
  // A wrong value that a later pass happens to put right shows only in between, so the validator's sample looks there.
  if (options.validate_output) return check(options);
  CheckOptions hasty = options;
  hasty.compare_each_pass = false;
  CheckResult first = check(hasty);
  if (first.findings.empty() && !first.is_in_doubt) return first;
  CheckResult second = check(options);
  return std::move(second.findings.empty() && !first.findings.empty() ? first : second);
}

CheckResult check_folder(void (*on_step)(std::string_view name)) {
  CheckResult result;
  for (const ssa::OpInfo& op : ssa::all_ops()) {
    on_step(kFoldStep);
    FolderTrial trial = try_folder(op.op);
    for (Finding& finding : trial.findings) result.add(std::move(finding), kFoldStep);
    result.compared += trial.compared;
    result.compared_exactly += trial.compared_exactly;
  }
  return result;
}

}  // namespace shakedown
