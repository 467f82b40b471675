// Random shaders, and random changes to shaders. The same seed always gives the same result.
//
// A generated shader is valid, ends, and writes what it computes to an output. It is defined on nearly all inputs,
// because of two rules that the mutators keep too:
//
//   - Divisors, shift counts, indices and loop bounds are constants or masked.
//   - Integers and booleans are exact, so they may steer control flow. Floats are not: one becomes an integer or a
//     boolean only if it was built to be small and exact, or on its way straight to an output.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/stage.h"

namespace shakedown::fuzz {

std::vector<uint32_t> generate_spirv(uint64_t seed, std::optional<Stage> stage = {});

// The text names its stage in a comment.
std::string generate_glsl(uint64_t seed, std::optional<Stage> stage = {});

// These take any input, and give nothing if they find no place for a change.
std::optional<std::vector<uint32_t>> mutate_spirv(std::span<const uint32_t> words, uint64_t seed);
std::optional<std::string> mutate_glsl(std::string_view text, uint64_t seed);

}  // namespace shakedown::fuzz
