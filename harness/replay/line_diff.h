// The difference between two texts, as `diff -u` shows it.

#pragma once

#include <string>
#include <string_view>

namespace shakedown::replay {

// Hunks with three lines of context, and no heading. Empty if the texts have the same lines.
std::string line_diff(std::string_view before, std::string_view after);

}  // namespace shakedown::replay
