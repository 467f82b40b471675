#include "harness/lifetimes/record_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "core/support/hash.h"
#include "harness/lifetimes/read.h"
#include "harness/lifetimes/write.h"
#include "harness/load/glsl_source.h"
#include "harness/load/plain_text.h"
#include "harness/shader_files.h"

namespace shakedown::lifetimes {
namespace {

struct File {
  std::string path;
  std::string name;
  std::string digest;
  Expected<Input> input;
  size_t fatal_step = SIZE_MAX;
  std::string crash = {};
};

std::expected<File, std::string> open_file(const std::string& path, const LoadOptions& options) {
  const auto contents = read_shader_file(path);
  if (!contents) return std::unexpected(contents.error());
  Expected<Input> input = identify(path, *contents, options);
  const bool is_glsl = input && input->kind == Input::Kind::kGlsl;
  uint64_t digest = hash_text(input ? input->contents : *contents, hash_text(is_glsl ? name_of(input->stage) : ""));
  if (input && input->kind != Input::Kind::kBinary) {
    for (const IncludedFile& file : find_included_files(path, input->contents, options)) {
      digest =
          hash_text(loading::plain_text(file.path, file.contents).value_or(file.contents), hash_combine(digest, 0));
    }
  }
  return File{path, path.substr(path.rfind('/') + 1), fmt::format("{:016x}", digest), std::move(input)};
}

std::map<std::string, std::string> settings_of(const RecordOptions& options) {
  std::map<std::string, std::string> settings;
  if (options.passes) settings["--passes"] = to_string(*options.passes);
  if (options.load.roads != Roads::kBoth) settings["--road"] = name_of(options.load.roads);
  if (!options.load.macros.empty()) settings["-D"] = fmt::format("{}", fmt::join(options.load.macros, " "));
  return settings;
}

InputRecord nothing_recorded(std::string_view outcome, std::string detail, std::string message) {
  InputRecord result = {{}, std::move(message)};
  result.record.inputs.push_back({"", "", std::string(outcome), std::move(detail)});
  return result;
}

// The text is the record, a form feed, and the message.
Answer answer_for(const File& file, const RecordOptions& options) {
  const auto rejected = [](const Rejection& why) {
    return nothing_recorded(why.kind == Rejection::Kind::kInvalid ? kInvalid : kUnsupported, "", why.message);
  };
  auto [record, message] =
      file.input ? record_input(*file.input, options, file.fatal_step) : rejected(file.input.error());
  std::erase(message, '\0');
  return {write_record(record) + '\f' + message, record.sites_with_breaches() > 0};
}

InputRecord result_of(const Answer& answer) {
  if (answer.crash) return nothing_recorded(kCrashed, "in " + answer.crash->pass, "");
  const size_t end = answer.text.find('\f');
  return {read_record(std::string_view(answer.text).substr(0, end)).value(), answer.text.substr(end + 1)};
}

}  // namespace

std::expected<Record, std::string> record_files(std::span<const std::string> paths, const RecordOptions& options,
                                                IsolationOptions isolation, OnRecorded on_recorded) {
  const auto by_name = [](const auto& a, const auto& b) {
    return std::tie(a.name, a.digest) < std::tie(b.name, b.digest);
  };
  std::vector<File> files;
  for (const std::string& path : paths) {
    std::expected<File, std::string> file = open_file(path, options.load);
    if (!file) return std::unexpected(file.error());
    files.push_back(std::move(*file));
  }
  std::ranges::sort(files, by_name);
  isolation.watches_leaks = false;  // Only one of the builds could.

  Record all;
  all.settings = settings_of(options);
  // A file that crashes is run once more, up to the step before, so that what led to the crash is in the record.
  while (!files.empty()) {
    std::vector<File> again;
    const auto take = [&](size_t index, const Answer& answer) {
      const File& file = files[index];
      if (answer.crash && file.crash.empty()) {
        again.push_back(file);
        again.back().fatal_step = answer.steps;
        const std::string& detail = answer.crash->detail;
        again.back().crash = fmt::format("{}: {}", answer.crash->rule, detail.substr(0, detail.find('\n')));
        return;
      }
      auto [record, message] = result_of(answer);
      InputEntry& entry = record.inputs.front();
      record.timeline.input = entry.name = file.name;
      entry.digest = file.digest;
      all += record;
      on_recorded(file.path, entry, file.crash.empty() ? message : file.crash);
    };
    run_in_children(files.size(), isolation, [&](size_t index) { return answer_for(files[index], options); }, take);
    files = std::move(again);
  }
  std::ranges::sort(all.inputs, by_name);
  return all;
}

}  // namespace shakedown::lifetimes
