// Runs checks in child processes, so that one that crashes, leaks or hangs is a finding, and the others go on.

#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/support/function_ref.h"
#include "harness/check.h"

namespace shakedown {

struct IsolationOptions {
  unsigned jobs = 1;
  std::chrono::milliseconds step_timeout = std::chrono::minutes(1);
  size_t memory_limit = size_t{4} << 30;  // Resident bytes, for each child.
  bool watches_leaks = true;              // Of the C++ heap, in a build with LeakSanitizer.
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

  CheckResult run(size_t index, const IsolationOptions& options);
  void dismiss();

 private:
  struct Process;

  std::function<CheckResult(size_t)> check_;
  std::unique_ptr<Process> process_;
};

// What came of one task in a child.
struct Answer {
  std::string text;                   // It has no null character.
  bool spoils_child = false;          // The task may have left the process in any state, so it gets no other.
  std::optional<Finding> crash = {};  // In place of the text.
  size_t steps = 0;                   // That were announced before the crash, the guilty one included.
};

// As run_isolated(), for tasks of any kind.
void run_in_children(size_t count, const IsolationOptions& options, FunctionRef<Answer(size_t)> task,
                     FunctionRef<void(size_t, const Answer&)> done);

}  // namespace shakedown
