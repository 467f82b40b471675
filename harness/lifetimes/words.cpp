#include "harness/lifetimes/words.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "harness/plural.h"

namespace shakedown::lifetimes {

std::string size_in_words(uint64_t bytes) {
  static constexpr auto kUnits = std::to_array<std::string_view>({"B", "KiB", "MiB", "GiB"});
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit == 0 ? 0 : 1, kUnits[unit]);
}

std::string in_words(const Amount& amount) {
  if (amount.blocks == 0) return "none";
  return fmt::format("{} ({})", count_of(amount.blocks, "block"), size_in_words(amount.bytes));
}

std::string in_words(const SiteName& name) { return fmt::format("{} from {}", name.type, name.function); }

std::string outcome_in_words(const InputEntry& input) {
  return input.detail.empty() ? input.outcome : fmt::format("{} ({})", input.outcome, input.detail);
}

std::string summary_of(const Record& record) {
  std::map<std::string, uint64_t> outcomes;
  for (const InputEntry& input : record.inputs) {
    if (input.outcome != kComplete) ++outcomes[input.outcome];
  }
  std::vector<std::string> counts;
  for (const auto& [outcome, count] : outcomes) counts.push_back(fmt::format("{} {}", count, outcome));
  const uint64_t broken = record.sites_with_breaches();
  return fmt::format("{}{}, {}{}, peak {}", count_of(record.inputs.size(), "input"),
                     counts.empty() ? "" : fmt::format(" ({})", fmt::join(counts, ", ")),
                     count_of(record.sites.size(), "site"),
                     broken == 0 ? "" : fmt::format(" ({} with a broken rule)", broken), size_in_words(record.peak()));
}

std::vector<const std::pair<const SiteName, Site>*> largest_first(const std::map<SiteName, Site>& sites) {
  std::multimap<uint64_t, const std::pair<const SiteName, Site>*, std::greater<>> by_size;
  for (const auto& named : sites) by_size.emplace(named.second.total().bytes, &named);
  std::vector<const std::pair<const SiteName, Site>*> sorted;
  for (const auto& [bytes, named] : by_size) sorted.push_back(named);
  return sorted;
}

}  // namespace shakedown::lifetimes
