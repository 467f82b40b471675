// Names for the calls of a stack, from the program's debug information or else its symbol table. Hold the Lock.

#pragma once

#include <string>
#include <vector>

#include "ralloc/stacks.h"

namespace shakedown::ralloc {

struct Frame {
  std::string function;  // With no parameters. Where there is no name, the same as `place`.
  std::string place;     // "file:line", or "module+0xoffset".
  std::string file;
  std::string module;
};

// Inlined calls have frames too. The first is the site: the function that called the library, or that said `new`.
const std::vector<Frame>& frames_of(const Stack& stack);

inline const Frame& site_of(const Stack& stack) { return frames_of(stack).front(); }

}  // namespace shakedown::ralloc
