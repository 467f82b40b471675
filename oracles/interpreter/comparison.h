// Compares what two runs on the same inputs wrote. A place that only one of them wrote is compared with what it held
// before, so a store of the value that is already there may come or go.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/interpreter/memory.h"

namespace shakedown::interpreter {

struct Difference {
  Place place;
  ValueType type;
  Scalar before;
  Scalar after;
};

struct Comparison {
  std::vector<Difference> differences;  // A discard or an emission comes before the outputs that it decides.
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
  uint64_t lost = 0;  // Values that were known before, and cannot be compared now.
};

Comparison compare(const Inputs& inputs, const Memory& before, const Memory& after);

// Whether the second value may not take the place of the first.
bool conflict(ValueType type, const Scalar& before, const Scalar& after);

// Replaces each unknown value in `later` by what `earlier` knows of it.
void recall(const Inputs& inputs, const Memory& earlier, Memory& later);

// A value as a report shows it. An emission is put in words.
std::string value_text(const Place& place, ValueType type, const Scalar& value);

}  // namespace shakedown::interpreter
