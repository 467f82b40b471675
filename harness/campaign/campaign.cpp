#include "harness/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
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
#include "harness/campaign/review.h"
#include "harness/campaign/worker.h"
#include "harness/interruptions.h"

namespace shakedown {
namespace campaign {
namespace {

constexpr std::chrono::milliseconds kTick{25};
constexpr double kTurnSeconds = 0.5;  // When there are more targets than jobs.
constexpr double kProgressSeconds = 1;
constexpr double kStopSeconds = 2;        // For the cases at hand to end, and then for a review.
constexpr double kLateReviewSeconds = 2;  // After the time is up, for the findings that came last.
constexpr double kReductionSeconds = 12;  // For an outside target's reductions to end, and then to be saved.
constexpr size_t kMaxSamples = 128;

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

// What a run that was killed had not finished writing.
void remove_partial_files(const std::string& out) {
  std::vector<std::filesystem::path> partial;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(out, error); !error && entry != end(entry);
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const bool is_ours =
        entry.depth() > 0 || path.filename() == "corpus" || path.filename() == "findings" || path.filename() == "runs";
    if (path.extension() == ".partial") partial.push_back(path);
    if (path.extension() == ".partial" || !is_ours) entry.disable_recursion_pending();
  }
  for (const std::filesystem::path& path : partial) std::filesystem::remove_all(path, error);
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, std::vector<const TargetInfo*> targets, FolderLock lock)
      : options_(options),
        targets_(std::move(targets)),
        scratch_(options.out + "/scratch.partial"),
        lock_(std::move(lock)),
        reviewer_(options, [this] { lock_.reset(); }),
        end_(options.seconds) {
    summary_.seed = options.seed ? *options.seed : std::random_device()();
    summary_.shard = options.shard;
    summary_.faults = options.faults;
    summary_.against = options.against;
  }
  ~Campaign() { dismiss(); }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  std::expected<CampaignSummary, std::string> run() {
    if (const Done resumed = resume(); !resumed) return std::unexpected(resumed.error());
    Done done = make_folders();
    if (done) done = import_corpus();
    if (done) done = fuzz();
    if (done) done = stop();
    if (done) done = check_all_have_run();

    dismiss();  // On a full disk, that makes room for the record.
    summary_.has_ended = true;
    if (!done) summary_.error = done.error();
    if (const Done saved = recorder_->save(summary_); done) done = saved;
    if (!done) return std::unexpected(done.error());
    return summary_;
  }

 private:
  double now() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  std::string corpus_of(const TargetInfo& target) const {
    return fmt::format("{}/corpus/{}", options_.out, target.folder());
  }
  std::string seeds_of(const TargetInfo& target) const { return fmt::format("{}/{}", scratch_, target.folder()); }

  void dismiss() {
    workers_.clear();
    reviewer_.kill();
    std::error_code ignored;
    std::filesystem::remove_all(scratch_, ignored);
  }

  Done resume() {
    remove_partial_files(options_.out);
    const auto findings = saved_findings(options_.out);
    if (!findings) return std::unexpected(findings.error());
    for (const SavedFinding& finding : *findings) {
      earlier_counts_[finding.signature] = finding.count;
      reviewer_.ask_about_earlier(finding);
    }
    summary_.earlier_findings = findings->size();
    auto recorder = Recorder::open(options_.out, summary_);
    if (!recorder) return std::unexpected(recorder.error());
    recorder_ = std::move(*recorder);
    return {};
  }

  Done make_folders() const {
    for (const TargetInfo* target : targets_) {
      if (Done made = make_folder(corpus_of(*target)); !made) return made;
      if (Done made = make_folder(seeds_of(*target)); !made) return made;
    }
    Done done = make_folder(options_.out + "/findings");
    if (done) done = add_extensions(options_.out + "/corpus");
    return done ? check_corpus_is_writable() : done;
  }

  Done check_corpus_is_writable() const {
    for (const TargetInfo* target : targets_) {
      if (Done checked = check_writable(corpus_of(*target)); !checked) return checked;
    }
    return {};
  }

