// `shakedown check`

#include "harness/against/check.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <utility>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/against/triage.h"
#include "harness/campaign/record.h"
#include "harness/check_file.h"
#include "harness/findings.h"
#include "harness/isolation.h"
#include "harness/pass_runner.h"
#include "harness/plural.h"
#include "harness/result_json.h"
#include "harness/shader_files.h"
#include "harness/whole_file.h"

namespace shakedown::cli {
namespace {

constexpr std::string_view kFolderName = "(constant folder)";
constexpr std::chrono::seconds kTimeToSign(30);  // For the reduction of an outside target's finding.

// All of a case but its shader.
replay::Case settings_of(const Arguments& arguments) {
  return {.shader = {},
          .extension = {},
          .load = arguments.load,
          .options = {.passes = arguments.passes,
                      .behaviour = {.seed = arguments.seed.value_or(0), .buffer = arguments.input}},
          .faults = arguments.faults,
          .timeout = arguments.step_timeout(),
          .against = arguments.against};
}

// Checks the files, and then the folder if that was asked for.
class CheckRun {
 public:
  CheckRun(const Arguments& arguments, std::vector<std::string> files)
      : arguments_(arguments),
        settings_(settings_of(arguments)),
        files_(std::move(files)),
        input_count_(files_.size() + (arguments.folding ? 1 : 0)) {}

  ExitStatus run() {
    if (const Done opened = open_record(); !opened) return wrong_call(opened.error());
    const auto start = std::chrono::steady_clock::now();
    const IsolationOptions isolation{arguments_.jobs, settings_.timeout};
    show_progress(0);
    run_isolated(
        input_count_, isolation, [&](size_t index) { return check_input(index); },
        [&](size_t index, const CheckResult& result) { report(index, result); });
    progress_.clear();
    run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    close_record();
    if (!arguments_.json) print_summary();
    if (arguments_.expected_signature) return status_of_expectation();
    if (count(Verdict::kFinding) > 0) return ExitStatus::kFinding;
    if (has_file_error_) return ExitStatus::kWrongCall;
    return count(Verdict::kInvalid) + count(Verdict::kUnsupported) > 0 ? ExitStatus::kRejected : ExitStatus::kClean;
  }

 private:
  Done open_record() {
    if (arguments_.out.empty()) return {};
    run_.command = "check";
    run_.seed = settings_.options.behaviour.seed;
    run_.faults = settings_.faults;
    run_.against = settings_.against;
    auto recorder = campaign::Recorder::open(arguments_.out, run_);
    if (!recorder) return std::unexpected(recorder.error());
    recorder_ = std::move(*recorder);
    return {};
  }

  void close_record() {
    run_.has_ended = true;
    if (const Done saved = recorder_ ? recorder_->save(run_) : Done(); !saved) {
      wrong_call(saved.error());
      has_file_error_ = true;
    }
  }

  ExitStatus status_of_expectation() const {
    if (has_expected_) return ExitStatus::kClean;
    fmt::print(stderr, "shakedown: no finding has the signature {}\n", *arguments_.expected_signature);
    return has_file_error_ ? ExitStatus::kWrongCall : ExitStatus::kFinding;
  }

  CheckResult check_input(size_t index) const {
    if (index == files_.size()) return check_folder(announce_step);
    announce_step(kLoadStep);
    const auto contents = read_shader_file(files_[index]);
    if (!contents) return {.verdict = Verdict::kInvalid, .reason = contents.error()};
    CheckOptions options = settings_.options;
    options.on_step = announce_step;
    if (!settings_.against) return check_file(files_[index], *contents, settings_.load, options);
    replay::Case tried = case_of(files_[index], *contents);
    tried.options = options;
    return against::examine(tried, files_[index]).result;
  }

  replay::Case case_of(const std::string& file, const std::string& contents) const {
    replay::Case made = replay::case_of_file(file, contents, settings_.load, settings_.options);
    made.faults = settings_.faults;
    made.timeout = settings_.timeout;
    made.against = settings_.against;
    return made;
  }

