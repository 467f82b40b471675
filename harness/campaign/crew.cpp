#include "harness/campaign/crew.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/support/hash.h"

namespace shakedown::campaign {
namespace {

constexpr double kTurnSeconds = 0.5;  // When there are more targets than jobs.

bool has_begun(const Worker& worker) { return worker.counts().cases != 0; }

}  // namespace

void Crew::hire(const CampaignOptions& options, const Workspace& workspace, uint64_t seed) {
  unsigned total = 0;
  for (const TargetInfo* target : workspace.targets()) total += target->weight;
  for (const TargetInfo* target : workspace.targets()) {
    const unsigned count = ((options.jobs * target->weight) + total - 1) / total;
    for (unsigned index = 0; index < count; ++index) {
      workers_.emplace_back(options, *target, std::vector{workspace.corpus_of(*target), workspace.seeds_of(*target)},
                            fmt::format("{}/features-{}", workspace.scratch(), workers_.size()),
                            hash_combine(seed, workers_.size()));
      shares_.push_back(static_cast<double>(target->weight) / count);
    }
  }
}

Done Crew::take_turns(unsigned jobs, bool is_overtime) {
  std::vector<std::tuple<bool, double, size_t>> queue;
  for (const Worker& worker : workers_) {
    const double turns = std::floor(worker.seconds() / kTurnSeconds) + 0.5;
    queue.emplace_back(is_overtime && has_begun(worker), turns / shares_[queue.size()], queue.size());
  }
  std::ranges::sort(queue);
  for (size_t place = 0; place < queue.size(); ++place) {
    const Board::Order order = place < jobs ? Board::Order::kRun : Board::Order::kWait;
    if (Done given = workers_[std::get<2>(queue[place])].give_order(order); !given) return given;
  }
  return {};
}

Done Crew::give_order(Board::Order order) {
  for (Worker& worker : workers_) {
    if (Done given = worker.give_order(order); !given) return given;
  }
  return {};
}

Done Crew::watch(double seconds) {
  for (Worker& worker : workers_) {
    if (Done watched = worker.watch(seconds); !watched) return watched;
  }
  return {};
}

void Crew::kill() {
  for (Worker& worker : workers_) worker.kill();
}

uint64_t Crew::findings() const {
  uint64_t failing_cases = 0;
  for (const Worker& worker : workers_) failing_cases += worker.findings();
  return failing_cases;
}

bool Crew::is_any_running() const { return std::ranges::any_of(workers_, &Worker::is_running); }

bool Crew::has_run_a_case(const TargetInfo& target) const {
  return std::ranges::any_of(workers_, [&](const Worker& one) { return &one.target() == &target && has_begun(one); });
}

Tally Crew::tally() const {
  Tally total;
  for (const Worker& worker : workers_) {
    const CaseCounts counts = worker.counts();
    total += counts;
    total.add(TargetSummary{counts, worker.target().name, worker.seconds()});
    total.reach += worker.reach();
  }
  return total;
}

Run::Sample Crew::sample(double seconds) {
  Run::Sample point = {seconds, 0, {}};
  for (Worker& worker : workers_) {
    point.cases += worker.counts().cases;
    uint64_t& coverage = point.coverage[worker.target().name];
    coverage = std::max(coverage, worker.coverage());
  }
  return point;
}

// Two workers may each have kept another of two equals, so only one is asked.
const std::set<std::string>* Crew::useful_inputs(const TargetInfo& target) const {
  const auto judge = std::ranges::find_if(
      workers_, [&](const Worker& worker) { return &worker.target() == &target && !worker.useful_inputs().empty(); });
  return judge != workers_.end() ? &judge->useful_inputs() : nullptr;
}

}  // namespace shakedown::campaign
