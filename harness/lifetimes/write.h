// Writes a record as JSON with one fact a line, so that two of them can be compared in a code review.

#pragma once

#include <string>

#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

std::string write_record(const Record& record);

}  // namespace shakedown::lifetimes
