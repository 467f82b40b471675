// Shrinks a whole case: its passes, its inputs and its shader.

#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <string>

#include "harness/replay/case.h"

namespace shakedown::reduce {

struct Reduction {
  enum class End : uint8_t { kNothingLeft, kStopped, kShaderBeyondJudging, kUnsteady };

  replay::Case best;
  uint64_t trials = 0;
  End end = End::kNothingLeft;
};

struct CaseOptions {
  std::function<bool()> should_stop = {};
  std::function<void(const Reduction&)> on_progress = {};  // Between trials. Its `best` always shows the bug.
};

// Runs the case in a fresh process, and gives it back with the finding that it has now. The error says why it does not
// show its bug.
std::expected<replay::Case, std::string> confirm(replay::Case doubted);

// `original` has been confirmed, and so has the result.
Reduction reduce_case(const replay::Case& original, const CaseOptions& options = {});

}  // namespace shakedown::reduce
