// The libFuzzer entry points. For a fuzzing service, the build makes a program of this file for each SHAKEDOWN_TARGET.

#include "fuzzers/hooks.h"

namespace fuzz = shakedown::fuzz;

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace {

// libFuzzer takes these for coverage, and clears them a word at a time before each case. It sees them only in its own
// module.
[[gnu::section("__libfuzzer_extra_counters")]] alignas(uintptr_t) fuzz::RuleCounters rule_counters;

std::string_view text_of(const uint8_t* data, size_t size) { return {reinterpret_cast<const char*>(data), size}; }

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
#ifdef SHAKEDOWN_TARGET
  return fuzz::initialize(SHAKEDOWN_TARGET, count, arguments);
#else
  return fuzz::initialize(fuzz::target_in(std::span(*arguments, *count)).value(), count, arguments);
#endif
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzz::run_case(text_of(data, size), rule_counters);
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  return fuzz::mutate({data, capacity}, size, seed, LLVMFuzzerMutate);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* child, size_t capacity, unsigned seed) {
  return fuzz::cross(text_of(first, first_size), text_of(second, second_size), {child, capacity}, seed);
}
