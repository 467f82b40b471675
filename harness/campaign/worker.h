// Keeps one process of one target fuzzing: starts it, watches it, saves its death as a finding, and starts it again.

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/campaign/board.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/process.h"

namespace shakedown::campaign {

class Worker {
 public:
  // libFuzzer reads all of `corpus_folders`, and adds to the first. `features_folder` is for it alone.
  Worker(const CampaignOptions& options, const TargetInfo& target, std::vector<std::string> corpus_folders,
         std::string features_folder, uint64_t seed);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // A worker that is told to wait keeps its process, so that the corpus need not be run again.
  Done give_order(Board::Order order);

  // Sees what has become of the process in the `seconds` since the last call.
  Done watch(double seconds);

  // Ends the process, if there still is one, with no finding.
  void kill();

  const TargetInfo& target() const { return target_; }
  bool is_running() const { return process_.is_running(); }
  double seconds() const { return seconds_; }
  CaseCounts counts() const;
  Reach reach() const { return board_ != nullptr ? board_->reach() : Reach(); }
  uint64_t findings() const { return board_ != nullptr ? board_->findings.load() : 0; }

  // The edges and algebraic rules that it has reached.
  uint64_t coverage();

  // The hashes of the inputs that reached something new when libFuzzer ran the corpus, smallest first. There are none
  // until it has, or if one of them failed: that one was dropped, but will be of use again when the bug is mended.
  const std::set<std::string>& useful_inputs() const { return useful_inputs_; }

 private:
  Done start();
  Command command(const std::string& out) const;
  std::optional<Finding> crash_with_whole_stacks(std::string_view step, std::string_view input) const;
  Done record_death(int wait_status, bool timed_out);

  const CampaignOptions& options_;
  const TargetInfo& target_;
  std::vector<std::string> corpus_folders_;
  std::string features_folder_;  // libFuzzer writes a file there for each input that it keeps.
  uint64_t seed_;
  int board_descriptor_ = -1;
  Board* board_ = nullptr;
  Process process_;
  double seconds_ = 0;
  double seconds_on_case_ = 0;
  uint64_t beats_seen_ = 0;
  uint64_t coverage_ = 0;
  std::set<std::string> useful_inputs_;
};

}  // namespace shakedown::campaign
