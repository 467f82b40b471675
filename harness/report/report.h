// What a campaign's folder has to say, worked out once for the three files that say it.
//
// The verdict and the figures are those of the latest runs: the last run, or in a merged folder the last of each shard.

#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/campaign/known.h"
#include "harness/campaign/record.h"
#include "harness/whole_file.h"

namespace shakedown::report {

// A text that is shown, cut to a length that can be read.
struct Excerpt {
  std::string title;
  std::string language;  // As Markdown names it.
  std::string text;
};

struct Entry {
  enum class Group : uint8_t {
    kNew,
    kKnown,
    kFixed,   // Its case was replayed, and no longer fails.
    kUnseen,  // It is flaky or listed, no run saw it, and no replay can judge it.
  };

  std::string signature;
  Group group = Group::kNew;
  std::optional<std::string> note = {};  // From the list of known findings, if it is there.
  bool is_flaky = false;
  uint64_t cases = 0;  // Of the latest runs.
  std::string title = {};
  std::string oracle = {};
  std::string remark = {};  // What a replay has shown, unless that is just that it fails.

  // These are for a finding that the folder has a case of.
  std::string detail = {};
  std::string size = {};  // As in "6 lines".
  std::vector<Excerpt> excerpts = {};
  std::string command = {};  // To be run in the campaign's folder.
};

std::string_view name_of(Entry::Group group);

struct Report {
  enum class Verdict : uint8_t { kGreen, kRed, kBroken };

  std::vector<Entry> entries;         // By group, and then by signature.
  std::vector<std::string> problems;  // Why the runs cannot be trusted to have found what there is.
  std::vector<std::string> notes;
  std::vector<Run> runs;  // The latest.
  Tally tally;            // Theirs.
  std::string history;    // When they began, and what the folder has had before.

  std::vector<const Entry*> in(Entry::Group group) const;
  Verdict verdict() const;
  std::string headline() const;  // As in "2 new findings".
  std::string effort() const;    // As in "51,200 cases in 4.0 h over 4 runs: ...".
};

std::string_view name_of(Report::Verdict verdict);

// It runs each open finding in a child process, for the IR on either side of its pass.
std::expected<Report, std::string> read_report(const std::string& folder, const KnownFindings& known);

std::string as_html(const Report& report);
std::string as_junit(const Report& report);
std::string as_markdown(const Report& report);

// As report.html, junit.xml and summary.md.
Done write_report(const std::string& folder, const Report& report);

}  // namespace shakedown::report
