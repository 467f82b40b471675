#include "fuzzers/languages.h"

#include <fmt/core.h>

#include "harness/campaign/fuzz_case.h"
#include "harness/check_file.h"
#include "harness/load/word_bytes.h"

namespace shakedown::fuzz {
namespace {

CheckResult check_on_own_road(std::string_view input, const CheckOptions& options) {
  const Stage stage = campaign::stage_in_comment(input).value_or(Stage::kCompute);
  return check_file(fmt::format("shader.{}", name_of(stage)), input, campaign::self_contained(), options);
}

}  // namespace

constexpr Language kSpirv = {
    .name = "spirv",
    .generate = [](uint64_t seed, const Recipe& recipe) { return bytes_of(generate_spirv(seed, recipe)); },
    .check = campaign::check_fuzzed_module,
    .mutate = [](std::string_view input,
                 uint64_t seed) { return mutate_spirv(words_of(input), seed).transform(bytes_of); },
    .cross = [](std::string_view input, std::string_view donor,
                uint64_t seed) { return cross_spirv(words_of(input), words_of(donor), seed).transform(bytes_of); },
    .start = Start::kSsa,
    .roomy_bytes = 8000,
};

constexpr Language kGlsl = {
    .name = "glsl",
    .generate = generate_glsl,
    .check = check_on_own_road,
    .mutate = mutate_glsl,
    .cross = cross_glsl,
    .start = Start::kTree,
    .roomy_bytes = 3000,
};

constexpr Language kScript = {
    .name = "script",
    .generate = [](uint64_t seed, const Recipe& /*recipe*/) { return generate_script(seed); },
    .check =
        [](std::string_view input, const CheckOptions& options) {
          return check_file("shader.shader_test", input, campaign::self_contained(), options);
        },
};

}  // namespace shakedown::fuzz
