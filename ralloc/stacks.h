// Call stacks, each of which is stored once and never freed.

#pragma once

#include <cstdint>
#include <vector>

namespace shakedown::ralloc {

struct Stack {
  uint64_t key;  // A hash of the addresses, wide enough to stand for them.
  const Stack* next;
  std::vector<uintptr_t> return_addresses;
};

// The memory of a thread's stack. The quick walk reads nothing outside it.
struct StackBounds {
  uintptr_t low = 0;
  uintptr_t high = 0;
};

StackBounds bounds_of_this_thread();

// The callers of a function that is still running. `frame` is its __builtin_frame_address(0).
const Stack* callers_of(const void* frame, const StackBounds& bounds);

}  // namespace shakedown::ralloc
