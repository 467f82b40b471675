// `shakedown fuzz`

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/record.h"
#include "harness/markup.h"
#include "harness/plural.h"
#include "harness/replay/judgement.h"
#include "harness/report/figures.h"

namespace shakedown::cli {
namespace {

constexpr const char* kDefaultFolder = "out";
constexpr size_t kCausesShown = 5;  // campaign.json has them all.
constexpr size_t kFilesShown = 5;
constexpr double kFirstLogSeconds = 10;
constexpr double kMostSecondsBetweenLogLines = 60;

// Most cases of a raw target are rejected, and that is no flaw.
std::string describe(const CaseCounts& counts, double seconds) {
  const std::string rejected = fmt::format(", {} rejected", report::percent(counts.rejected, counts.cases));
  return fmt::format("{} in {:.0f} s ({:.0f} a second), {} conclusive{}", count_of(counts.cases, "case"), seconds,
                     counts.rate_over(seconds), report::percent(counts.conclusive, counts.cases),
                     counts.rejected > 0 ? rejected : "");
}

void print_reach(const Reach& reach) {
  fmt::print("{:<28}{:>10}{:>10}\n", "pass", "runs", "changes");
  for (const Pass& pass : all_passes()) {
    const auto work = reach.passes.find(pass.name);
    if (work == reach.passes.end() || work->second.runs == 0) continue;
    fmt::print("{:<28}{:>10}{:>10}\n", pass.name, work->second.runs, work->second.changes);
  }
  fmt::print("{} of {} algebraic rules fired\n", reach.rules_fired(), reach.rules.size());
}

void print_causes(const Reach& reach) {
  auto causes = reach.commonest_causes();
  causes.resize(std::min(causes.size(), kCausesShown));
  for (const auto& [cases, cause] : causes) fmt::print("{} inconclusive: {}\n", count_of(cases, "case"), cause);
  fmt::print("\n");
}

void print_corpus(const CampaignSummary& summary) {
  const size_t passed_over = summary.passed_over.size();
  fmt::print("started from {} of the corpus{}\n", count_of(summary.corpus_files, "file"),
             passed_over == 0 ? "" : fmt::format(", and passed over {}:", passed_over));
  for (size_t index = 0; index < std::min(passed_over, kFilesShown); ++index) {
    fmt::print("  {}\n", summary.passed_over[index]);
  }
  if (passed_over > kFilesShown) fmt::print("  ... --json names them all\n");
}

std::string outcome_of_replay(const CampaignSummary& summary, const std::string& signature) {
  return summary.replays.contains(signature) ? summary.replays.at(signature).outcome : "";
}

void print_findings(const CampaignSummary& summary, const CampaignOptions& options) {
  if (summary.earlier_findings > 0) {
    fmt::print("{} of earlier runs in {} not seen again\n", count_of(summary.earlier_findings, "finding"), options.out);
  }
  for (const auto& [signature, replayed] : summary.replays) {
    if (summary.seen.contains(signature)) continue;
    fmt::print("  {}: {}\n", signature,
               replayed.outcome == name_of(replay::Outcome::kGone) ? "fixed" : replayed.outcome);
  }
  fmt::print("{}\n", summary.findings.empty() ? "no finding" : count_of(summary.findings.size(), "finding") + ":");
  for (const SavedFinding& finding : summary.findings) {
    fmt::print("  {} ({}{}{})\n", finding.folder, count_of(finding.count, "case"),
               options.known.contains(finding.signature) ? ", known" : "",
               outcome_of_replay(summary, finding.signature) == Run::Replay::kFlaky ? ", flaky" : "");
  }
}

void print_summary(const CampaignSummary& summary, const CampaignOptions& options) {
  options.against ? fmt::print("{}", against_line(*options.against)) : print_reach(summary.reach);
  print_causes(summary.reach);
  if (!options.corpus_folders.empty()) print_corpus(summary);
  size_t width = 0;
  for (const TargetSummary& target : summary.targets) width = std::max(width, target.name.size());
  for (const TargetSummary& target : summary.targets) {
    fmt::print("{:<{}}  {}\n", target.name, width, describe(target, target.seconds));
  }
  fmt::print("{:<{}}  {}\n", "all", width, describe(summary, summary.seconds));
  fmt::print("{}; seed {}{}\n", compared_values(summary.compared, summary.compared_exactly), summary.seed,
             summary.interrupted ? "; interrupted" : "");
  print_findings(summary, options);
}

void print_json(const CampaignSummary& summary, const KnownFindings& known) {
  using json = nlohmann::ordered_json;
  json findings = json::array();
  for (const SavedFinding& finding : summary.findings) {
    findings.push_back({{"signature", finding.signature},
                        {"oracle", finding.oracle},
                        {"pass", finding.pass},
                        {"count", finding.count},
                        {"folder", finding.folder},
                        {"known", known.contains(finding.signature)},
                        {"flaky", outcome_of_replay(summary, finding.signature) == Run::Replay::kFlaky}});
  }
  json line = {{"cases", summary.cases},       {"conclusive", summary.conclusive},
               {"compared", summary.compared}, {"compared_exactly", summary.compared_exactly},
               {"seconds", summary.seconds},   {"seed", summary.seed},
               {"findings", findings}};
  line["corpus"] = {{"files", summary.corpus_files}, {"passed_over", summary.passed_over}};
  campaign::write_reach(summary.reach, line);
  fmt::print("{}", json_line(line));
}

}  // namespace

ExitStatus fuzz(const Arguments& arguments) {
  const auto known = read_known_findings(arguments.known);
  if (!known) return wrong_call(known.error());
  const auto is_new = [&](const SavedFinding& finding) { return !known->contains(finding.signature); };
  const ProgressLine progress;
  size_t reported = 0;
  double next_log_line = kFirstLogSeconds;
  const auto show = [&](const CampaignSummary& summary) {
    progress.clear();
    for (; !arguments.json && reported < summary.findings.size(); ++reported) {
      if (is_new(summary.findings[reported])) fmt::print("{}\n", summary.findings[reported].report);
      std::fflush(stdout);
    }
    const std::string line =
        fmt::format("{}, {}", describe(summary, summary.seconds), count_of(summary.findings.size(), "finding"));
    progress.show(line);
    if (progress.is_shown() || arguments.json || summary.seconds < next_log_line) return;
    fmt::print(stderr, "{}\n", line);
    next_log_line = summary.seconds + std::min(summary.seconds, kMostSecondsBetweenLogLines);
  };
  const CampaignOptions options{.seconds = arguments.time,
                                .out = arguments.out.empty() ? kDefaultFolder : arguments.out,
                                .targets = arguments.targets,
                                .jobs = arguments.jobs,
                                .corpus_folders = arguments.corpus_folders,
                                .faults = arguments.faults,
                                .passes = arguments.passes,
                                .seed = arguments.seed,
                                .against = arguments.against,
                                .shard = arguments.shard,
                                .known = *known,
                                .stop_at_first = arguments.stop_at_first,
                                .program = std::filesystem::read_symlink("/proc/self/exe"),
                                .on_progress = show};
  const std::expected<CampaignSummary, std::string> summary = run_campaign(options);
  if (summary) show(*summary);
  progress.clear();
  if (!summary) return wrong_call(summary.error());
  if (arguments.json) {
    print_json(*summary, *known);
  } else {
    print_summary(*summary, options);
  }
  if (options.against && summary->findings.empty() && summary->cases > 0 && summary->rejected == summary->cases) {
    fmt::print(stderr, "shakedown: the target took no shader; `shakedown check --against` says why\n");
    return ExitStatus::kRejected;
  }
  return std::ranges::any_of(summary->findings, is_new) ? ExitStatus::kFinding : ExitStatus::kClean;
}

}  // namespace shakedown::cli
