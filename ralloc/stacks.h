// Call stacks, each of which is stored once and never freed.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace shakedown::ralloc {

struct Stack {
  uint64_t key;  // A hash of the addresses, wide enough to stand for them.
  const Stack* next;
  std::vector<uintptr_t> return_addresses;
};

// Reads the stacks of one thread.
class StackReader {
 public:
  // Until this is called, it uses the system's unwinder.
  void prepare_for_this_thread();

  // The callers of a function that is still running. `frame` is its __builtin_frame_address(0).
  const Stack* callers_of(const void* frame);

 private:
  class Walk;

  // The places that an earlier walk read. One from the same frame that finds the same words there has the same result,
  // and those words can all be loaded at once, where a walk must wait for each.
  struct Route {
    uint16_t count = 0;
    std::array<uint16_t, 19> places;  // In words from the frame.
  };

  struct Guess {
    uintptr_t frame = 0;
    Route route;
  };

  struct Result {
    uint64_t digest = 0;
    const Stack* stack = nullptr;
  };

  static uint64_t digest_of(uintptr_t frame, const Route& route);
  const Stack* walk_from(uintptr_t frame, Guess* guess);

  // The memory of the stack. The quick walk reads nothing outside it.
  uintptr_t low_ = 0;
  uintptr_t high_ = 0;
  std::vector<Guess> guesses_;   // By frame and caller.
  std::vector<Result> results_;  // By digest.
};

}  // namespace shakedown::ralloc
