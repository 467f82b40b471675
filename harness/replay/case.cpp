#include "harness/replay/case.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <list>
#include <utility>

#include "core/support/faults.h"
#include "harness/against/check.h"
#include "harness/against/consent.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/check_file.h"
#include "harness/extensions.h"
#include "harness/isolation.h"
#include "harness/load/glsl_source.h"
#include "harness/replay/record.h"
#include "harness/shader_files.h"

namespace shakedown::replay {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFuzzerMemoryLimit = size_t{2} << 30;  // libFuzzer's default.
constexpr auto kArtifactPrefixes = std::to_array<std::string_view>({"crash-", "leak-", "timeout-", "oom-"});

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

std::string shell_path(std::string_view path) {
  return shell_word(fmt::format("{}{}", path.starts_with('-') ? "./" : "", path));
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

std::optional<std::string> obstacle_to(const Case& replayed) {
  for (const std::string& name : replayed.faults) {
    if (find_fault(name) == nullptr) return fmt::format("this build has no fault '{}' to plant", name);
  }
  if (replayed.against) {
    if (std::optional<std::string> refusal = against::lack_of_consent(replayed)) return refusal;
    const auto target = against::parse_target(replayed.against->name);
    const auto program = target ? against::program_of(*target) : std::unexpected(target.error());
    if (!program) return program.error();
  }
  if (replayed.finding && replayed.finding->pass == campaign::kMutateStep) {
    return "it is a fuzzer's mutator that failed on this shader, and only fuzzing runs that";
  }
  return std::nullopt;
}

CheckResult run_here(const Case& replayed) {
  if (std::optional<std::string> obstacle = obstacle_to(replayed)) {
    return {.verdict = Verdict::kUnsupported, .reason = std::move(*obstacle)};
  }
  std::list<PlantedFault> faults;
  for (const std::string& name : replayed.faults) faults.emplace_back(find_fault(name)->fault);
  if (replayed.against) return against::examine(replayed).result;
  if (!replayed.target.empty() && replayed.extension == "spv" && !replayed.load.validate) {
    return campaign::check_fuzzed_module(replayed.shader, replayed.options);
  }
  return check_file(replayed.file_name(), replayed.shader, replayed.load, replayed.options);
}

IsolationOptions isolation_for(const Case& replayed) {
  IsolationOptions options = {.step_timeout = replayed.timeout};
  if (!replayed.target.empty()) options.memory_limit = kFuzzerMemoryLimit;
  return options;
}

CheckResult run_case(const Case& replayed) {
  Case watched = replayed;
  watched.options.on_step = announce_step;
  CheckResult result;
  run_isolated(
      1, isolation_for(replayed), [&](size_t) { return run_here(watched); },
      [&](size_t, const CheckResult& answer) { result = answer; });
  return result;
}

const Finding* find_same_bug(const Case& replayed, const CheckResult& result) {
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& finding) {
    return !replayed.finding || finding.signature() == replayed.finding->signature();
  });
  return found != result.findings.end() ? &*found : nullptr;
}

std::string check_command(std::string_view file, const Case& replayed) {
  std::string command = program_name() + " check " + (file == "--folding" ? std::string(file) : shell_path(file));
  const auto add = [&](std::string_view option, std::string_view value) {
    command += fmt::format(" {} {}", option, shell_word(value));
  };
  const LoadOptions& load = replayed.load;
  const BehaviourOptions& inputs = replayed.options.behaviour;
  if (replayed.against) add("--against", replayed.against->name);
  for (const std::string& fault : replayed.faults) add("--fault", fault);
  if (replayed.options.passes) add("--passes", to_string(*replayed.options.passes));
  if (inputs.seed != 0) add("--seed", std::to_string(inputs.seed));
  if (inputs.buffer) add("--input", fmt::format("{:08x}", fmt::join(*inputs.buffer, " ")));
  if (load.stage) add("--stage", name_of(*load.stage));
  if (load.roads != Roads::kBoth) add("--road", load.roads == Roads::kOwn ? "own" : "glslang");
  if (!load.validate) command += " --no-validate";
  for (const std::string& folder : load.include_folders) add("-I", folder);
  for (const std::string& macro : load.macros) add("-D", macro);
  return command;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@%").contains(static_cast<char>(letter));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return text + "'";
}

std::string repro_command(std::string_view path, const Case& replayed) {
  const std::string option =
      against::need_of_consent(replayed) ? " --against " + shell_word(replayed.against->name) : "";
  return fmt::format("{} repro {}{}", program_name(), shell_path(path), option);
}

}  // namespace shakedown::replay
