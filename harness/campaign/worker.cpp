#include "harness/campaign/worker.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

#include "core/support/hash.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/crash.h"

namespace shakedown::campaign {
namespace {

// libFuzzer ends so on SIGINT or SIGTERM, and on SIGUSR1 or SIGUSR2. A service manager signals every process of a job.
bool was_interrupted(std::string_view output) {
  return output.contains("libFuzzer: run interrupted") || output.contains("libFuzzer: exiting as requested");
}

// libFuzzer takes whatever starts with a dash for a flag.
std::string path_argument(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

}  // namespace

Worker::Worker(const CampaignOptions& options, const TargetInfo& target, std::vector<std::string> corpus_folders,
               std::string features_folder, uint64_t seed)
    : options_(options),
      target_(target),
      corpus_folders_(std::move(corpus_folders)),
      features_folder_(std::move(features_folder)),
      seed_(seed) {}

Worker::~Worker() {
  if (board_ != nullptr) unmap_board(board_);
  if (board_descriptor_ >= 0) close(board_descriptor_);
}

Done Worker::give_order(Board::Order order) {
  if (board_ != nullptr) board_->order = order;
  return order == Board::Order::kRun && !is_running() ? start() : Done();
}

Done Worker::watch(double seconds) {
  if (!is_running()) return {};
  if (board_->order == Board::Order::kRun) {
    seconds_ += seconds;
    seconds_on_case_ += seconds;
  }
  if (const uint64_t beats = board_->cases + board_->heartbeats; std::exchange(beats_seen_, beats) != beats)
    seconds_on_case_ = 0;
  if (useful_inputs_.empty() && board_->step.has_run_corpus() && !board_->corpus_fails) {
    const auto files = files_under(features_folder_);
    if (!files) return std::unexpected(files.error());
    for (const std::filesystem::path& file : *files) useful_inputs_.insert(file.filename());
  }

  if (const std::optional<int> status = process_.poll()) {
    const bool stopped = *status == 0 && board_->order >= Board::Order::kFinish;
    return stopped || was_interrupted(process_.output()) ? Done() : record_death(*status, /*timed_out=*/false);
  }
  if (seconds_on_case_ > options_.seconds_per_case) return record_death(process_.abort(), /*timed_out=*/true);
  return {};
}

void Worker::kill() {
  if (is_running()) process_.kill();
}

CaseCounts Worker::counts() const {
  if (board_ == nullptr) return {};
  // Each part is read before its whole, so that it is never the larger.
  CaseCounts counts;
  counts.compared_exactly = board_->compared_exactly;
  counts.compared = board_->compared;
  counts.rejected = board_->rejected;
  counts.conclusive = board_->conclusive;
  counts.cases = board_->cases;
  return counts;
}

// An input's file lists the features that it was the first to reach.
uint64_t Worker::coverage() {
  uint64_t bytes = 0;
  for (const auto& file : files_under(features_folder_).value_or(std::vector<std::filesystem::path>())) {
    std::error_code renamed;
    if (const uintmax_t size = file_size(file, renamed); !renamed) bytes += size;
  }
  coverage_ = std::max<uint64_t>(coverage_, bytes / sizeof(uint32_t));  // A restart does not lose what was reached.
  return coverage_;
}

Done Worker::start() {
  if (board_ == nullptr) {
    board_descriptor_ = memfd_create("board", MFD_CLOEXEC);
    board_ = map_board(board_descriptor_);
    if (board_ == nullptr) {
      return std::unexpected("cannot share memory with a target: " + std::generic_category().message(errno));
    }
  }
  std::error_code ignored;
  std::filesystem::remove_all(features_folder_, ignored);
  if (Done made = make_folder(features_folder_); !made) return made;
  board_->step.reset();
  seconds_on_case_ = 0;

  // libFuzzer takes a seed of 0 to mean the time of day.
  const uint64_t seed = (hash_combine(seed_, board_->deaths) % INT32_MAX) + 1;
  Command fuzzing = command(options_.out);
  fuzzing.arguments.push_back(fmt::format("-seed={}", seed));
  fuzzing.arguments.push_back("-features_dir=" + features_folder_);
  for (const std::string& folder : corpus_folders_) fuzzing.arguments.push_back(path_argument(folder));
  fuzzing.environment.push_back(fmt::format("{}={}", kBoardVariable, board_descriptor_));
  fuzzing.environment.push_back(lean_sanitizer_options());
  return process_.start(std::move(fuzzing));
}

Command Worker::command(const std::string& out) const {
  Command command = {
      .arguments = {options_.program, fmt::format("{}{}", kTargetFlag, target_.name), "-verbosity=0",
                    // The board has the input, and only we know how much of a case's time was spent waiting.
                    "-exact_artifact_path=/dev/null", "-timeout=0"},
      .environment = {fmt::format("{}={}", kOutVariable, out),
                      fmt::format("{}={}", kFaultsVariable, fmt::join(options_.faults, ","))},
      .inherited_descriptor = board_descriptor_,
  };
  if (options_.against) command.environment.push_back(fmt::format("{}={}", kAgainstVariable, options_.against->name));
  if (options_.passes)
    command.environment.push_back(fmt::format("{}={}", kPassesVariable, to_string(*options_.passes)));
  return command;
}

// A target that fuzzes keeps next to nothing of the stacks of allocations, by which a leak is signed. So the input is
// run alone in one that keeps them.
std::optional<Finding> Worker::crash_with_whole_stacks(std::string_view step, std::string_view input) const {
  const std::string scratch = features_folder_ + "-alone";
  Command alone = command(scratch);
  alone.arguments.push_back(path_argument(scratch + "/input"));
  Process process;
  if (!make_folder(scratch) || !write_whole_file(alone.arguments.back(), input) || !process.start(alone)) return {};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(options_.seconds_per_case);
  while (std::chrono::steady_clock::now() < deadline) {
    if (const std::optional<int> status = process.poll())
      return crash_finding(step, *status, process.output(), Stopped::kNo);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return {};
}

Done Worker::record_death(int wait_status, bool timed_out) {
  // libFuzzer exits when it cannot read its corpus again, which is no bug in the case at hand.
  if (Done checked = check_writable(corpus_folders_.front()); !checked) return checked;
  const std::string_view step = board_->step.get();
  if (step.empty() || (WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == kTargetGaveUp)) {
    return std::unexpected(fmt::format("the {} target {}\n{}", target_.name,
                                       step.empty() ? "ended before it ran a case" : "gave up", process_.output()));
  }
  const std::string_view input = board_->input.get();
  replay::Case failing = failing_case(target_, input, case_options(input), options_.faults);
  const std::expected<PassList, std::string> passes = parse_pass_list(board_->passes.get());
  failing.options.passes = passes ? std::optional(*passes) : std::nullopt;
  if (options_.against) failing = outside_case(target_, input, *options_.against);
  failing.timeout = std::chrono::milliseconds(std::lround(options_.seconds_per_case * 1e3));
  const std::string output = process_.output();
  Finding crash = crash_finding(step, wait_status, output, timed_out ? Stopped::kForTime : Stopped::kNo);
  if (output.contains("allocated from:") || output.contains("allocated by thread")) {
    if (auto again = crash_with_whole_stacks(step, input); again && again->rule == crash.rule)
      crash = std::move(*again);
  }
  const auto saved = save_finding(options_.out, crash, failing, Proof::kSeenOnce);
  if (!saved) return std::unexpected(saved.error());
  board_->mark_input_fatal();
  ++board_->findings;
  return {};
}

}  // namespace shakedown::campaign
