// What libFuzzer's hooks do, for every target.
//
// Under a campaign a target saves each finding and goes on. Run by hand, it prints the report and aborts, so that
// libFuzzer writes the input out.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace shakedown::fuzz {

// In settings.cpp.

// The NAME of --libfuzzer=NAME.
std::optional<std::string_view> target_in(std::span<char* const> arguments);

// Reads the environment, and puts our defaults for libFuzzer's flags before the user's.
int initialize(std::string_view target, int* argument_count, char*** arguments);

// In run_case.cpp.

// One for each algebraic rule, which is set when it fires.
using RuleCounters = std::array<uint8_t, 2048>;

// Gives -1 to keep the input out of the corpus. One input always has one result.
int run_case(std::string_view input, RuleCounters& rule_counters);

// In next_input.cpp.

using ByteMutator = size_t (*)(uint8_t* data, size_t size, size_t capacity);

// These give the size of the new input, or 0 to have libFuzzer try again.
size_t mutate(std::span<uint8_t> buffer, size_t size, unsigned seed, ByteMutator mutate_bytes);
size_t cross(std::string_view first, std::string_view second, std::span<uint8_t> child, unsigned seed);

}  // namespace shakedown::fuzz
