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
#include "harness/plural.h"

namespace shakedown::cli {
namespace {

constexpr const char* kDefaultFolder = "out";
constexpr size_t kCausesShown = 5;  // campaign.json has them all.
constexpr size_t kFilesShown = 5;

double rate(uint64_t cases, double seconds) { return seconds > 0 ? static_cast<double>(cases) / seconds : 0; }

std::string describe(const CaseCounts& counts, double seconds) {
  return fmt::format("{} in {:.0f} s ({:.0f} a second), {} conclusive", count_of(counts.cases, "case"), seconds,
                     rate(counts.cases, seconds), percent(counts.conclusive, counts.cases));
}

void print_reach(const Reach& reach) {
  fmt::print("{:<28}{:>10}{:>10}\n", "pass", "runs", "changes");
  for (const Pass& pass : all_passes()) {
    const auto work = reach.passes.find(std::string(pass.name));
    if (work == reach.passes.end() || work->second.runs == 0) continue;
    fmt::print("{:<28}{:>10}{:>10}\n", pass.name, work->second.runs, work->second.changes);
  }
  const auto fired = std::ranges::count_if(reach.rules, [](const auto& rule) { return rule.second > 0; });
  fmt::print("{} of {} algebraic rules fired\n", fired, reach.rules.size());
}

void print_causes(const Reach& reach) {
  std::vector<std::pair<uint64_t, std::string>> causes;
  for (const auto& [cause, cases] : reach.inconclusive) causes.emplace_back(cases, cause);
  std::ranges::sort(causes, std::greater());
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

void print_summary(const CampaignSummary& summary, const CampaignOptions& options) {
  const std::string& folder = options.out;
  options.against ? fmt::print("{}", against_line(*options.against)) : print_reach(summary.reach);
  print_causes(summary.reach);
  if (!options.corpus_folders.empty()) print_corpus(summary);
  size_t width = 0;
  for (const TargetSummary& target : summary.targets) width = std::max(width, target.name.size());
  for (const TargetSummary& target : summary.targets) {
    const std::string rejected = fmt::format(", {} rejected", percent(target.rejected, target.cases));
    fmt::print("{:<{}}  {}{}\n", target.name, width, describe(target, target.seconds),
               target.rejected > 0 ? rejected : "");
  }
  fmt::print("{:<{}}  {}\n", "all", width, describe(summary, summary.seconds));
  fmt::print("{}; seed {}{}\n", compared_values(summary.compared, summary.compared_exactly), summary.seed,
             summary.interrupted ? "; interrupted" : "");
  if (summary.earlier_findings > 0) {
    fmt::print("{} of earlier runs in {} not seen again\n", count_of(summary.earlier_findings, "finding"), folder);
  }
  fmt::print("{}\n", summary.findings.empty() ? "no finding" : count_of(summary.findings.size(), "finding") + ":");
  for (const SavedFinding& finding : summary.findings) {
    fmt::print("  {} ({})\n", finding.folder, count_of(finding.count, "case"));
  }
}

void print_json(const CampaignSummary& summary) {
  using json = nlohmann::ordered_json;
  json findings = json::array();
  for (const SavedFinding& finding : summary.findings) {
    findings.push_back({{"signature", finding.signature},
                        {"oracle", finding.oracle},
                        {"pass", finding.pass},
                        {"count", finding.count},
                        {"folder", finding.folder}});
  }
  json line = {{"cases", summary.cases},       {"conclusive", summary.conclusive},
               {"compared", summary.compared}, {"compared_exactly", summary.compared_exactly},
               {"seconds", summary.seconds},   {"seed", summary.seed},
               {"findings", findings}};
  line["corpus"] = {{"files", summary.corpus_files}, {"passed_over", summary.passed_over}};
  campaign::write_reach(summary.reach, line);
  fmt::print("{}\n", line.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

ExitStatus fuzz(const Arguments& arguments) {
  const ProgressLine progress;
  size_t reported = 0;
  const auto show = [&](const CampaignSummary& summary) {
    progress.clear();
    for (; !arguments.json && reported < summary.findings.size(); ++reported) {
      fmt::print("{}\n", summary.findings[reported].report);
      std::fflush(stdout);
    }
    progress.show(
        fmt::format("{}, {}", describe(summary, summary.seconds), count_of(summary.findings.size(), "finding")));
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
                                .stop_at_first = arguments.stop_at_first,
                                .program_folder = std::filesystem::read_symlink("/proc/self/exe").parent_path(),
                                .on_progress = show};
  const std::expected<CampaignSummary, std::string> summary = run_campaign(options);
  if (summary) show(*summary);
  progress.clear();
  if (!summary) return wrong_call(summary.error());
  if (arguments.json) {
    print_json(*summary);
  } else {
    print_summary(*summary, options);
  }
  if (options.against && summary->findings.empty() && summary->cases > 0 && summary->rejected == summary->cases) {
    fmt::print(stderr, "shakedown: the target took no shader; `shakedown check --against` says why\n");
    return ExitStatus::kRejected;
  }
  return summary->findings.empty() ? ExitStatus::kClean : ExitStatus::kFinding;
}

}  // namespace shakedown::cli
