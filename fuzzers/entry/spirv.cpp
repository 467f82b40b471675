// The libFuzzer target `spirv`.

#include "fuzzers/target.h"

namespace fuzz = shakedown::fuzz;

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) { return fuzz::initialize(count, arguments); }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { return run_case(fuzz::kSpirv, data, size); }

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  return mutate(fuzz::kSpirv, data, size, capacity, seed);
}
