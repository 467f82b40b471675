// `shakedown merge` and `shakedown report`

#include "harness/report/report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/campaign/merge.h"
#include "harness/findings.h"
#include "harness/markup.h"
#include "harness/plural.h"

namespace shakedown::cli {
namespace {

using Group = report::Entry::Group;

void print_report_json(const report::Report& made) {
  using json = nlohmann::ordered_json;
  json line = {{"verdict", name_of(made.verdict())}, {"cases", made.tally.cases}, {"problems", made.problems}};
  for (const Group group : {Group::kNew, Group::kKnown, Group::kFixed, Group::kUnseen}) {
    json& members = line[std::string(name_of(group))] = json::array();
    for (const report::Entry* entry : made.in(group)) {
      members.push_back({{"signature", entry->signature}, {"cases", entry->cases}, {"flaky", entry->is_flaky}});
    }
  }
  fmt::print("{}", json_line(line));
}

void print_report(const report::Report& made, const std::string& folder) {
  fmt::print("{}\n{}\n", made.headline(), made.effort());
  for (const std::string& problem : made.problems) fmt::print("error: {}\n", problem);
  for (const std::string& note : made.notes) fmt::print("{}\n", note);
  for (const report::Entry& entry : made.entries) {
    fmt::print("  {:<7}{}{}\n", name_of(entry.group), printable(entry.signature), entry.is_flaky ? " (flaky)" : "");
  }
  fmt::print("report: {}/report.html, with junit.xml and summary.md\n", folder);
}

}  // namespace

ExitStatus merge(const Arguments& arguments) {
  if (const Done merged = campaign::merge(arguments.paths, arguments.out); !merged) return wrong_call(merged.error());
  const auto runs = campaign::read_runs(arguments.out);
  if (!runs) return wrong_call(runs.error());
  const auto findings = saved_findings(arguments.out);
  if (!findings) return wrong_call(findings.error());
  fmt::print("{}: {}, {}, {}\n", arguments.out, count_of(runs->size(), "run"),
             count_of(campaign::sum_of(*runs).cases, "case"), count_of(findings->size(), "finding"));
  return ExitStatus::kClean;
}

ExitStatus report_on(const Arguments& arguments) {
  const std::string& folder = arguments.paths.front();
  const auto known = read_known_findings(arguments.known);
  if (!known) return wrong_call(known.error());
  const auto made = report::read_report(folder, *known);
  if (!made) return wrong_call(made.error());
  if (const Done written = write_report(folder, *made); !written) return wrong_call(written.error());
  arguments.json ? print_report_json(*made) : print_report(*made, folder);
  if (made->verdict() == report::Report::Verdict::kRed) return ExitStatus::kFinding;
  return made->problems.empty() ? ExitStatus::kClean : ExitStatus::kWrongCall;
}

}  // namespace shakedown::cli
