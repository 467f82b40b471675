#include "harness/extensions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>
#include <vector>

#include "harness/against/job.h"
#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/pass_runner.h"
#include "harness/replay/case.h"

namespace shakedown {
namespace {

constexpr size_t kLongestName = 48;

// A finding names its step, and a pass or a target is one.
constexpr auto kTakenNames = std::to_array<std::string_view>(
    {"none", "all", kLoadStep, kParseStep, kFrontEndStep, kRoadsStep, kReadStep, kCloneStep, kWriteStep, kFoldStep,
     kFreeStep, campaign::kMutateStep, campaign::kValidateStep, against::kCompareStep});

struct Added {
  std::vector<InProcessTarget> targets;
  std::string program_name = "shakedown";
};

Added& added() {
  static Added all;
  return all;
}

// It goes into the names of folders, and into lists with commas.
Done check_name(std::string_view kind, std::string_view name, bool has_function) {
  const auto wrong = [&](std::string_view why) {
    return std::unexpected(fmt::format("the {} '{}' {}", kind, name, why));
  };
  if (name.empty() || name.size() > kLongestName || name.starts_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string_view::npos) {
    return wrong(fmt::format("needs a name of 1 to {} lower-case letters, digits, _ and -", kLongestName));
  }
  if (std::ranges::count(kTakenNames, name) > 0 || find_pass(name) != nullptr || against::parse_target(name)) {
    return wrong("has a name that is taken");
  }
  return has_function ? Done() : wrong("has no function");
}

}  // namespace

Done extend(Extensions extensions) {
  constexpr size_t kMostPasses = std::tuple_size_v<decltype(campaign::Board::pass_work)>;
  if (all_passes().size() + extensions.passes.size() > kMostPasses) {
    return std::unexpected(fmt::format("at most {} passes can be added", kMostPasses - all_passes().size()));
  }
  for (const Pass& pass : extensions.passes) {
    if (Done fit = check_name("pass", pass.name, pass.on_tree != nullptr || pass.on_ssa != nullptr); !fit) return fit;
    add_pass(pass);
  }
  for (InProcessTarget& target : extensions.targets) {
    if (Done fit = check_name("target", target.name, target.transform != nullptr); !fit) return fit;
    added().targets.push_back(std::move(target));
  }
  if (!extensions.passes.empty() || !extensions.targets.empty()) {
    added().program_name = replay::shell_word(program_invocation_name);
  }
  return {};
}

std::span<const InProcessTarget> in_process_targets() { return added().targets; }

const InProcessTarget* find_in_process_target(std::string_view name) {
  const auto found = std::ranges::find(added().targets, name, &InProcessTarget::name);
  return found != added().targets.end() ? &*found : nullptr;
}

const std::string& program_name() { return added().program_name; }

}  // namespace shakedown
