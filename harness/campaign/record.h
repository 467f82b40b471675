// The record of what has run on a folder. Each run of `fuzz` or `check` has a file of its own, under a name that no
// other run has, so folders can be merged any number of times and no run counts twice. campaign.json is their sum.

#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/campaign/tally.h"
#include "harness/replay/case.h"
#include "harness/whole_file.h"

namespace shakedown {

struct Shard {
  unsigned index;  // From 1.
  unsigned count;
};

struct Run : Tally {
  struct Replay {
    static constexpr std::string_view kFlaky = "flaky";

    std::string outcome;  // As `repro` names it, or kFlaky.
    std::string why;
  };

  struct Sample {
    double seconds;
    uint64_t cases;
    std::map<std::string, uint64_t> coverage;  // By target.
  };

  // An input of `check` that could not be judged.
  struct Unjudged {
    std::string file;
    std::string verdict;
    std::string reason;
  };

  std::string id = {};  // It starts with the time, in UTC.
  std::string command = "fuzz";
  std::set<std::string> follows = {};  // The runs that were the latest when it began, and whose findings it replays.
  std::optional<Shard> shard = {};
  uint64_t seed = 0;
  std::vector<std::string> faults = {};
  std::optional<replay::OutsideTarget> against = {};
  bool has_ended = false;
  std::string error = {};                     // That ended it, if one did.
  std::map<std::string, uint64_t> seen = {};  // Its failing cases, by signature.
  std::map<std::string, Replay> replays = {};
  std::vector<Sample> timeline = {};
  std::vector<Unjudged> unjudged = {};

  // As in "2026-03-01 02:17 UTC". It is empty if the id does not say.
  std::string start_time() const;
};

namespace campaign {

struct StoredRun : Run {
  std::string text;  // Of its file. Merging copies this, so the keys of a later version are not lost.
};

using Runs = std::map<std::string, StoredRun>;  // By id.

// None, for a new folder. A campaign.json that has counts but no runs beside it stands for one run.
std::expected<Runs, std::string> read_runs(const std::string& out);

Tally sum_of(const Runs& runs);

// Those that no other follows: the last run, or in a merged folder the last of each shard.
std::vector<const Run*> latest_runs(const Runs& runs);

// Writes the runs that the folder lacks or has otherwise, and then campaign.json. Of a run that a week of nights have
// followed, it keeps only the settings and the counts.
Done write_runs(const std::string& out, Runs runs);

// Keeps the record of one run while it goes on.
class Recorder {
 public:
  // Gives `run` its id, and saves it for the first time.
  static std::expected<Recorder, std::string> open(const std::string& out, Run& run);

  Done save(const Run& run) const;

 private:
  explicit Recorder(std::string out) : out_(std::move(out)) {}

  std::string out_;
  Tally earlier_;
  size_t earlier_runs_ = 0;
};

// As the keys "passes", "inconclusive" and "rules".
void write_reach(const Reach& reach, nlohmann::ordered_json& object);

}  // namespace campaign
}  // namespace shakedown
