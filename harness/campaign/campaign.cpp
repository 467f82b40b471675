#include "harness/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <deque>
#include <filesystem>
#include <map>
#include <random>
#include <thread>
#include <tuple>
#include <utility>

#include "core/support/faults.h"
#include "core/support/hash.h"
#include "harness/against/target.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/record.h"
#include "harness/campaign/worker.h"
#include "harness/interruptions.h"

namespace shakedown {
namespace campaign {
namespace {

constexpr std::chrono::milliseconds kTick{25};
constexpr double kTurnSeconds = 0.5;  // When there are more targets than jobs.
constexpr double kProgressSeconds = 1;
constexpr double kStopSeconds = 2;  // For the cases at hand to end.
constexpr double kReductionSeconds =
    12;  // For the reductions of an outside target's findings to end, and then to be saved.

// Only the targets that make whole shaders serve an outside one, and only in a language that it takes.
Done fit_to_outside(const CampaignOptions& options, std::vector<const TargetInfo*>& targets) {
  const auto outside = against::parse_target(options.against->name);
  if (!outside) return std::unexpected(outside.error());
  const auto is_unfit = [&](const TargetInfo* target) {
    return target->is_raw || !target->pass().empty() ||
           (outside->compiles_glsl() && (target->reads & TargetInfo::kGlsl) == 0);
  };
  for (const TargetInfo* target : targets) {
    if (is_unfit(target) && std::ranges::count(options.targets, target->name) != 0) {
      return std::unexpected(
          fmt::format("the target '{}' cannot be run against {}", target->name, outside->kind_name()));
    }
  }
  std::erase_if(targets, is_unfit);
  return {};
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, std::vector<const TargetInfo*> targets)
      : options_(options), targets_(std::move(targets)), seeds_(options.out + "/seeds.partial") {
    summary_.seed = options.seed ? *options.seed : std::random_device()();
  }
  ~Campaign() {
    workers_.clear();
    std::error_code ignored;
    std::filesystem::remove_all(seeds_, ignored);
  }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  std::expected<CampaignSummary, std::string> run() {
    Done done = resume();
    if (done) done = make_folders();
    if (done) done = import_corpus();
    if (done) done = fuzz();
    if (done) done = stop();
    if (!done) return std::unexpected(done.error());
    return summary_;
  }

 private:
  double now() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  std::string corpus_of(const TargetInfo& target) const {
    return fmt::format("{}/corpus/{}", options_.out, target.folder());
  }
  std::string seeds_of(const TargetInfo& target) const { return fmt::format("{}/{}", seeds_, target.folder()); }

  Done resume() {
    auto earlier = read_record(options_.out);
    if (!earlier) return std::unexpected(earlier.error());
    earlier_ = std::move(*earlier);
    const auto findings = saved_findings(options_.out);
    if (!findings) return std::unexpected(findings.error());
    for (const SavedFinding& finding : *findings) earlier_counts_[finding.signature] = finding.count;
    summary_.earlier_findings = findings->size();
    return write_record(options_, earlier_, summary_);
  }

  Done make_folders() const {
    for (const TargetInfo* target : targets_) {
      if (Done made = make_folder(corpus_of(*target)); !made) return made;
      if (Done made = make_folder(seeds_of(*target)); !made) return made;
    }
    return make_folder(options_.out + "/findings");
  }

  Done import_corpus() {
    const auto should_stop = [&] { return Interruptions::arrived != 0 || now() > options_.seconds; };
    for (const std::string& folder : options_.corpus_folders) {
      const auto imported = import_shaders(folder, targets_, seeds_, should_stop);
      if (!imported) return std::unexpected(imported.error());
      const auto& [taken, passed_over] = *imported;
      if (taken == 0 && !should_stop() && !is_empty(folder)) {
        return std::unexpected(fmt::format("{} holds no shader that the targets can use{}", folder,
                                           passed_over.empty() ? "" : "\n" + passed_over.front()));
      }
      summary_.corpus_files += taken;
      summary_.passed_over.insert(summary_.passed_over.end(), passed_over.begin(), passed_over.end());
    }
    return {};
  }

  // The corpus of a campaign that has yet to run is a fair thing to ask for.
  static bool is_empty(const std::string& folder) {
    std::error_code ignored;
    return std::filesystem::is_empty(folder, ignored);
  }

  // Each target has enough workers to take its share of the jobs.
  void hire_workers() {
    unsigned total = 0;
    for (const TargetInfo* target : targets_) total += target->weight;
    for (const TargetInfo* target : targets_) {
      const unsigned count = ((options_.jobs * target->weight) + total - 1) / total;
      for (unsigned index = 0; index < count; ++index) {
        workers_.emplace_back(options_, *target, std::vector{corpus_of(*target), seeds_of(*target)},
                              hash_combine(summary_.seed, workers_.size()));
        shares_.push_back(static_cast<double>(target->weight) / count);
      }
    }
  }

  Done fuzz() {
    hire_workers();
    last_tick_ = now();
    while (!is_over()) {
      if (Done taken = take_turns(); !taken) return taken;
      if (Done ticked = tick(); !ticked) return ticked;
    }
    return {};
  }

  bool is_over() const {
    if (Interruptions::arrived != 0 || (options_.stop_at_first && !summary_.findings.empty())) return true;
    // However short the time, every target runs a case, or is an error.
    return now() >= options_.seconds && std::ranges::all_of(workers_, has_begun);
  }

  static bool has_begun(const Worker& worker) { return worker.counts().cases != 0; }

