// Runs code that has no limits of its own in a child process, and stops it when it takes too much.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>

#include "core/support/function_ref.h"

namespace shakedown::loading {

struct Allowance {
  std::chrono::milliseconds time;  // Of the processor, so that a busy machine changes little.
  size_t bytes;                    // Resident, beyond those of this process.
};

enum class Overrun : uint8_t { kTime, kMemory, kStack };

// If the child cannot start, or crashes in another way, the task runs in this process, where a crash can be reported.
std::expected<std::string, Overrun> run_confined(FunctionRef<std::string()> task, const Allowance& allowance);

}  // namespace shakedown::loading
