// Runs the work groups of a compute shader.

#pragma once

#include "harness/piglit/stage_runner.h"

namespace shakedown::piglit {

void dispatch(const StageCode& stage, const Dispatch& command, Buffers& buffers, Ledger& ledger);

}  // namespace shakedown::piglit
