// A case: all that is needed to run a finding again, on any machine and from any folder.

#pragma once

#include <chrono>
#include <expected>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/check.h"
#include "harness/isolation.h"
#include "harness/load/load.h"
#include "harness/whole_file.h"

namespace shakedown::replay {

// A compiler or driver that is not ours, as `--against` names it.
struct OutsideTarget {
  std::string name;
  std::string version;
  bool is_from_record = false;  // A file names it, and the user has not.
};

struct Case {
  std::string shader;
  std::string extension;      // With no first dot, as in "spv", "comp" or "frag.glsl".
  LoadOptions load = {};      // Its `included` holds every file that the shader includes.
  CheckOptions options = {};  // The passes, the inputs and the budgets. Hooks are not saved.
  std::vector<std::string> faults = {};
  std::chrono::milliseconds timeout = std::chrono::minutes(1);  // For one step.
  std::string target = {};                                      // The fuzz target that made the shader, if one did.
  std::optional<OutsideTarget> against = {};

  // What it showed, and where. A bare libFuzzer artifact has no finding.
  std::optional<Finding> finding = {};
  bool is_artifact = false;  // It has a name that libFuzzer gives, such as crash-HASH.
  bool needs_sanitizers = false;
  std::string version = {};  // Of shakedown.

  // Says so, if a file that was loaded is not as it was saved. Such a case may fail, but cannot show that a bug is
  // gone.
  std::string alteration = {};

  std::string file_name() const { return "shader." + extension; }
};

struct LoadError {
  std::string message;
  bool needs_other_version = false;  // The file is sound, but of a newer format, or names a pass that we lack.
};

// `path` is a finding's folder, a shader or record in one (such as FOLDER/reduced.comp), a bare libFuzzer artifact, or
// any shader.
std::expected<Case, LoadError> load_case(const std::string& path);

// A file or a finding's folder stands for itself, and another folder for the findings and artifacts under it, in order.
std::expected<std::vector<std::string>, std::string> find_cases(std::span<const std::string> paths);

// Writes FOLDER/NAME.EXT, the files that it includes, and last FOLDER/NAME.json, as for the name "reduced".
Done save_case(const std::string& folder, std::string_view name, const Case& saved);

// The case that `check` makes of a file. It reads the files that the shader includes.
Case case_of_file(const std::string& path, std::string contents, LoadOptions load, CheckOptions options);

// In run.cpp.

// Why this build cannot or may not run the case at all, if so.
std::optional<std::string> obstacle_to(const Case& replayed);

// Runs it in this process, with its faults planted. That is fast, but a case may crash, hang or spoil the process.
CheckResult run_here(const Case& replayed);

IsolationOptions isolation_for(const Case& replayed);

// Runs it in a child process, so a crash, a leak, a hang or a blow-up of memory is a finding like any other.
CheckResult run_case(const Case& replayed);

// The finding in `result` that is the case's own bug, or null. If the case has no finding, any is.
const Finding* find_same_bug(const Case& replayed, const CheckResult& result);

// In commands.cpp.

// The `shakedown check` command for the case's shader as `file`, quoted for a POSIX shell. It has no budgets.
std::string check_command(std::string_view file, const Case& replayed);

// Quoted, if a POSIX shell needs that.
std::string shell_word(std::string_view word);

// As in "shakedown repro 'my findings/x'", with --against if the case does not run without.
std::string repro_command(std::string_view path, const Case& replayed);

}  // namespace shakedown::replay
