// Records many files, each in a child process, and joins the results in an order that depends on neither the jobs nor
// the paths.

#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>

#include "harness/isolation.h"
#include "harness/lifetimes/record_input.h"

namespace shakedown::lifetimes {

// Hears of each file once. `message` says why it was rejected, or how it crashed.
using OnRecorded = FunctionRef<void(const std::string& path, const InputEntry& entry, std::string_view message)>;

// It is an error if a file cannot be read.
std::expected<Record, std::string> record_files(std::span<const std::string> paths, const RecordOptions& options,
                                                IsolationOptions isolation, OnRecorded on_recorded);

}  // namespace shakedown::lifetimes
