// A diff for a terminal, for a pull request, and for a program.

#pragma once

#include <string>

#include "harness/lifetimes/diff.h"

namespace shakedown::lifetimes {

std::string diff_as_text(const Diff& diff);
std::string diff_as_markdown(const Diff& diff);

// One object, on one line. docs/lifetimes.md lists the keys.
std::string diff_as_json(const Diff& diff);

}  // namespace shakedown::lifetimes
