// A campaign: runs the libFuzzer targets for a time, and keeps their corpus and their findings in one folder.
//
//   OUT/campaign.json       the counts of every run on this folder, added up
//   OUT/runs/ID.json        see harness/campaign/record.h
//   OUT/corpus/TARGET/      the shaders that reached new code
//   OUT/findings/           see harness/findings.h

#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/campaign/known.h"
#include "harness/campaign/record.h"
#include "harness/campaign/targets.h"
#include "harness/check.h"
#include "harness/findings.h"

namespace shakedown {

// What this run did. Earlier runs on the same folder show only in the counts of findings, and in `earlier_findings`.
struct CampaignSummary : Run {
  bool interrupted = false;                   // By SIGINT or SIGTERM.
  std::vector<SavedFinding> findings = {};    // In the order in which they were first seen.
  size_t earlier_findings = 0;                // In the folder, but not seen again.
  size_t corpus_files = 0;                    // Of the corpus folders, that the targets started from.
  std::vector<std::string> passed_over = {};  // The other shaders there, each with the reason.
};

struct CampaignOptions {
  double seconds = 60;
  std::string out = {};
  std::vector<std::string> targets = {};  // As choose_targets() takes them.
  unsigned jobs = 1;
  std::vector<std::string> corpus_folders = {};  // Shaders to start from. They are only read.
  std::vector<std::string> faults = {};
  std::optional<PassList> passes = {};                // In place of the standard pipeline and of random orders.
  std::optional<uint64_t> seed = {};                  // Drawn afresh if there is none.
  std::optional<replay::OutsideTarget> against = {};  // In place of our passes.
  std::optional<Shard> shard = {};                    // Shards with one seed still draw different cases.
  KnownFindings known = {};
  bool stop_at_first = false;    // That is not known. Nothing is then replayed or reduced.
  double seconds_per_case = 30;  // A case that takes longer is a finding.
  std::string program = {};      // The `shakedown` that is started for each worker.

  // Hears the summary so far, about once a second and after each new finding.
  std::function<void(const CampaignSummary&)> on_progress = {};
};

// While it runs, SIGINT and SIGTERM end the campaign early, not the process. No child outlives it.
std::expected<CampaignSummary, std::string> run_campaign(const CampaignOptions& options);

}  // namespace shakedown
