#include "harness/campaign/review.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "harness/against/check.h"
#include "harness/against/shrink.h"
#include "harness/against/signature.h"
#include "harness/against/target.h"
#include "harness/against/triage.h"
#include "harness/campaign/board.h"
#include "harness/interruptions.h"
#include "harness/reduce/case.h"
#include "harness/reduce/store.h"
#include "harness/replay/judgement.h"

namespace shakedown::campaign {
namespace {

using replay::Outcome;

constexpr unsigned kMaxReplays = 3;  // Of a flaky finding, whose every new case may be the one that repeats.
constexpr double kLeastReductionSeconds = 10;
constexpr double kMostReductionSeconds = 120;
constexpr double kSecondsBetweenSaves = 1;

// A replay ends with this plus its Outcome, and prints why.
constexpr int kFirstOutcomeStatus = 10;

// The case as this campaign would run it: a fault that is no longer planted counts as mended.
replay::Case as_of_today(replay::Case recorded, const CampaignOptions& options) {
  std::erase_if(recorded.faults,
                [&](const std::string& name) { return std::ranges::count(options.faults, name) == 0; });
  if (!recorded.against || !options.against) return recorded;
  // A fuzz target records the command with its own quoting, and `check` as it was typed.
  const auto ours = against::parse_target(options.against->name);
  const auto theirs = against::parse_target(recorded.against->name);
  if (ours && theirs && ours->name() == theirs->name()) recorded.against->is_from_record = false;
  return recorded;
}

// A target may be putting a smaller case in its place.
std::expected<replay::Case, replay::LoadError> load_original(const std::string& folder) {
  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  return lock ? replay::load_case(folder) : std::unexpected(replay::LoadError{lock.error()});
}

struct Replayed {
  Outcome outcome;
  std::string why;
  std::optional<replay::Case> other_bug = {};  // If it fails differently.
};

Replayed replay_today(const replay::Case& recorded, const CampaignOptions& options) {
  replay::Case replayed = as_of_today(recorded, options);
  const CheckResult result = replay::run_case(replayed);
  replay::Judgement judgement = judge(replayed, result);
  if (judgement.outcome != Outcome::kFailsDifferently) return {judgement.outcome, std::move(judgement.why)};
  const Finding& other = *judgement.finding;
  replayed.finding = against::blames_target(other) ? against::signed_as_unreduced(other) : other;
  return {judgement.outcome, std::move(judgement.why), std::move(replayed)};
}

// A check stops at its first finding, so the mend of one bug may uncover another in the same case.
Done save_other_bug(const Replayed& replayed, const CampaignOptions& options) {
  if (!replayed.other_bug) return {};
  const auto saved = save_finding(options.out, *replayed.other_bug->finding, *replayed.other_bug);
  return saved ? Done() : std::unexpected(saved.error());
}

// Unless a target has put another in its place.
Done drop_reduced(const std::string& folder, const replay::Case& stale) {
  const auto lock = FolderLock::take(folder, FolderLock::IfHeld::kWait);
  if (!lock) return std::unexpected(lock.error());
  const std::optional<replay::Case> kept = reduce::load_reduced(folder);
  if (kept && kept->shader == stale.shader) reduce::remove_reduced(folder);
  return {};
}

// A mend may miss the reduced case, or the original. The one that it has not missed must then give way.
std::expected<Replayed, std::string> replay_folder(const std::string& folder, const CampaignOptions& options,
                                                   bool is_earlier) {
  const auto original = load_original(folder);
  if (!original) return Replayed{Outcome::kCannotJudge, original.error().message};
  const std::optional<replay::Case> reduced = reduce::load_reduced(folder);
  Replayed first = replay_today(*original, options);
  const Replayed second = reduced ? replay_today(*reduced, options) : first;
  if (const Done saved = is_earlier ? save_other_bug(first.other_bug ? first : second, options) : Done(); !saved) {
    return std::unexpected(saved.error());
  }
  const bool original_fails = first.outcome == Outcome::kReproduces;
  const bool reduced_fails = second.outcome == Outcome::kReproduces;
  if (!original_fails && !reduced_fails) return first;
  Done done = mark_finding(folder, original_fails ? Standing::kSound : Standing::kDoubted);
  if (done && !reduced_fails) done = drop_reduced(folder, *reduced);
  if (!done) return std::unexpected(done.error());
  return original_fails ? first : second;
}

// A target reduces the findings of an outside one by itself, if it has the time.
bool needs_reduction(const std::string& folder, bool is_seen) {
  const std::optional<replay::Case> reduced = reduce::load_reduced(folder);
  if (!reduced || !reduced->finding) return true;
  return reduced->against ? against::is_unreduced(*reduced->finding) : is_seen;
}

// It goes on from what an earlier run has left, if that still shows the bug.
Done reduce_folder(const std::string& folder, const CampaignOptions& options, double limit) {
  const auto began = std::chrono::steady_clock::now();
  const auto seconds = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); };
  const auto original = load_original(folder);
  if (!original) return {};
  const std::optional<replay::Case> earlier = reduce::load_reduced(folder);
  std::expected<replay::Case, std::string> start = std::unexpected("");
  if (earlier) start = reduce::confirm(as_of_today(*earlier, options));
  if (!start) start = reduce::confirm(as_of_today(*original, options));
  if (!start) return {};

