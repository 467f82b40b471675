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

struct Recipe {
  enum class Focus : uint8_t {
    kAnything,
    kConstants,    // Little but expressions whose operands are all constant, each written to an output.
    kExpressions,  // The same, with operands that are all constant, partly constant, or loaded at run time.
    kAlgebra,      // Little but the shapes that algebraic rules match or might match, each written to an output.
  };

  std::optional<Stage> stage = {};
  Focus focus = Focus::kAnything;

  // GLSL keeps to what glslang 12 compiles for Vulkan, and compiles well. Otherwise it may be OpenGL's, old, or ES.
  bool suits_glslang = true;
  bool is_for_vulkan = false;  // It is Vulkan's, whether it suits glslang or not.
};

std::vector<uint32_t> generate_spirv(uint64_t seed, const Recipe& recipe = {});

// The text names its stage in a comment.
std::string generate_glsl(uint64_t seed, const Recipe& recipe = {});

// A piglit script around a small shader. It is only a start for byte mutations, and its probes need not hold.
std::string generate_script(uint64_t seed);

// These take any input, and give nothing if they find no place for a change.
std::optional<std::vector<uint32_t>> mutate_spirv(std::span<const uint32_t> words, uint64_t seed);
std::optional<std::string> mutate_glsl(std::string_view text, uint64_t seed);

// The first shader, with some code of the second in it.
std::optional<std::vector<uint32_t>> cross_spirv(std::span<const uint32_t> words, std::span<const uint32_t> donor,
                                                 uint64_t seed);
std::optional<std::string> cross_glsl(std::string_view text, std::string_view donor, uint64_t seed);

}  // namespace shakedown::fuzz
