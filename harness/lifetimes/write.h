// Writes a record as JSON with one fact a line, so that two of them can be compared in a code review.

#pragma once

#include <string>
#include <string_view>

#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

std::string write_record(const Record& record);

// A JSON string. A byte that is no part of a UTF-8 character becomes U+FFFD.
std::string json_string(std::string_view text);

}  // namespace shakedown::lifetimes