  double last_save = 0;
  const auto save_now_and_then = [&](const reduce::Reduction& so_far) {
    if (seconds() < last_save + kSecondsBetweenSaves || so_far.best.shader == start->shader) return;
    last_save = seconds();
    std::ignore = reduce::save_reduced(folder, so_far.best);  // The last save reports any error.
  };
  const auto should_stop = [&] { return Interruptions::arrived != 0 || seconds() > limit; };
  const reduce::Reduction reduction = start->against ? against::shrink(*start, {should_stop})
                                                     : reduce::reduce_case(*start, {should_stop, save_now_and_then});
  if (reduction.end == reduce::Reduction::End::kStopped && reduction.best.shader == start->shader) return {};
  if (start->against && against::blames_target(*start->finding)) {
    return against::save_later_reduction(options.out, folder, *start, reduction);
  }
  const auto saved = reduce::save_reduced(folder, reduction.best);
  return saved ? Done() : std::unexpected(saved.error());
}

}  // namespace

Done Reviewer::ask_about_earlier(const SavedFinding& finding) {
  histories_[finding.signature] = {.folder = finding.folder, .is_flaky = finding.standing == Standing::kFlaky};
  queue_.insert({Task::Kind::kReplayEarlier, finding.signature});
  return finding.standing == Standing::kSound ? mark_finding(finding.folder, Standing::kDoubted) : Done();
}

void Reviewer::ask_about_seen(const SavedFinding& finding) {
  History& history = histories_[finding.signature];
  history.folder = finding.folder;
  if (history.replays > 0 && (!history.is_flaky || history.replays >= kMaxReplays)) return;
  queue_.erase({Task::Kind::kReplayEarlier, finding.signature});
  if (queue_.insert({Task::Kind::kReplaySeen, finding.signature}).second) ++history.replays;
}

Done Reviewer::work(double seconds_left) {
  if (const std::optional<int> status = process_.poll()) {
    if (Done finished = finish(*task_, *status); !finished) return finished;
  }
  if (is_busy() || has_given_up_ || queue_.empty()) return {};
  if (queue_.begin()->kind >= Task::Kind::kReduceNew && seconds_left <= 0) return {};
  task_ = std::move(queue_.extract(queue_.begin()).value());
  return process_.start([&] { return perform(*task_, seconds_left); });
}

void Reviewer::give_up() {
  has_given_up_ = true;
  process_.ask_to_stop();
}

void Reviewer::kill() {
  if (is_busy()) process_.kill();
}

int Reviewer::perform(const Task& task, double seconds_left) const {
  let_go_();
  const std::string& folder = histories_.at(task.signature).folder;
  if (task.kind < Task::Kind::kReduceNew) {
    const auto replayed = replay_folder(folder, options_, task.kind == Task::Kind::kReplayEarlier);
    fmt::print("{}", replayed ? replayed->why : replayed.error());
    return replayed ? kFirstOutcomeStatus + std::to_underlying(replayed->outcome) : kTargetGaveUp;
  }
  const double share = std::clamp(options_.seconds / 4, kLeastReductionSeconds, kMostReductionSeconds);
  const Done reduced = reduce_folder(folder, options_, std::min(share, seconds_left));
  if (!reduced) fmt::print("{}", reduced.error());
  return reduced ? 0 : kTargetGaveUp;
}

// A child that has died leaves its finding as it was, which is still one to report.
Done Reviewer::finish(const Task& task, int wait_status) {
  const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
  if (status == kTargetGaveUp) return std::unexpected(process_.output());
  if (task.kind != Task::Kind::kReplaySeen) ++changes_;
  if (status < kFirstOutcomeStatus || status > kFirstOutcomeStatus + std::to_underlying(Outcome::kCannotJudge))
    return {};

  const auto outcome = static_cast<Outcome>(status - kFirstOutcomeStatus);
  History& history = histories_.at(task.signature);
  // That a flaky case does not fail today shows nothing.
  history.is_flaky = outcome == Outcome::kGone && (history.is_flaky || task.kind == Task::Kind::kReplaySeen);
  replays_[task.signature] = {std::string(history.is_flaky ? Run::Replay::kFlaky : name_of(outcome)),
                              process_.output()};
  if (outcome == Outcome::kGone) {
    return mark_finding(history.folder, history.is_flaky ? Standing::kFlaky : Standing::kGone);
  }
  if (outcome != Outcome::kReproduces) return {};

  const bool is_seen = task.kind == Task::Kind::kReplaySeen;
  if (needs_reduction(history.folder, is_seen) && !std::exchange(history.has_reduction, true)) {
    const bool is_known = options_.known.contains(task.signature);
    queue_.insert({is_known ? Task::Kind::kReduceKnown : Task::Kind::kReduceNew, task.signature});
  }
  return {};
}

}  // namespace shakedown::campaign