  void report(size_t index, CheckResult result) {
    const bool is_file = index < files_.size();
    const std::string name(is_file ? files_[index] : kFolderName);
    ++verdicts_[std::to_underlying(result.verdict)];
    run_.count(result);
    if (result.verdict != Verdict::kPass && result.verdict != Verdict::kFinding) {
      run_.unjudged.push_back({name, std::string(name_of(result.verdict)), result.reason});
    }
    has_file_error_ |= result.verdict == Verdict::kInvalid && access(name.c_str(), R_OK) != 0;

    std::vector<std::optional<std::string>> folders;
    for (Finding& finding : result.findings) {
      folders.push_back(is_file && !arguments_.out.empty() ? save(name, finding) : std::nullopt);
      ++run_.seen[finding.signature()];
    }
    progress_.clear();
    if (arguments_.json) {
      fmt::print("{}\n", to_json_line(name, result));
    } else if (result.findings.empty() && (result.verdict != Verdict::kPass || input_count_ == 1)) {
      fmt::print("{}", verdict_line(name, result.verdict, result.reason));
    }
    if (!arguments_.json && !result.roads_excused.empty()) {
      fmt::print("{}: note: the roads differ, but {}\n", name, result.roads_excused);
    }
    for (size_t number = 0; const Finding& finding : result.findings) {
      has_expected_ |= finding.signature() == arguments_.expected_signature;
      const std::optional<std::string>& folder = folders[number++];
      const std::string command = folder ? replay::repro_command(*folder, settings_)
                                         : replay::check_command(is_file ? name : "--folding", settings_);
      if (!arguments_.json) fmt::print("{}replay: {}\n\n", finding.report(name), command);
    }
    std::fflush(stdout);
    show_progress(index + 1);
  }

  // It is signed anew, by its reduced shader.
  std::expected<SavedFinding, std::string> save_outside(replay::Case failing, Finding& finding) const {
    failing.finding = finding;
    const auto deadline = std::chrono::steady_clock::now() + kTimeToSign;
    auto saved = against::reduce_and_save(arguments_.out, failing,
                                          {[&] { return std::chrono::steady_clock::now() > deadline; }});
    if (saved) finding.subject = saved->subject;
    return saved;
  }

  std::expected<SavedFinding, std::string> save_own(const replay::Case& failing, const Finding& finding) const {
    const Done asked = run_.seen.contains(finding.signature()) ? Done() : question_kept_case(arguments_.out, finding);
    return asked ? save_finding(arguments_.out, finding, failing) : std::unexpected(asked.error());
  }

  // Gives the finding's folder.
  std::optional<std::string> save(const std::string& file, Finding& finding) {
    const auto contents = read_shader_file(file);
    const replay::Case failing = case_of(file, contents.value_or(""));
    const auto saved = !contents                         ? std::unexpected(contents.error())
                       : against::blames_target(finding) ? save_outside(failing, finding)
                                                         : save_own(failing, finding);
    if (saved) return saved->folder;
    wrong_call(saved.error());
    return std::nullopt;
  }

  void show_progress(size_t done) const {
    progress_.show(fmt::format("{}/{} checked, {}", done, input_count_, count_of(count(Verdict::kFinding), "finding")));
  }

  void print_summary() const {
    std::vector<std::string> counts;
    for (size_t index = 0; index < verdicts_.size(); ++index) {
      if (verdicts_[index] > 0) counts.push_back(fmt::format("{} {}", verdicts_[index], name_of(Verdict(index))));
    }
    if (settings_.against) fmt::print("{}", against_line(*settings_.against));
    fmt::print("{}: {}; {}\n", count_of(input_count_, "input"), fmt::join(counts, ", "),
               compared_values(run_.compared, run_.compared_exactly));
  }

  uint64_t count(Verdict verdict) const { return verdicts_[std::to_underlying(verdict)]; }

  const Arguments& arguments_;
  const replay::Case settings_;
  std::vector<std::string> files_;
  size_t input_count_;
  ProgressLine progress_;
  std::array<uint64_t, std::to_underlying(Verdict::kFinding) + 1> verdicts_{};
  Run run_;
  std::optional<campaign::Recorder> recorder_;
  bool has_file_error_ = false;
  bool has_expected_ = false;
};

}  // namespace

ExitStatus check(const Arguments& arguments) {
  if (arguments.paths.empty() && !arguments.folding) return wrong_call("check needs a file or a folder; see --help");
  auto files = find_shader_files(arguments.paths);
  if (!files) return wrong_call(files.error());
  if (!arguments.out.empty()) {
    if (const Done made = make_folder(arguments.out); !made) return wrong_call(made.error());
  }
  return CheckRun(arguments, std::move(*files)).run();
}

}  // namespace shakedown::cli
