// `shakedown check`

#include <fmt/core.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <utility>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/check_file.h"
#include "harness/findings.h"
#include "harness/isolation.h"
#include "harness/pass_runner.h"
#include "harness/result_json.h"
#include "harness/shader_files.h"
#include "harness/whole_file.h"

namespace shakedown::cli {
namespace {

constexpr std::string_view kFolderName = "(constant folder)";

ReplayOptions replay_options(const Arguments& arguments) {
  ReplayOptions replay{.faults = arguments.faults, .seed = arguments.seed.value_or(0)};
  replay.passes = arguments.passes.transform(names_of);
  const auto add = [&](std::string_view option, std::string_view value) {
    replay.arguments.emplace_back(option);
    replay.arguments.emplace_back(value);
  };
  if (arguments.input) add("--input", fmt::format("{:08x}", fmt::join(*arguments.input, " ")));
  if (arguments.load.stage) add("--stage", name_of(*arguments.load.stage));
  if (arguments.load.roads != Roads::kBoth) add("--road", arguments.load.roads == Roads::kOwn ? "own" : "glslang");
  if (!arguments.load.validate) replay.arguments.emplace_back("--no-validate");
  for (const std::string& folder : arguments.load.include_folders) add("-I", folder);
  for (const std::string& macro : arguments.load.macros) add("-D", macro);
  return replay;
}

// All that says what kind of shader it is, as in "frag.glsl".
std::string_view extension_of(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  size_t dot = name.rfind('.');
  if (dot != std::string_view::npos && dot > 0 && !is_shader_file(name.substr(dot))) dot = name.rfind('.', dot - 1);
  return dot == std::string_view::npos ? "glsl" : name.substr(dot + 1);
}

// Checks the files, and then the folder if that was asked for.
class CheckRun {
 public:
  CheckRun(const Arguments& arguments, std::vector<std::string> files)
      : arguments_(arguments), files_(std::move(files)), input_count_(files_.size() + (arguments.folding ? 1 : 0)) {}

  ExitStatus run() {
    const IsolationOptions isolation{arguments_.jobs, std::chrono::milliseconds(std::lround(arguments_.timeout * 1e3))};
    show_progress(0);
    run_isolated(
        input_count_, isolation, [&](size_t index) { return check_input(index); },
        [&](size_t index, const CheckResult& result) { report(index, result); });
    progress_.clear();
    if (!arguments_.json) print_summary();
    if (count(Verdict::kFinding) > 0) return ExitStatus::kFinding;
    if (has_file_error_) return ExitStatus::kWrongCall;
    return count(Verdict::kInvalid) + count(Verdict::kUnsupported) > 0 ? ExitStatus::kRejected : ExitStatus::kClean;
  }

 private:
  CheckResult check_input(size_t index) const {
    if (index == files_.size()) return check_folder(announce_step);
    announce_step(kLoadStep);
    const auto contents = read_shader_file(files_[index]);
    if (!contents) return {.verdict = Verdict::kInvalid, .reason = contents.error()};
    return check_file(files_[index], *contents, arguments_.load,
                      {.passes = arguments_.passes,
                       .behaviour = {.seed = arguments_.seed.value_or(0), .buffer = arguments_.input},
                       .on_step = announce_step});
  }

  void report(size_t index, const CheckResult& result) {
    const bool is_file = index < files_.size();
    const std::string name(is_file ? files_[index] : kFolderName);
    ++verdicts_[std::to_underlying(result.verdict)];
    compared_ += result.compared;
    compared_exactly_ += result.compared_exactly;
    has_file_error_ |= result.verdict == Verdict::kInvalid && access(name.c_str(), R_OK) != 0;

    progress_.clear();
    if (arguments_.json) {
      fmt::print("{}\n", to_json_line(name, result));
    } else if (result.findings.empty() && (result.verdict != Verdict::kPass || input_count_ == 1)) {
      fmt::print("{}", verdict_line(name, result.verdict, result.reason));
    }
    for (const Finding& finding : result.findings) {
      const std::string replay = replay_command(is_file ? name : "--folding", replay_options(arguments_));
      if (!arguments_.json) fmt::print("{}replay: {}\n\n", finding.report(name), replay);
      if (is_file && !arguments_.out.empty()) save(name, finding);
    }
    std::fflush(stdout);
    show_progress(index + 1);
  }

  void save(const std::string& file, const Finding& finding) {
    const auto contents = read_shader_file(file);
    const auto saved =
        contents ? save_finding(arguments_.out, finding, {*contents, extension_of(file), replay_options(arguments_)})
                 : std::unexpected(contents.error());
    if (!saved) wrong_call(saved.error());
  }

  void show_progress(size_t done) const {
    progress_.show(fmt::format("{}/{} checked, {}", done, input_count_, count_of(count(Verdict::kFinding), "finding")));
  }

  void print_summary() const {
    std::vector<std::string> counts;
    for (size_t index = 0; index < verdicts_.size(); ++index) {
      if (verdicts_[index] > 0) counts.push_back(fmt::format("{} {}", verdicts_[index], name_of(Verdict(index))));
    }
    fmt::print("{}: {}; {}\n", count_of(input_count_, "input"), fmt::join(counts, ", "),
               compared_values(compared_, compared_exactly_));
  }

  uint64_t count(Verdict verdict) const { return verdicts_[std::to_underlying(verdict)]; }

  const Arguments& arguments_;
  std::vector<std::string> files_;
  size_t input_count_;
  ProgressLine progress_;
  std::array<uint64_t, std::to_underlying(Verdict::kFinding) + 1> verdicts_{};
  uint64_t compared_ = 0;
  uint64_t compared_exactly_ = 0;
  bool has_file_error_ = false;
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
