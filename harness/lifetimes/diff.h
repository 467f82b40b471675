// Compares two records of the same inputs, and says what changed, worst first.

#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

struct Change {
  // Both are in the order in which they are shown.
  enum class Effect : uint8_t { kRegression, kUnclear, kImprovement };
  enum class Kind : uint8_t { kRule, kOwner, kOutcome, kLife, kGarbage, kPeak };

  Effect effect;
  Kind kind;
  std::string title;             // As in "lives longer".
  std::optional<SiteName> site;  // If it is about one.
  std::string subject;           // The site, input or step, in words.
  std::string before;
  std::string after;
  uint64_t bytes = 0;  // That it concerns.
};

struct Diff {
  std::vector<Change> changes;
  std::vector<std::string> notes;
  std::string before;  // A summary of each record.
  std::string after;
  double tolerance = 0;
  bool is_identical = false;

  uint64_t count(Change::Effect effect) const;
};

inline constexpr double kDefaultTolerance = 5;

// `tolerance` is in per cent. It is an error if the records are of different inputs, or have different settings.
std::expected<Diff, std::string> diff_records(const Record& before, const Record& after,
                                              double tolerance = kDefaultTolerance);

}  // namespace shakedown::lifetimes
