// `shakedown list`

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "core/support/faults.h"
#include "harness/campaign/campaign.h"
#include "harness/extensions.h"
#include "oracles/finding.h"

namespace shakedown::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Row>
Json object_for(const Row& row) {
  return {{"name", row.name}, {"description", row.description}};
}

Json object_for(const FaultInfo& fault) {
  Json object = object_for<FaultInfo>(fault);
  object["steps"] = fault.steps();
  object["kind"] = name_of(fault.kind);
  object["mesa_commit"] = fault.mesa_commit.empty() ? Json() : Json(fault.mesa_commit);
  return object;
}

template <class Row>
void print_table(std::span<const Row> rows, bool as_json) {
  if (as_json) {
    for (const Row& row : rows) fmt::print("{}\n", object_for(row).dump());
    return;
  }
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.name.size());
  for (const Row& row : rows) fmt::print("{:<{}}  {}\n", row.name, width, row.description);
}

std::vector<TargetInfo> targets_of_both_kinds() {
  std::vector<TargetInfo> targets(all_targets().begin(), all_targets().end());
  for (const InProcessTarget& target : in_process_targets()) {
    targets.push_back({target.name, "For --against. " + target.description, TargetInfo::kSpirv, 0});
  }
  return targets;
}

}  // namespace

ExitStatus list(const Arguments& arguments) {
  if (arguments.topic == "passes") print_table(all_passes(), arguments.json);
  if (arguments.topic == "targets") print_table<TargetInfo>(targets_of_both_kinds(), arguments.json);
  if (arguments.topic == "faults") print_table(all_faults(), arguments.json);
  if (arguments.topic == "oracles") print_table(all_oracles(), arguments.json);
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
