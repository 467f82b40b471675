// Random orders of the passes, in which each pass comes after those that establish what it needs.

#pragma once

#include "fuzzers/random.h"
#include "harness/pipeline.h"

namespace shakedown::fuzz {

enum class Start : bool { kTree, kSsa };

// Beside the passes that prepare a shader for the others, it has up to `length` of each IR.
PassList draw_pass_order(Random& random, Start start, int length = 24);

// The few passes that match expressions, after those that lay them bare.
PassList draw_algebra_order(Random& random, Start start);

// With one pass added, dropped, repeated or moved.
PassList mutate_pass_order(Random& random, Start start, PassList order);

// Adds `last` unless it is the last already, and drops the passes that it cannot follow.
PassList ending_with(PassList order, const Pass& last);

}  // namespace shakedown::fuzz
