// A campaign's workers: how many each target has, whose turn it is, and what they have done together.

#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <vector>

#include "harness/campaign/worker.h"
#include "harness/campaign/workspace.h"

namespace shakedown::campaign {

class Crew {
 public:
  // Each target gets enough workers to take its share of the jobs.
  void hire(const CampaignOptions& options, const Workspace& workspace, uint64_t seed);
  void dismiss() { workers_.clear(); }

  // Gives the jobs to the workers that have had the fewest turns for their shares. In overtime, those that have run no
  // case come first.
  Done take_turns(unsigned jobs, bool is_overtime);

  // These are as in Worker, for all of them.
  Done give_order(Board::Order order);
  Done watch(double seconds);
  void kill();
  uint64_t findings() const;

  bool is_any_running() const;
  bool has_run_a_case(const TargetInfo& target) const;
  Tally tally() const;
  Run::Sample sample(double seconds);

  // Null if no worker of the target knows them.
  const std::set<std::string>* useful_inputs(const TargetInfo& target) const;

 private:
  std::deque<Worker> workers_;
  std::vector<double> shares_;  // Of the time, for each worker.
};

}  // namespace shakedown::campaign
