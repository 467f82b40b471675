// What cases have come to and what they have reached, in sums that can be added.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/check.h"

namespace shakedown {

struct CaseCounts {
  uint64_t cases = 0;
  uint64_t conclusive = 0;  // Those whose verdict is `pass` or `finding`.
  uint64_t rejected = 0;    // Those whose verdict is `invalid` or `unsupported`.
  uint64_t compared = 0;    // Values, not cases.
  uint64_t compared_exactly = 0;

  CaseCounts& operator+=(const CaseCounts& other);
  double rate_over(double seconds) const { return seconds > 0 ? static_cast<double>(cases) / seconds : 0; }
};

CaseCounts counts_of(const CheckResult& result);

inline constexpr std::string_view kOtherCause = "other";

// Why the case is inconclusive. It is empty for any other verdict.
std::string_view cause_of(const CheckResult& result);

struct TargetSummary : CaseCounts {
  std::string name;
  double seconds = 0;  // For which its processes ran, added up.
};

struct Reach {
  struct PassWork {
    uint64_t runs = 0;
    uint64_t changes = 0;
    uint64_t garbage_bytes = 0;
  };

  std::map<std::string, PassWork> passes;
  std::map<std::string, uint64_t> rules;         // The firings of each algebraic rule.
  std::map<std::string, uint64_t> inconclusive;  // Cases, by their cause.

  Reach& operator+=(const Reach& other);
  size_t rules_fired() const;
  std::vector<std::pair<uint64_t, std::string>> commonest_causes() const;  // All of `inconclusive`, most cases first.
};

struct Tally : CaseCounts {
  double seconds = 0;
  std::vector<TargetSummary> targets = {};
  Reach reach = {};

  void add(const Tally& other);
  void add(const TargetSummary& target);  // To the target of that name alone.
  void count(const CheckResult& result);
};

}  // namespace shakedown
