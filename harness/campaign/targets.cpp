#include "harness/campaign/targets.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/extensions.h"
#include "passes/pass.h"

namespace shakedown {
namespace {

constexpr std::string_view kPassPrefix = "pass:";

std::vector<TargetInfo> list_targets() {
  using enum TargetInfo::Reads;
  std::vector<TargetInfo> targets = {
      {"spirv", "SPIR-V modules, through the reader, the SSA passes and the writer.", kSpirv, 8},
      {"glsl", "GLSL, through our own front end and all the passes.", kGlsl, 12},
      {"folding", "Shaders of constant expressions, through the two constant folders.", kGlsl | kSpirv, 3},
      {"algebra", "Shapes that algebraic rules match or might, through the passes that hold rules.", kGlsl | kSpirv, 5},
      {"glsl-bytes", "Any bytes, into the preprocessor, the parser and the front end.", kGlsl, 1, true},
      {"spirv-bytes", "Any bytes, into the SPIR-V reader with no validator before it.", kSpirv, 1, true},
      {"script-bytes", "Any bytes, into the reader and runner of .shader_test scripts.", kScripts, 1, true},
  };
  for (const Pass& pass : all_passes()) {
    targets.push_back({fmt::format("{}{}", kPassPrefix, pass.name),
                       fmt::format("A few passes drawn at random, and then {}.", pass.name),
                       static_cast<uint8_t>(pass.on_ssa != nullptr ? kGlsl | kSpirv : kGlsl), 4});
  }
  return targets;
}

}  // namespace

std::string_view TargetInfo::pass() const {
  return name.starts_with(kPassPrefix) ? std::string_view(name).substr(kPassPrefix.size()) : "";
}

std::string TargetInfo::folder() const { return pass().empty() ? name : fmt::format("pass-{}", pass()); }

std::span<const TargetInfo> all_targets() {
  static const std::vector<TargetInfo> kTargets = list_targets();
  return kTargets;
}

const TargetInfo* find_target(std::string_view name) {
  const auto found = std::ranges::find(all_targets(), name, &TargetInfo::name);
  return found != all_targets().end() ? &*found : nullptr;
}

std::expected<const TargetInfo*, std::string> target_named(std::string_view name) {
  if (const TargetInfo* target = find_target(name)) return target;
  return std::unexpected(fmt::format("there is no target '{}'; `shakedown list targets` names them", name));
}

std::expected<std::vector<const TargetInfo*>, std::string> choose_targets(std::span<const std::string> names,
                                                                          bool is_against) {
  for (const std::string& name : names) {
    if (name == "all") continue;
    if (find_target(name) == nullptr && find_in_process_target(name) != nullptr) {
      return std::unexpected("to fuzz that target, give --against " + name);
    }
    if (const auto target = target_named(name); !target) return std::unexpected(target.error());
  }
  const auto is_named = [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
  const bool is_about_added_passes = !added_passes().empty() && !is_against;
  const auto is_implied = [&](const TargetInfo& target) {
    const bool is_added = std::ranges::count(added_passes(), target.pass(), &Pass::name) > 0;
    if (!names.empty()) return is_named("all") && (target.pass().empty() || is_added);
    return is_about_added_passes ? is_added : target.pass().empty() && !target.is_raw;
  };
  std::vector<const TargetInfo*> chosen;
  for (const TargetInfo& target : all_targets()) {
    if (is_implied(target) || is_named(target.name)) chosen.push_back(&target);
  }
  return chosen;
}

}  // namespace shakedown
