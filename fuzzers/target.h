// What libFuzzer's three hooks do, for every target.
//
// Under a campaign a target saves each finding and goes on. Run by hand, it prints the report and aborts, so that
// libFuzzer writes the input out.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/pass_order.h"
#include "harness/check.h"

namespace shakedown::fuzz {

// Each function takes and gives the bytes of a real shader.
struct Language {
  std::string_view target;
  std::string (*generate)(uint64_t seed);
  std::optional<std::string> (*mutate)(std::string_view input, uint64_t seed);
  CheckResult (*check)(std::string_view input, const CheckOptions& options);
  Start start;
  size_t roomy_bytes;  // Inputs that are larger are slow, and are not made larger still.
};

extern const Language kSpirv;
extern const Language kGlsl;

// Reads the environment, and puts our defaults for libFuzzer's flags before the user's.
int initialize(int* argument_count, char*** arguments);

// Gives -1, which keeps the input out of the corpus, unless the verdict is `pass`. One input always has one result.
int run_case(const Language& language, const uint8_t* data, size_t size);

size_t mutate(const Language& language, uint8_t* data, size_t size, size_t capacity, unsigned seed);

}  // namespace shakedown::fuzz