  Done import_corpus() {
    const auto should_stop = [&] { return Interruptions::arrived != 0 || now() > options_.seconds; };
    for (const std::string& folder : options_.corpus_folders) {
      const auto imported = import_shaders(folder, targets_, scratch_, should_stop);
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
    const uint64_t seed = options_.shard ? hash_combine(summary_.seed, options_.shard->index) : summary_.seed;
    unsigned total = 0;
    for (const TargetInfo* target : targets_) total += target->weight;
    for (const TargetInfo* target : targets_) {
      const unsigned count = ((options_.jobs * target->weight) + total - 1) / total;
      for (unsigned index = 0; index < count; ++index) {
        workers_.emplace_back(options_, *target, std::vector{corpus_of(*target), seeds_of(*target)},
                              fmt::format("{}/features-{}", scratch_, workers_.size()),
                              hash_combine(seed, workers_.size()));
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

  // However short the time, every target runs a case, or is an error.
  bool is_over() const {
    if (options_.stop_at_first && has_new_finding()) return true;
    if (Interruptions::arrived != 0 && now() >= end_ + kStopSeconds) return true;
    return now() >= end_ && idle_target() == nullptr;
  }

  bool has_new_finding() const {
    return std::ranges::any_of(summary_.findings,
                               [&](const SavedFinding& seen) { return !options_.known.contains(seen.signature); });
  }

  static bool has_begun(const Worker& worker) { return worker.counts().cases != 0; }

  const TargetInfo* idle_target() const {
    const auto idle = std::ranges::find_if(targets_, [&](const TargetInfo* target) {
      return std::ranges::none_of(workers_,
                                  [&](const Worker& one) { return &one.target() == target && has_begun(one); });
    });
    return idle != targets_.end() ? *idle : nullptr;
  }

  Done check_all_have_run() const {
    const auto idle = std::ranges::find(summary_.targets, 0U, &TargetSummary::cases);
    if (idle == summary_.targets.end() || has_new_finding()) return {};
    return std::unexpected(fmt::format("the campaign was stopped before the {} target had run a case", idle->name));
  }

  // A review takes one job. It takes the only one for no more than half of the time.
  unsigned jobs_for_fuzzing() const {
    const bool is_starved = options_.jobs == 1 && (review_seconds_ > options_.seconds / 2 || now() >= end_);
    return reviewer_.is_busy() && !is_starved ? options_.jobs - 1 : options_.jobs;
  }

  // Gives the jobs to the workers that have had the fewest turns for their shares.
  Done take_turns() {
    const bool is_overtime = now() >= end_;
    const unsigned jobs = jobs_for_fuzzing();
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
    if (Done reviewed = review(seconds); !reviewed) return reviewed;
    if (Done sampled = time >= next_sample_ ? sample() : Done(); !sampled) return sampled;
    if (time < next_progress_ && summary_.findings.size() == known_findings) return {};
    next_progress_ = time + kProgressSeconds;
    Done recorded = record();
    if (options_.on_progress) options_.on_progress(summary_);
    return recorded;
  }

  Done review(double seconds) {
    if (Interruptions::arrived != 0) {
      end_ = std::min(end_, now());
      reviewer_.give_up();
    }
    if (reviewer_.is_busy()) review_seconds_ += seconds;
    return options_.stop_at_first ? Done() : reviewer_.work(end_ + kLateReviewSeconds - now());
  }

  // Samples come ever further apart, so that a run of any length has about as many.
  Done sample() {
    std::vector<Run::Sample>& timeline = summary_.timeline;
    if (timeline.size() == kMaxSamples) {
      std::vector<Run::Sample> half;
      for (size_t index = 1; index < timeline.size(); index += 2) half.push_back(timeline[index]);
      timeline = std::move(half);
      sample_seconds_ *= 2;
    }
    Run::Sample& point = timeline.emplace_back();
    point.seconds = now();
    next_sample_ = point.seconds + sample_seconds_;
    for (Worker& worker : workers_) {
      point.cases += worker.counts().cases;
      uint64_t& coverage = point.coverage[worker.target().name];
      coverage = std::max(coverage, worker.coverage());
    }
    return check_corpus_is_writable();
  }

  Done read_findings() {
    uint64_t failing_cases = 0;
    for (const Worker& worker : workers_) failing_cases += worker.findings();
    if (std::exchange(failing_cases_, failing_cases) == failing_cases) return {};

    auto saved = saved_findings(options_.out);
    if (!saved) return std::unexpected(saved.error());
    summary_.earlier_findings = 0;
    for (SavedFinding& finding : *saved) {
      const uint64_t earlier_count = earlier_counts_[finding.signature];
      if (finding.count <= earlier_count) {
        ++summary_.earlier_findings;
        continue;
      }
      const uint64_t cases = finding.count - earlier_count;
      if (std::exchange(summary_.seen[finding.signature], cases) != cases) reviewer_.ask_about_seen(finding);
      const auto listed = std::ranges::find(summary_.findings, finding.signature, &SavedFinding::signature);
      (listed != summary_.findings.end() ? *listed : summary_.findings.emplace_back()) = std::move(finding);
    }
    return {};
  }

  Done record() {
    Tally& total = summary_;
    total = {};
    for (const Worker& worker : workers_) {
      const CaseCounts counts = worker.counts();
      total += counts;
      total.add(TargetSummary{counts, worker.target().name, worker.seconds()});
      total.reach += worker.reach();
    }
    summary_.seconds = now();
    summary_.interrupted = Interruptions::arrived != 0;
    summary_.replays = reviewer_.replays();
    return recorder_->save(summary_);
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

  Done finish_reviews() {
    const double limit = std::max(now(), end_ + kLateReviewSeconds) + kStopSeconds;
    Done done = review(0);
    while (done && reviewer_.is_busy() && now() < limit) done = tick();
    return done;
  }

  // Under --passes or --against the shaders reach other code, which says nothing of what they are worth otherwise.
  Done minimise() const {
    if (options_.passes || options_.against) return {};
    for (const TargetInfo* target : targets_) {
      // Two workers may each have kept another of two equals, so only one is asked.
      const auto judge = std::ranges::find_if(workers_, [&](const Worker& worker) {
        return &worker.target() == target && !worker.useful_inputs().empty();
      });
      if (judge == workers_.end()) continue;
      if (Done removed = minimise_corpus(corpus_of(*target), judge->useful_inputs()); !removed) return removed;
    }
    return {};
  }

  Done stop() {
    Done done = options_.against ? wind_down(Board::Order::kFinish, kReductionSeconds) : Done();
    if (done) done = wind_down(Board::Order::kStop, options_.against ? kReductionSeconds : kStopSeconds);
    for (Worker& worker : workers_) worker.kill();
    if (done) done = read_findings();
    if (done) done = finish_reviews();
    if (done) done = sample();
    if (done) done = record();
    if (done) done = minimise();
    return done ? add_extensions(options_.out + "/corpus") : done;
  }

  const CampaignOptions& options_;
  const std::vector<const TargetInfo*> targets_;
  const std::string scratch_;  // Holds copies of the user's shaders, and libFuzzer's features, while the run lasts.
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Interruptions interruptions_;
  std::optional<FolderLock> lock_;
  std::optional<Recorder> recorder_;
  Reviewer reviewer_;
  std::map<std::string, uint64_t> earlier_counts_;
  CampaignSummary summary_;
  std::deque<Worker> workers_;
  std::vector<double> shares_;  // Of the time, for each worker.
  uint64_t failing_cases_ = 0;
  double end_;  // Of the fuzzing. An interruption brings it forward.
  double review_seconds_ = 0;
  double sample_seconds_ = 0.5;
  double next_sample_ = sample_seconds_;
  double last_tick_ = 0;
  double next_progress_ = kProgressSeconds;
};

}  // namespace
}  // namespace campaign

std::expected<CampaignSummary, std::string> run_campaign(const CampaignOptions& options) {
  auto targets = choose_targets(options.targets, options.against.has_value());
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
  auto lock = FolderLock::take(options.out, FolderLock::IfHeld::kFail);
  if (!lock) return std::unexpected(lock.error());
  return campaign::Campaign(options, std::move(*targets), std::move(*lock)).run();
}

}  // namespace shakedown
