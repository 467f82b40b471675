// The part of a diff that is about allocation sites.

#pragma once

#include <cstdint>
#include <vector>

#include "harness/lifetimes/diff.h"

namespace shakedown::lifetimes {

// What counts as a change between two records.
struct Yardstick {
  double tolerance = 0;  // As a fraction.

  // Some input got further in the newer record, or less far, so that the totals are of different work.
  bool did_more = false;
  bool did_less = false;

  bool exceeds(uint64_t figure, uint64_t other) const {
    return static_cast<double>(figure) > static_cast<double>(other) * (1 + tolerance);
  }

  // Of a figure that has grown, which more work could explain.
  Change::Effect of_growth() const { return did_more ? Change::Effect::kUnclear : Change::Effect::kRegression; }
};

void diff_sites(const Record& before, const Record& after, const Yardstick& yardstick, std::vector<Change>& changes);

}  // namespace shakedown::lifetimes
