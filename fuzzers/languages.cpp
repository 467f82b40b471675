#include <fmt/core.h>

#include "fuzzers/shaders.h"
#include "fuzzers/target.h"
#include "harness/campaign/corpus.h"

namespace shakedown::fuzz {
namespace {

std::string bytes_of(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

Words words_of(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  return words;
}

}  // namespace

constexpr Language kSpirv = {
    .target = campaign::kSpirvTarget,
    .generate = [](uint64_t seed) { return bytes_of(generate_spirv(seed)); },
    .mutate = [](std::string_view input,
                 uint64_t seed) { return mutate_spirv(words_of(input), seed).transform(bytes_of); },
    .compile = [](std::string_view input) { return load("shader.spv", input, {.validate = false}); },
    .roomy_bytes = 8000,
};

constexpr Language kGlsl = {
    .target = campaign::kGlslTarget,
    .generate = [](uint64_t seed) { return generate_glsl(seed); },
    .mutate = mutate_glsl,
    .compile =
        [](std::string_view input) {
          return load(fmt::format("shader.{}", campaign::extension_for(input)), input, {.validate = false});
        },
    .roomy_bytes = 3000,
};

}  // namespace shakedown::fuzz
