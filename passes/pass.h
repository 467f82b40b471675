// The list of passes.

#pragma once

#include <span>
#include <string_view>

#include "shakedown/pass.h"

namespace shakedown {

inline constexpr std::string_view kTreeToSsa = "tree_to_ssa";

std::span<const Pass> all_passes();
const Pass* find_pass(std::string_view name);

// Those of a program that uses us as a library. They come last, and are added before anything points into the list.
std::span<const Pass> added_passes();
void add_pass(const Pass& pass);

}  // namespace shakedown
