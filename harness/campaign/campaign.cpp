#include "harness/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <thread>
#include <utility>

#include "core/support/hash.h"
#include "harness/against/target.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/crew.h"
#include "harness/campaign/review.h"
#include "harness/campaign/workspace.h"
#include "harness/interruptions.h"
#include "harness/named_faults.h"

namespace shakedown {
namespace campaign {
namespace {

constexpr std::chrono::milliseconds kTick{25};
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

class Campaign {
 public:
  Campaign(const CampaignOptions& options, std::vector<const TargetInfo*> targets, FolderLock lock)
      : options_(options),
        workspace_(options.out, std::move(targets)),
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
    Done done = workspace_.make_folders();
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

  void dismiss() {
    crew_.dismiss();
    reviewer_.kill();
    workspace_.remove_scratch();
  }

  Done resume() {
    // All is read first, so that a folder of a newer format is left as it is.
    if (const auto runs = read_runs(options_.out); !runs) return std::unexpected(runs.error());
    const auto findings = saved_findings(options_.out);
    if (!findings) return std::unexpected(findings.error());
    workspace_.remove_partial_files();
    for (const SavedFinding& finding : *findings) {
      earlier_counts_[finding.signature] = finding.count;
      if (Done asked = reviewer_.ask_about_earlier(finding); !asked) return asked;
    }
    summary_.earlier_findings = findings->size();
    auto recorder = Recorder::open(options_.out, summary_);
    if (!recorder) return std::unexpected(recorder.error());
    recorder_ = std::move(*recorder);
    return {};
  }

  Done import_corpus() {
    const auto should_stop = [&] { return Interruptions::arrived != 0 || now() > options_.seconds; };
    auto imported = workspace_.import_seeds(options_.corpus_folders, should_stop);
    if (!imported) return std::unexpected(imported.error());
    summary_.corpus_files = imported->taken;
    summary_.passed_over = std::move(imported->passed_over);
    return {};
  }

  Done fuzz() {
    crew_.hire(options_, workspace_,
               options_.shard ? hash_combine(summary_.seed, options_.shard->index) : summary_.seed);
    last_tick_ = now();
    while (!is_over()) {
      if (Done taken = crew_.take_turns(jobs_for_fuzzing(), now() >= end_); !taken) return taken;
      if (Done ticked = tick(); !ticked) return ticked;
    }
    return {};
  }

  // However short the time, every target runs a case, or is an error.
  bool is_over() const {
    if (options_.stop_at_first && has_new_finding()) return true;
    if (Interruptions::arrived != 0 && now() >= end_ + kStopSeconds) return true;
    const auto has_run = [&](const TargetInfo* target) { return crew_.has_run_a_case(*target); };
    return now() >= end_ && std::ranges::all_of(workspace_.targets(), has_run);
  }

  bool has_new_finding() const {
    return std::ranges::any_of(summary_.findings,
                               [&](const SavedFinding& seen) { return !options_.known.contains(seen.signature); });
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

  Done tick() {
    std::this_thread::sleep_for(kTick);
    // A longer gap means that we were suspended, or the machine was, which is no fault of the case at hand.
    const double time = now();
    const double seconds = std::min(time - std::exchange(last_tick_, time), 1.0);
    if (Done watched = crew_.watch(seconds); !watched) return watched;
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
    timeline.push_back(crew_.sample(now()));
    next_sample_ = timeline.back().seconds + sample_seconds_;
    return workspace_.check_corpus_is_writable();
  }

  Done read_findings() {
    const uint64_t changes = crew_.findings() + reviewer_.changes();
    if (std::exchange(changes_read_, changes) == changes) return {};

    auto saved = saved_findings(options_.out);
    if (!saved) return std::unexpected(saved.error());
    // A folder that has gone counts from 1 if it comes back.
    std::erase_if(earlier_counts_, [&](const auto& earlier) {
      return std::ranges::count(*saved, earlier.first, &SavedFinding::signature) == 0;
    });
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
    static_cast<Tally&>(summary_) = crew_.tally();
    summary_.seconds = now();
    summary_.interrupted = Interruptions::arrived != 0;
    summary_.replays = reviewer_.replays();
    return recorder_->save(summary_);
  }

  Done wind_down(Board::Order order, double seconds) {
    if (Done given = crew_.give_order(order); !given) return given;
    const double limit = now() + seconds;
    while (now() < limit && crew_.is_any_running()) {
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
    for (const TargetInfo* target : workspace_.targets()) {
      const std::set<std::string>* useful = crew_.useful_inputs(*target);
      if (useful == nullptr) continue;
      if (Done removed = minimise_corpus(workspace_.corpus_of(*target), *useful); !removed) return removed;
    }
    return {};
  }

  Done stop() {
    Done done = options_.against ? wind_down(Board::Order::kFinish, kReductionSeconds) : Done();
    if (done) done = wind_down(Board::Order::kStop, options_.against ? kReductionSeconds : kStopSeconds);
    crew_.kill();
    if (done) done = read_findings();
    if (done) done = finish_reviews();
    if (done) done = read_findings();
    if (done) done = sample();
    if (done) done = record();
    if (done) done = minimise();
    return done ? add_extensions(options_.out + "/corpus") : done;
  }

  const CampaignOptions& options_;
  const Workspace workspace_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Interruptions interruptions_;
  std::optional<FolderLock> lock_;
  std::optional<Recorder> recorder_;
  Reviewer reviewer_;
  std::map<std::string, uint64_t> earlier_counts_;
  CampaignSummary summary_;
  Crew crew_;
  uint64_t changes_read_ = 0;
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
  if (const Done checked = check_fault_names(options.faults); !checked) return std::unexpected(checked.error());
  if (options.jobs == 0) return std::unexpected("a campaign needs at least one job");
  if (const Done made = make_folder(options.out); !made) return std::unexpected(made.error());
  auto lock = FolderLock::take(options.out, FolderLock::IfHeld::kFail);
  if (!lock) return std::unexpected(lock.error());
  return campaign::Campaign(options, std::move(*targets), std::move(*lock)).run();
}

}  // namespace shakedown
