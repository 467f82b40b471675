// How to step from an x86-64 frame to its caller's, read from the .eh_frame section as DWARF 5, section 6.4, says.
//
// The system's unwinder reads those tables again for every frame, which takes far longer than an allocation.
// Frame pointers would be quick, but optimised programs have none. So each rule is read once, and stacks.cpp keeps it.

#pragma once

#include <cstdint>

namespace shakedown::ralloc {

// The canonical frame address (CFA) is the caller's stack pointer. The return address lies just under it.
struct FrameRule {
  enum class Base : uint8_t { kStackPointer, kFramePointer, kNoCaller, kUnknown };

  Base base = Base::kUnknown;
  int32_t offset = 0;  // From the base to the CFA.
  int32_t saved_frame_pointer =
      0;  // From the CFA to the caller's frame pointer, or 0 if that is still in its register.
};

// For the frame that will go on at `return_address`.
FrameRule read_frame_rule(uintptr_t return_address);

}  // namespace shakedown::ralloc
