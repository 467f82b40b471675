#include <fmt/core.h>

#include "fuzzers/shaders.h"
#include "fuzzers/target.h"
#include "harness/campaign/corpus.h"
#include "harness/check_file.h"
#include "harness/pass_runner.h"

namespace shakedown::fuzz {
namespace {

constexpr std::string_view kValidateStep = "validate";

std::string bytes_of(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

Words words_of(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  return words;
}

CheckResult check_spirv(std::string_view input, const CheckOptions& options) {
  CheckResult rejected;
  options.announce(kLoadStep);
  const Expected<Words> words = load("shader.spv", input, {.validate = false});
  if (!words) {
    rejected.reject(words.error());
    return rejected;
  }
  CheckResult result = check_module(*words, options);
  if (!options.validate_output && result.verdict != Verdict::kFinding) return result;

  // What becomes of a module that breaks the rules of SPIR-V is no fault of ours.
  options.announce(kValidateStep);
  if (std::optional<std::string> error = validation_error(*words)) {
    rejected.worsen(Verdict::kInvalid, std::move(*error));
    return rejected;
  }
  return result;
}

CheckResult check_on_own_road(std::string_view input, const CheckOptions& options) {
  return check_file(fmt::format("shader.{}", campaign::extension_for(input)), input, {.roads = Roads::kOwn}, options);
}

}  // namespace

constexpr Language kSpirv = {
    .target = campaign::kSpirvTarget,
    .generate = [](uint64_t seed) { return bytes_of(generate_spirv(seed)); },
    .mutate = [](std::string_view input,
                 uint64_t seed) { return mutate_spirv(words_of(input), seed).transform(bytes_of); },
    .check = check_spirv,
    .start = Start::kSsa,
    .roomy_bytes = 8000,
};

constexpr Language kGlsl = {
    .target = campaign::kGlslTarget,
    .generate = [](uint64_t seed) { return generate_glsl(seed); },
    .mutate = mutate_glsl,
    .check = check_on_own_road,
    .start = Start::kTree,
    .roomy_bytes = 3000,
};

}  // namespace shakedown::fuzz
