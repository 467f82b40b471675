// Takes one input along the roads that `check` does, with a recorder in place of the oracles.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/lifetimes/record.h"
#include "harness/load/load.h"
#include "harness/pipeline.h"

namespace shakedown::lifetimes {

struct RecordOptions {
  LoadOptions load = {};
  std::optional<PassList> passes = {};  // In place of the standard pipeline.
};

// The record has one input, which lacks its name and digest, and no settings.
struct InputRecord {
  Record record;
  std::string rejection;  // The message, which has paths in it and so is no part of the record.
};

// `fatal_step` counts from 1, in calls of announce_step(). It is known to crash, and so the work ends just before it.
InputRecord record_input(const Input& input, const RecordOptions& options, size_t fatal_step = SIZE_MAX);

}  // namespace shakedown::lifetimes
