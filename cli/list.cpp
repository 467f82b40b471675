// `shakedown list`

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "core/support/faults.h"
#include "harness/campaign/campaign.h"
#include "oracles/finding.h"

namespace shakedown::cli {
namespace {

template <class Row>
void print_table(std::span<const Row> rows) {
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.name.size());
  for (const Row& row : rows) fmt::print("{:<{}}  {}\n", row.name, width, row.description);
}

}  // namespace

ExitStatus list(const Arguments& arguments) {
  if (arguments.topic == "passes") print_table(all_passes());
  if (arguments.topic == "targets") print_table(all_targets());
  if (arguments.topic == "faults") print_table(all_faults());
  if (arguments.topic == "oracles") print_table(all_oracles());
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
