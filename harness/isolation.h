// Runs checks in child processes, so that one that crashes, leaks or hangs is a finding, and the others go on.

#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "core/support/function_ref.h"
#include "harness/check.h"

namespace shakedown {

struct IsolationOptions {
  unsigned jobs = 1;
  std::chrono::milliseconds step_timeout = std::chrono::minutes(1);
};

// For CheckOptions::on_step. In a child, it tells the parent what to blame, and starts the step's clock.
void announce_step(std::string_view name);

// Calls `check` in a child for each index below `count`, and `done` in this process with each result, in order.
// A child serves many checks, since glslang is slow to start. Throws std::system_error if it cannot start one.
void run_isolated(size_t count, const IsolationOptions& options, FunctionRef<CheckResult(size_t)> check,
                  FunctionRef<void(size_t, const CheckResult&)> done);

}  // namespace shakedown
