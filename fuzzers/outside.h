// What a fuzz target does differently under `--against`: which shaders it makes, and how it checks them.

#pragma once

#include <string_view>

#include "fuzzers/random.h"
#include "fuzzers/shaders.h"
#include "harness/against/target.h"

namespace shakedown::fuzz {

// Most shaders are many expressions, which share the cost of starting the target. `focus` is that of our fuzz target.
Recipe draw_outside_recipe(Random& random, const against::Target& target, Recipe::Focus focus);

// The target for one input. Only `spirv-opt` with no flags varies: it gets -O, -Os, or passes drawn from the input's
// hash.
against::Target outside_target_for(const against::Target& target, std::string_view input);

}  // namespace shakedown::fuzz
