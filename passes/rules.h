// How often each algebraic rule has fired. Rules are data, so the coverage of lines cannot tell.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "passes/ssa/algebraic/rule.h"

namespace shakedown {

// Those of simplify_algebra and then those of opt_algebraic, as in "opt_algebraic: (iadd a 0) => a".
std::vector<std::string> algebraic_rule_names();

// On this thread, in the same order. The reader may reset them.
std::span<uint64_t> rule_firings();

// `text` is a row of either table.
void count_firing(const ssa::algebraic::RuleText& text);

}  // namespace shakedown
