// libFuzzer finds its hooks only in the program itself, so the one function that starts it is linked statically.

#include "shakedown/main.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "cli/dispatch.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run_case)(const uint8_t* data, size_t size));

int shakedown::main(int argc, char** argv, Extensions extensions) {
  return cli::dispatch(argc, argv, std::move(extensions), [](int count, char** arguments) {
    return LLVMFuzzerRunDriver(&count, &arguments, LLVMFuzzerTestOneInput);
  });
}
