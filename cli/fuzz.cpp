// `shakedown fuzz`

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/campaign/campaign.h"

namespace shakedown::cli {
namespace {

constexpr const char* kDefaultFolder = "out";

double rate(uint64_t cases, double seconds) { return seconds > 0 ? static_cast<double>(cases) / seconds : 0; }

std::string describe(const CaseCounts& counts, double seconds) {
  return fmt::format("{} in {:.0f} s ({:.0f} a second), {} conclusive", count_of(counts.cases, "case"), seconds,
                     rate(counts.cases, seconds), percent(counts.conclusive, counts.cases));
}

void print_summary(const CampaignSummary& summary, const std::string& folder) {
  for (const TargetSummary& target : summary.targets) {
    fmt::print("{:<7}{}\n", target.name, describe(target, target.seconds));
  }
  fmt::print("{:<7}{}\n", "all", describe(summary, summary.seconds));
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
  using nlohmann::json;
  json findings = json::array();
  for (const SavedFinding& finding : summary.findings) {
    findings.push_back({{"signature", finding.signature}, {"count", finding.count}, {"folder", finding.folder}});
  }
  const json line = {{"cases", summary.cases},       {"conclusive", summary.conclusive},
                     {"compared", summary.compared}, {"compared_exactly", summary.compared_exactly},
                     {"seconds", summary.seconds},   {"seed", summary.seed},
                     {"findings", findings}};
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
    print_summary(*summary, options.out);
  }
  return summary->findings.empty() ? ExitStatus::kClean : ExitStatus::kFinding;
}

}  // namespace shakedown::cli
