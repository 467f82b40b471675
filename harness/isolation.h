// Runs checks in child processes, so that one that crashes, leaks or hangs is a finding, and the others go on.

#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "core/support/function_ref.h"
#include "harness/check.h"

namespace shakedown {

struct IsolationOptions {
  unsigned jobs = 1;
  std::chrono::milliseconds step_timeout = std::chrono::minutes(1);
  size_t memory_limit = size_t{4} << 30;  // Resident bytes, for each child.
};

// For CheckOptions::on_step. In a child, it tells the parent what to blame, and starts the step's clock.
void announce_step(std::string_view name);

// Calls `check` in a child for each index below `count`, and `done` in this process with each result, in order.
// A child serves many checks, since glslang is slow to start. Throws std::system_error if it cannot start one.
void run_isolated(size_t count, const IsolationOptions& options, FunctionRef<CheckResult(size_t)> check,
                  FunctionRef<void(size_t, const CheckResult&)> done);

// One child that serves check after check, for a caller that chooses each by the result of the last. The child starts
// with the first check, and again after it has died or been dismissed. It sees this process as it was at that time.
class IsolatedChecker {
 public:
  explicit IsolatedChecker(std::function<CheckResult(size_t)> check);
  ~IsolatedChecker();

  CheckResult run(size_t index, std::chrono::milliseconds step_timeout);
  void dismiss();

 private:
  struct Process;

  std::function<CheckResult(size_t)> check_;
  std::unique_ptr<Process> process_;
};

}  // namespace shakedown
