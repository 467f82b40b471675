// What the sanitizers' runtimes ask the program for by name. They do not look in shared libraries, so this file is
// also in the static half of the installed library.

#include <fmt/core.h>
#include <sanitizer/asan_interface.h>

#include "core/alloc/heap.h"
#include "harness/crash.h"
#include "oracles/ownership/describe.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

#if __has_feature(address_sanitizer)
// AddressSanitizer calls this before its report, which knows nothing of our allocator's blocks. One early free may be
// read in many places, so the block signs the finding, and not the stack.
extern "C" void __asan_on_error() {  // NOLINT(bugprone-reserved-identifier)
  using namespace shakedown;
  const alloc::Header* block = alloc::find_block(__asan_get_report_address());
  if (block == nullptr || block->state != alloc::State::kFreed) return;
  fmt::print(stderr, "{}one that {} freed\n{}\n", kFreedBlock, ownership::function_name(block->freed),
             ownership::describe(*block));
}
#endif
