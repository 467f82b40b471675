// Keeps one process of one target fuzzing: starts it, watches it, saves its death as a finding, and starts it again.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/campaign/board.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/process.h"

namespace shakedown::campaign {

class Worker {
 public:
  // libFuzzer reads all of `corpus_folders`, and adds to the first.
  Worker(const CampaignOptions& options, const TargetInfo& target, std::vector<std::string> corpus_folders,
         uint64_t seed);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // A worker that is told to wait keeps its process, so that the corpus need not be run again.
  Done give_order(Board::Order order);

  // Sees what has become of the process in the `seconds` since the last call.
  Done watch(double seconds);

  const TargetInfo& target() const { return target_; }
  bool is_running() const { return process_.is_running(); }
  double seconds() const { return seconds_; }
  CaseCounts counts() const;
  Reach reach() const { return board_ != nullptr ? board_->reach() : Reach(); }
  uint64_t findings() const { return board_ != nullptr ? board_->findings.load() : 0; }

 private:
  Done start();
  Command command() const;
  Done record_death(int wait_status, bool timed_out);

  const CampaignOptions& options_;
  const TargetInfo& target_;
  std::vector<std::string> corpus_folders_;
  uint64_t seed_;
  int board_descriptor_ = -1;
  Board* board_ = nullptr;
  Process process_;
  double seconds_ = 0;
  double seconds_on_case_ = 0;
  uint64_t beats_seen_ = 0;
};

}  // namespace shakedown::campaign
