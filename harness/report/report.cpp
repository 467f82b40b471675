#include "harness/report/report.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "harness/campaign/merge.h"
#include "harness/findings.h"
#include "harness/plural.h"
#include "harness/replay/judgement.h"
#include "harness/report/evidence.h"
#include "harness/report/figures.h"

namespace shakedown::report {
namespace {

using Group = Entry::Group;
using replay::Outcome;

constexpr unsigned kMaxShardsNamed = 8;

const Run::Replay* find_replay(const std::vector<Run>& runs, const std::string& signature, std::string_view outcome) {
  for (const Run& run : runs) {
    const auto replayed = run.replays.find(signature);
    if (replayed != run.replays.end() && replayed->second.outcome == outcome) return &replayed->second;
  }
  return nullptr;
}

// A finding stays open until it has been replayed. `saved` is null if the folder has no case of it.
Entry judge_entry(const std::string& signature, const SavedFinding* saved, const std::vector<Run>& runs,
                  const KnownFindings& known) {
  Entry entry = {.signature = signature, .title = signature};
  if (const auto listed = known.find(signature); listed != known.end()) {
    entry.group = Group::kKnown;
    entry.note = listed->second;
  }
  for (const Run& run : runs) entry.cases += run.seen.contains(signature) ? run.seen.at(signature) : 0;
  const auto replayed = [&](Outcome outcome) { return find_replay(runs, signature, name_of(outcome)); };

  if (saved == nullptr) {
    if (entry.cases == 0) entry.group = Group::kUnseen;
    entry.remark =
        entry.cases == 0 ? "No run saw it, and the folder has no case to replay." : "No case of it was saved.";
  } else if (replayed(Outcome::kReproduces) != nullptr) {
    if (entry.cases == 0) entry.remark = "No new case showed it, but the saved one still fails.";
  } else if (const Run::Replay* other = replayed(Outcome::kFailsDifferently)) {
    // The other bug speaks for the case, if it has become a finding of its own.
    const auto has_seen_it = [&](const Run& run) {
      return run.seen.contains(other->why.substr(0, other->why.find(',')));
    };
    if (entry.cases == 0 && std::ranges::any_of(runs, has_seen_it)) entry.group = Group::kUnseen;
    entry.remark = fmt::format("Replayed, it fails as {}.", other->why);
  } else if (saved->standing == Standing::kFlaky || find_replay(runs, signature, Run::Replay::kFlaky) != nullptr) {
    entry.is_flaky = true;
    if (entry.cases == 0) entry.group = Group::kUnseen;
    entry.remark =
        entry.cases == 0 ? "It never repeated, and no run saw it again." : "It did not fail when it was replayed.";
  } else if (const Run::Replay* gone = replayed(Outcome::kGone); gone != nullptr && entry.cases == 0) {
    entry.group = Group::kFixed;
    entry.remark = fmt::format("Replayed: {}.", gone->why);
  } else if (entry.cases == 0 && saved->standing == Standing::kGone) {
    entry.group = Group::kFixed;
    entry.remark = "It did not fail when it was last replayed.";
  } else if (const Run::Replay* doubt = replayed(Outcome::kCannotJudge)) {
    // Nobody has accepted one that is not listed, and nothing shows that it is mended.
    if (entry.cases == 0 && entry.note) entry.group = Group::kUnseen;
    entry.remark = fmt::format("A replay cannot judge it: {}.{}", doubt->why,
                               entry.cases == 0 && !entry.note ? " It stays new until one can, or it is listed." : "");
  } else if (entry.cases == 0) {
    entry.remark = "An earlier run found it, and it has not been replayed since.";
  }
  return entry;
}

// A finding that is closed is news for one night, or for as long as the list has it.
bool is_old_news(const Entry& entry, const campaign::Runs& all, const std::vector<Run>& latest) {
  if (entry.note || !(entry.group == Group::kFixed || (entry.group == Group::kUnseen && entry.is_flaky))) return false;
  const auto was_open_in = [&](const std::string& id) {
    if (!all.contains(id)) return true;
    const Run& run = all.at(id);
    const auto replayed = run.replays.find(entry.signature);
    if (run.seen.contains(entry.signature) || replayed == run.replays.end()) return true;
    if (replayed->second.outcome == name_of(Outcome::kCannotJudge)) {
      return find_replay(latest, entry.signature, name_of(Outcome::kGone)) != nullptr;
    }
    return replayed->second.outcome != name_of(Outcome::kGone) && replayed->second.outcome != Run::Replay::kFlaky;
  };
  return std::ranges::all_of(
      latest, [&](const Run& run) { return !run.follows.empty() && std::ranges::none_of(run.follows, was_open_in); });
}

std::string name_of_run(const Run& run) {
  return run.shard ? fmt::format("Shard {}/{}", run.shard->index, run.shard->count) : "Run " + run.id;
}

void note_missing_shards(Report& report) {
  std::map<unsigned, std::set<unsigned>> present;  // By the count of shards.
  for (const Run& run : report.runs) {
    if (run.shard) present[run.shard->count].insert(run.shard->index);
  }
  for (const auto& [count, indices] : present) {
    if (indices.size() >= count) continue;
    report.notes.push_back(
        indices.size() > kMaxShardsNamed
            ? fmt::format("Of {} shards, this folder has only {}.", count, indices.size())
            : fmt::format("Of {} shards, this folder has only number {}.", count, fmt::join(indices, ", ")));
  }
}

void judge_runs(Report& report) {
  std::set<std::string> settings;
  for (const Run& run : report.runs) {
    if (!run.error.empty())
      report.problems.push_back(fmt::format("{} failed: {}", name_of_run(run), cut_short(run.error)));
    if (!run.has_ended) {
      report.notes.push_back(
          fmt::format("{} was killed after {}, or is still going.", name_of_run(run), duration(run.seconds)));
    }
    if (!run.faults.empty()) settings.insert(fmt::format("Planted: {}.", fmt::join(run.faults, ", ")));
    if (run.against) settings.insert(fmt::format("Against {} ({}).", run.against->name, run.against->version));
  }
  note_missing_shards(report);
  report.notes.insert(report.notes.end(), settings.begin(), settings.end());

  // A run that stops at its first finding leaves targets idle.
  if (!report.problems.empty() || !report.in(Group::kNew).empty()) return;
  for (const TargetSummary& target : report.tally.targets) {
    if (target.cases == 0) report.problems.push_back(fmt::format("The {} target ran no case.", target.name));
  }
  if (report.problems.empty() && report.tally.cases == report.tally.rejected) {
    report.problems.emplace_back(report.tally.cases == 0 ? "No case was run."
                                                         : "Every case was invalid or unsupported.");
  }
}

std::string history_of(const campaign::Runs& all, const std::vector<Run>& latest) {
  std::vector<std::string> sentences;
  if (const std::string start = latest.empty() ? "" : latest.back().start_time(); !start.empty()) {
    sentences.push_back(fmt::format("Started {}.", start));
  }
  if (all.size() > latest.size()) {
    const Tally sum = campaign::sum_of(all);
    sentences.push_back(fmt::format("In all, the folder has had {}: {} in {}.", grouped_count(all.size(), "run"),
                                    grouped_count(sum.cases, "case"), duration(sum.seconds)));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace

std::string_view name_of(Group group) {
  static constexpr auto kNames = std::to_array<std::string_view>({"new", "known", "fixed", "unseen"});
  return kNames[std::to_underlying(group)];
}

std::string_view name_of(Report::Verdict verdict) {
  static constexpr auto kNames = std::to_array<std::string_view>({"green", "red", "broken"});
  return kNames[std::to_underlying(verdict)];
}

std::vector<const Entry*> Report::in(Group group) const {
  std::vector<const Entry*> members;
  for (const Entry& entry : entries) {
    if (entry.group == group) members.push_back(&entry);
  }
  return members;
}

Report::Verdict Report::verdict() const {
  if (!in(Group::kNew).empty()) return Verdict::kRed;
  return problems.empty() ? Verdict::kGreen : Verdict::kBroken;
}

std::string Report::headline() const {
  std::string text = verdict() == Verdict::kRed     ? count_of(in(Group::kNew).size(), "new finding")
                     : verdict() == Verdict::kGreen ? "No new finding"
                                                    : "The run is broken";
  for (const Group group : {Group::kKnown, Group::kFixed, Group::kUnseen}) {
    const std::string_view words = group == Group::kUnseen ? "not seen" : name_of(group);
    if (const size_t count = in(group).size(); count > 0) text += fmt::format(", {} {}", count, words);
  }
  return text;
}

// Most of a raw target's cases are meant to be rejected, so they would hide how well the others do.
std::string Report::effort() const {
  const std::string share = percent(tally.conclusive, tally.cases - tally.rejected);
  return fmt::format(
      "{} in {}{}: {} conclusive; {} compared.", grouped_count(tally.cases, "case"), duration(tally.seconds),
      runs.size() > 1 ? fmt::format(" over {} runs", runs.size()) : "",
      tally.rejected == 0 ? share : fmt::format("{} rejected, and {} of the rest", grouped(tally.rejected), share),
      grouped_count(tally.compared, "value"));
}

std::expected<Report, std::string> read_report(const std::string& folder, const KnownFindings& known) {
  if (const Done checked = campaign::check_is_campaign(folder); !checked) return std::unexpected(checked.error());
  const auto runs = campaign::read_runs(folder);
  if (!runs) return std::unexpected(runs.error());
  const auto findings = saved_findings(folder);
  if (!findings) return std::unexpected(findings.error());

  Report report;
  std::map<std::string, const SavedFinding*> cases;
  for (const Run* run : campaign::latest_runs(*runs)) {
    report.runs.push_back(*run);
    report.tally.add(*run);
    for (const auto& [signature, count] : run->seen) cases[signature] = nullptr;
  }
  for (const auto& [signature, note] : known) cases[signature] = nullptr;
  for (const SavedFinding& finding : *findings) cases[finding.signature] = &finding;

  for (const auto& [signature, saved] : cases) {
    Entry entry = judge_entry(signature, saved, report.runs, known);
    if (is_old_news(entry, *runs, report.runs)) continue;
    if (const Done added = saved != nullptr ? add_evidence(saved->folder, entry) : Done(); !added) {
      return std::unexpected(added.error());
    }
    report.entries.push_back(std::move(entry));
  }
  std::ranges::sort(report.entries, {}, [](const Entry& entry) { return std::tie(entry.group, entry.signature); });
  judge_runs(report);
  report.history = history_of(*runs, report.runs);
  return report;
}

Done write_report(const std::string& folder, const Report& report) {
  Done done = write_whole_file(folder + "/report.html", as_html(report));
  if (done) done = write_whole_file(folder + "/junit.xml", as_junit(report));
  return done ? write_whole_file(folder + "/summary.md", as_markdown(report)) : done;
}

}  // namespace shakedown::report
