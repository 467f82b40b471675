// One call of the library by the program, and the state of the thread that makes it.

#pragma once

#include <cstdint>

#include "ralloc/heap.h"
#include "ralloc/reach.h"
#include "ralloc/stacks.h"

namespace shakedown::ralloc {

// Whether checks are on. It is settled before any Call is made.
extern constinit bool checking;

struct Thread {
  uint64_t number;
  StackReader stacks = {};
  Heap heap = {};
  Reach reach = {};  // Of its last check.
  uint64_t roots_at_last_check = 0;
};

// Only a pointer, as a library that dlopen() loads has little room for storage of this quick kind.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Thread* this_thread;

Thread& start_thread();

// Each exported function makes one, and none calls another, so that every stack starts in the program.
class Call {
 public:
  [[gnu::always_inline]] explicit Call(const char* function = __builtin_FUNCTION())
      : thread(this_thread != nullptr ? *this_thread : start_thread()),
        function_(function),
        frame_(__builtin_frame_address(0)) {}

  const Stack* stack() const { return checking ? thread.stacks.callers_of(frame_) : nullptr; }

  // The block that an argument names. With checks on, a pointer to anything but a live block ends the program.
  Block& block(const void* argument) const {
    if (checking) {
      const Block* found = block_at(argument);
      if (found == nullptr || found->bytes() != argument || !found->is_alive()) reject(argument);
    }
    return block_of(argument);
  }

  Block* block_or_null(const void* argument) const { return argument == nullptr ? nullptr : &block(argument); }

  [[noreturn]] void reject(const void* argument) const;
  [[noreturn]] void misuse(const char* what, const Object& object = {}) const;

  Thread& thread;

 private:
  const char* function_;
  const void* frame_;
};

}  // namespace shakedown::ralloc
