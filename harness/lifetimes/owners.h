// The tree of owners under one root, for a person to read.

#pragma once

#include <string>

#include "core/alloc/fields.h"

namespace shakedown::lifetimes {

// A line for each block: its bytes with all that it owns, its own bytes, its type and label, and the function that made
// it. Garbage and broken rules are marked.
std::string owners_report(const alloc::Object& root);

}  // namespace shakedown::lifetimes
