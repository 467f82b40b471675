// The languages that the targets take. Each function takes and gives the bytes of a real shader.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/pass_order.h"
#include "fuzzers/shaders.h"
#include "harness/check.h"

namespace shakedown::fuzz {

struct Language {
  std::string_view name;
  std::string (*generate)(uint64_t seed, const Recipe& recipe);
  CheckResult (*check)(std::string_view input, const CheckOptions& options);

  // A script has only those above.
  std::optional<std::string> (*mutate)(std::string_view input, uint64_t seed) = nullptr;
  std::optional<std::string> (*cross)(std::string_view input, std::string_view donor, uint64_t seed) = nullptr;
  Start start = Start::kTree;
  size_t roomy_bytes = 0;  // Inputs that are larger are slow, and are not made larger still.
};

extern const Language kSpirv;
extern const Language kGlsl;
extern const Language kScript;

}  // namespace shakedown::fuzz
