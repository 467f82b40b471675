#include "harness/report/figures.h"

#include <fmt/format.h>

#include "harness/plural.h"

namespace shakedown::report {

std::string grouped(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string grouped_count(uint64_t count, std::string_view noun) {
  const std::string words = count_of(count, noun);
  return grouped(count) + words.substr(words.find(' '));
}

std::string duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string percent(uint64_t part, uint64_t whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0.0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace shakedown::report
