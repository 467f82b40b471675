// Carries out a script's commands on one form of its program, and says how each probe went.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harness/piglit/script.h"
#include "harness/piglit/stage_runner.h"
#include "harness/piglit/uniforms.h"

namespace shakedown::piglit {

struct WrongProbe {
  Line line;
  std::string_view subject;  // What kind of thing it reads.
  std::string difference;    // What was expected, and what was found.
};

// It ends at the first wrong probe.
struct ScriptRun {
  uint64_t compared = 0;
  uint64_t compared_exactly = 0;
  std::optional<WrongProbe> wrong = {};
  std::string abandoned = {};  // Why it could not go on, if so.

  // The first undefined thing that it had to give a value, and the line of that command.
  std::string assumption = {};
  std::optional<uint32_t> assumed_at = {};
};

// The stages are linked. Throws a Refusal for a command that does not fit them.
ScriptRun run_script(const Script& script, std::span<const StageCode> stages, LaidOutBy layout, const Pace& pace);

}  // namespace shakedown::piglit
