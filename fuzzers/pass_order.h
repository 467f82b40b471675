// Orders of passes that the standard pipeline never tries.

#pragma once

#include "fuzzers/random.h"
#include "harness/check.h"

namespace shakedown::fuzz {

// Each pass comes after passes that establish what it needs. A pass may come several times, or not at all.
PassList draw_pass_order(Random& random);

}  // namespace shakedown::fuzz
