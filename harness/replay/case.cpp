// Finds, loads and saves cases.

#include "harness/replay/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "harness/campaign/fuzz_case.h"
#include "harness/load/glsl_source.h"
#include "harness/replay/record.h"
#include "harness/shader_files.h"

namespace shakedown::replay {
namespace {

namespace fs = std::filesystem;

constexpr auto kArtifactPrefixes =
    std::to_array<std::string_view>({"crash-", "leak-", "timeout-", "oom-", "minimized-from-"});

bool is_artifact(const fs::path& file) {
  const std::string name = file.filename();
  return std::ranges::any_of(kArtifactPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_finding(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / kFindingRecord, ignored);
}

// One whose record has been lost must not be passed over in silence.
bool was_finding(const fs::path& folder) {
  std::error_code ignored;
  return is_finding(folder) || (folder.parent_path().filename() == "findings" && fs::is_directory(folder, ignored));
}

// All that says what kind of shader it is, as in "frag.glsl".
std::string whole_extension(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  size_t dot = name.rfind('.');
  if (dot != std::string_view::npos && dot > 0 && !is_shader_file(name.substr(dot))) dot = name.rfind('.', dot - 1);
  return std::string(dot == std::string_view::npos ? "glsl" : name.substr(dot + 1));
}

// The record that a file is, or that lies beside it and names it.
std::optional<fs::path> record_for(const fs::path& file) {
  if (file.extension() == ".json") return file;
  const std::string name = file.filename();
  const std::string stem = name.substr(0, name.find('.'));
  fs::path record = file.parent_path() / (stem + ".json");
  if (stem == "shader" || name == "report.txt") record.replace_filename(kFindingRecord);
  std::error_code ignored;
  return is_finding(file.parent_path()) && fs::exists(record, ignored) ? std::optional(record) : std::nullopt;
}

Case case_of_artifact(const fs::path& path, std::string_view input) {
  const std::string_view extension = campaign::extension_for(input);
  const char* target = extension == "spv" ? "spirv" : extension == "shader_test" ? "script-bytes" : "glsl";
  Case artifact = campaign::failing_case(*find_target(target), input, campaign::case_options(input), {});
  artifact.options.validate_output = true;  // Whether the sample took it in is a matter of its hash.
  artifact.is_artifact = is_artifact(path);
  artifact.needs_sanitizers = path.filename().string().starts_with("leak-");
  return artifact;
}

}  // namespace

std::expected<Case, LoadError> load_case(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) return read_case(fs::path(path) / kFindingRecord);
  auto contents = read_shader_file(path);
  if (!contents) return std::unexpected(LoadError{contents.error()});
  if (const std::optional<fs::path> record = record_for(path)) return read_case(*record);
  if (!is_shader_file(path)) return case_of_artifact(path, *contents);
  const CheckOptions options = {.passes = campaign::order_in(*contents)};
  return case_of_file(path, std::move(*contents), {}, options);
}

std::expected<std::vector<std::string>, std::string> find_cases(std::span<const std::string> paths) {
  std::vector<std::string> cases;
  for (const std::string& path : paths) {
    const auto earlier = std::ssize(cases);
    std::error_code error;
    if (!fs::is_directory(path, error) || is_finding(path)) {
      cases.push_back(path);
    } else {
      for (fs::recursive_directory_iterator entry(path, error); !error && entry != end(entry); entry.increment(error)) {
        std::error_code ignored;
        if (!was_finding(*entry) && !(is_artifact(*entry) && entry->is_regular_file(ignored))) continue;
        cases.push_back(entry->path());
        entry.disable_recursion_pending();
      }
    }
    if (error) return std::unexpected(fmt::format("cannot read {}: {}", path, error.message()));
    if (std::ssize(cases) == earlier) {
      return std::unexpected(fmt::format("there is no {} and no libFuzzer artifact under {}", kFindingRecord, path));
    }
    std::sort(cases.begin() + earlier, cases.end());
  }
  return cases;
}

Done save_case(const std::string& folder, std::string_view name, const Case& saved) {
  const auto record = write_files(folder, name, saved);
  if (!record) return std::unexpected(record.error());
  return write_record(fmt::format("{}/{}.json", folder, name), *record);
}

Case case_of_file(const std::string& path, std::string contents, LoadOptions load, CheckOptions options) {
  load.included = find_included_files(path, contents, load);
  return {std::move(contents), whole_extension(path), std::move(load), std::move(options)};
}

}  // namespace shakedown::replay
