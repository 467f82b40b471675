// Reads a record, whoever wrote it.

#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "harness/lifetimes/record.h"

namespace shakedown::lifetimes {

// An error completes a sentence that starts with the file's name, as in "is cut short".
std::expected<Record, std::string> read_record(std::string_view text);

}  // namespace shakedown::lifetimes