  // Gives the jobs to the workers that have had the fewest turns for their shares.
  Done take_turns() {
    const bool is_overtime = now() >= options_.seconds;
    std::vector<std::tuple<bool, double, size_t>> queue;
    for (const Worker& worker : workers_) {
      const double turns = std::floor(worker.seconds() / kTurnSeconds) + 0.5;
      queue.emplace_back(is_overtime && has_begun(worker), turns / shares_[queue.size()], queue.size());
    }
    std::ranges::sort(queue);
    for (size_t place = 0; place < queue.size(); ++place) {
      const Board::Order order = place < options_.jobs ? Board::Order::kRun : Board::Order::kWait;
      if (Done given = workers_[std::get<2>(queue[place])].give_order(order); !given) return given;
    }
    return {};
  }

  Done tick() {
    std::this_thread::sleep_for(kTick);
    // A longer gap means that we were suspended, or the machine was, which is no fault of the case at hand.
    const double time = now();
    const double seconds = std::min(time - std::exchange(last_tick_, time), 1.0);
    for (Worker& worker : workers_) {
      if (Done watched = worker.watch(seconds); !watched) return watched;
    }
    const size_t known_findings = summary_.findings.size();
    if (Done read = read_findings(); !read) return read;
    if (time < next_progress_ && summary_.findings.size() == known_findings) return {};
    next_progress_ = time + kProgressSeconds;
    Done recorded = record();
    if (options_.on_progress) options_.on_progress(summary_);
    return recorded;
  }

  Done read_findings() {
    uint64_t failing_cases = 0;
    for (const Worker& worker : workers_) failing_cases += worker.findings();
    if (std::exchange(failing_cases_, failing_cases) == failing_cases) return {};

    auto saved = saved_findings(options_.out);
    if (!saved) return std::unexpected(saved.error());
    summary_.earlier_findings = 0;
    for (SavedFinding& finding : *saved) {
      const auto known = std::ranges::find(summary_.findings, finding.signature, &SavedFinding::signature);
      if (known != summary_.findings.end()) {
        *known = std::move(finding);
      } else if (finding.count > earlier_counts_[finding.signature]) {
        summary_.findings.push_back(std::move(finding));
      } else {
        ++summary_.earlier_findings;
      }
    }
    return {};
  }

  Done record() {
    CaseCounts& total = summary_;
    total = {};
    summary_.targets.clear();
    summary_.reach = {};
    for (const Worker& worker : workers_) {
      if (summary_.targets.empty() || summary_.targets.back().name != worker.target().name) {
        summary_.targets.emplace_back().name = worker.target().name;
      }
      const CaseCounts counts = worker.counts();
      summary_.targets.back().seconds += worker.seconds();
      summary_.targets.back() += counts;
      total += counts;
      summary_.reach += worker.reach();
    }
    summary_.seconds = now();
    summary_.interrupted = Interruptions::arrived != 0;
    return write_record(options_, earlier_, summary_);
  }

  Done wind_down(Board::Order order, double seconds) {
    for (Worker& worker : workers_) {
      if (Done given = worker.give_order(order); !given) return given;
    }
    const double limit = now() + seconds;
    while (now() < limit && std::ranges::any_of(workers_, &Worker::is_running)) {
      if (order == Board::Order::kFinish && Interruptions::arrived != 0) break;
      if (Done ticked = tick(); !ticked) return ticked;
    }
    return {};
  }

  Done stop() {
    Done done = options_.against ? wind_down(Board::Order::kFinish, kReductionSeconds) : Done();
    if (done) done = wind_down(Board::Order::kStop, options_.against ? kReductionSeconds : kStopSeconds);
    if (done) done = read_findings();
    if (done) done = record();
    workers_.clear();
    return done ? add_extensions(options_.out + "/corpus") : done;
  }

  const CampaignOptions& options_;
  const std::vector<const TargetInfo*> targets_;
  const std::string seeds_;  // Holds copies of the user's shaders for the length of the run.
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Interruptions interruptions_;
  CampaignSummary earlier_;
  std::map<std::string, uint64_t> earlier_counts_;
  CampaignSummary summary_;
  std::deque<Worker> workers_;
  std::vector<double> shares_;  // Of the time, for each worker.
  uint64_t failing_cases_ = 0;
  double last_tick_ = 0;
  double next_progress_ = kProgressSeconds;
};

}  // namespace
}  // namespace campaign

CaseCounts& CaseCounts::operator+=(const CaseCounts& other) {
  cases += other.cases;
  conclusive += other.conclusive;
  rejected += other.rejected;
  compared += other.compared;
  compared_exactly += other.compared_exactly;
  return *this;
}

std::expected<CampaignSummary, std::string> run_campaign(const CampaignOptions& options) {
  auto targets = choose_targets(options.targets);
  if (!targets) return std::unexpected(targets.error());
  if (const Done fitted = options.against ? campaign::fit_to_outside(options, *targets) : Done(); !fitted)
    return std::unexpected(fitted.error());
  for (const std::string& name : options.faults) {
    if (find_fault(name) == nullptr) {
      return std::unexpected(fmt::format("there is no fault '{}'; `shakedown list faults` names them", name));
    }
  }
  if (options.jobs == 0) return std::unexpected("a campaign needs at least one job");
  if (const Done made = make_folder(options.out); !made) return std::unexpected(made.error());
  const auto lock = FolderLock::take(options.out, FolderLock::IfHeld::kFail);
  if (!lock) return std::unexpected(lock.error());
  return campaign::Campaign(options, std::move(*targets)).run();
}

}  // namespace shakedown
