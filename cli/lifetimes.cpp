// `shakedown lifetimes record`, `diff` and `show`

#include <fmt/core.h>

#include <cstdio>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/lifetimes/diff.h"
#include "harness/lifetimes/print_diff.h"
#include "harness/lifetimes/read.h"
#include "harness/lifetimes/record_files.h"
#include "harness/lifetimes/show.h"
#include "harness/lifetimes/words.h"
#include "harness/lifetimes/write.h"
#include "harness/shader_files.h"
#include "harness/whole_file.h"

namespace shakedown::cli {
namespace {

constexpr size_t kLargestRecord = size_t{256} << 20;

std::expected<lifetimes::Record, std::string> open_record(const std::string& path) {
  const auto text = read_whole_file(path, kLargestRecord);
  if (!text) return std::unexpected(text.error());
  if (text->size() > kLargestRecord) {
    return std::unexpected(fmt::format("{} is past the limit of {} MiB for a record", path, kLargestRecord >> 20));
  }
  auto record = lifetimes::read_record(*text);
  if (!record) return std::unexpected(fmt::format("{} {}", path, record.error()));
  return record;
}

// A broken rule is for `diff` to judge, so that one can follow the other in a script.
ExitStatus status_of(const lifetimes::Record& record) {
  ExitStatus status = ExitStatus::kClean;
  for (const lifetimes::InputEntry& input : record.inputs) {
    if (input.outcome == lifetimes::kCrashed) return ExitStatus::kFinding;
    if (input.outcome == lifetimes::kInvalid || input.outcome == lifetimes::kUnsupported)
      status = ExitStatus::kRejected;
  }
  return status;
}

}  // namespace

ExitStatus record_lifetimes(const Arguments& arguments) {
  const auto files = find_shader_files(arguments.paths);
  if (!files) return wrong_call(files.error());
  const ProgressLine progress;
  size_t done = 0;
  const auto on_recorded = [&](const std::string& path, const lifetimes::InputEntry& entry, std::string_view message) {
    progress.clear();
    if (entry.outcome != lifetimes::kComplete) {
      fmt::print(stderr, "{}: {}{}{}\n", path, outcome_in_words(entry), message.empty() ? "" : ": ", message);
    }
    progress.show(fmt::format("{}/{} recorded", ++done, files->size()));
  };
  const IsolationOptions isolation{arguments.jobs, arguments.step_timeout()};
  const auto record = lifetimes::record_files(*files, {arguments.load, arguments.passes}, isolation, on_recorded);
  progress.clear();
  if (!record) return wrong_call(record.error());
  if (const ExitStatus status = write_output(arguments.out, write_record(*record)); status != ExitStatus::kClean) {
    return status;
  }
  fmt::print(arguments.out == "-" ? stderr : stdout, "{}\n", summary_of(*record));
  return status_of(*record);
}

ExitStatus diff_lifetimes(const Arguments& arguments) {
  const auto before = open_record(arguments.paths[0]);
  if (!before) return wrong_call(before.error());
  const auto after = open_record(arguments.paths[1]);
  if (!after) return wrong_call(after.error());
  const auto diff = diff_records(*before, *after, arguments.tolerance.value_or(lifetimes::kDefaultTolerance));
  if (!diff) return wrong_call(diff.error());
  fmt::print("{}", arguments.json       ? diff_as_json(*diff)
                   : arguments.markdown ? diff_as_markdown(*diff)
                                        : diff_as_text(*diff));
  return diff->count(lifetimes::Change::Effect::kRegression) > 0 ? ExitStatus::kFinding : ExitStatus::kClean;
}

ExitStatus show_lifetimes(const Arguments& arguments) {
  const std::string& path = arguments.paths[0];
  const auto record = open_record(path);
  if (!record) return wrong_call(record.error());
  return write_output(arguments.out,
                      arguments.html ? show_as_html(*record, path.substr(path.rfind('/') + 1)) : show_as_text(*record));
}

}  // namespace shakedown::cli
