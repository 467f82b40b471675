// Orders of passes that the standard pipeline never tries.

#pragma once

#include "fuzzers/random.h"
#include "harness/check.h"

namespace shakedown::fuzz {

enum class Start : bool { kTree, kSsa };

// Each pass comes after passes that establish what it needs. A pass may come several times, or not at all.
PassList draw_pass_order(Random& random, Start start);

}  // namespace shakedown::fuzz
