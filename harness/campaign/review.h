// Replays a campaign's findings and reduces them, one at a time, while the fuzzing goes on. The work is done in a child
// process, so that the campaign can end on time whatever a case does.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "harness/campaign/campaign.h"
#include "harness/campaign/process.h"

namespace shakedown::campaign {

class Reviewer {
 public:
  // Each child first calls `let_go`, to close what must not outlive the campaign even for a moment.
  Reviewer(const CampaignOptions& options, std::function<void()> let_go)
      : options_(options), let_go_(std::move(let_go)) {}

  // Of an earlier run: is it fixed? Until its case has failed again, any case of this run takes its place.
  Done ask_about_earlier(const SavedFinding& finding);

  // Of this run, each time that its count has grown: does it repeat?
  void ask_about_seen(const SavedFinding& finding);

  // Takes the result of a task that has ended, and starts the next. No reduction goes on beyond `seconds_left`.
  Done work(double seconds_left);

  // Drops the tasks that have not begun. A reduction saves the best that it has.
  void give_up();

  void kill();
  bool is_busy() const { return process_.is_running(); }
  const std::map<std::string, Run::Replay>& replays() const { return replays_; }

  // Counts the tasks that have ended and may have added a finding, or given one another signature.
  uint64_t changes() const { return changes_; }

 private:
  struct Task {
    // The most urgent first.
    enum class Kind : uint8_t { kReplaySeen, kReplayEarlier, kReduceNew, kReduceKnown };

    Kind kind;
    std::string signature;

    auto operator<=>(const Task&) const = default;
  };

  struct History {
    std::string folder;
    bool is_flaky = false;
    unsigned replays = 0;  // Since this run has seen it.
    bool has_reduction = false;
  };

  int perform(const Task& task, double seconds_left) const;
  Done finish(const Task& task, int wait_status);

  const CampaignOptions& options_;
  std::function<void()> let_go_;
  std::set<Task> queue_;
  std::optional<Task> task_;
  Process process_;
  std::map<std::string, History> histories_;
  std::map<std::string, Run::Replay> replays_;
  uint64_t changes_ = 0;
  bool has_given_up_ = false;
};

}  // namespace shakedown::campaign
