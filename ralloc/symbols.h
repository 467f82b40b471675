// Names for calls and classes, from the program's debug information or else its symbol table. Hold the Lock.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ralloc/stacks.h"

namespace shakedown::ralloc {

struct Frame {
  std::string function;  // With no parameters. Where there is no name, the same as `place`.
  std::string place;     // "file:line", or "module+0xoffset".
  std::string file;
  std::string module;
  bool is_site = false;  // Or a function that the site was inlined in.
};

// Symbols alone give no lines and no inlined calls, but spare a healthy program the time to read its debug information.
enum class Detail : uint8_t { kSymbols, kFull };

// Inlined calls have frames too. The first is the site: the function that called the library, or that said `new`.
const std::vector<Frame>& frames_of(const Stack& stack, Detail detail = Detail::kFull);

// The C++ class whose objects start with this word, and then its bases. Empty unless it points into a virtual table.
const std::vector<std::string>& classes_of(const void* first_word);

inline const Frame& site_of(const Stack& stack) { return frames_of(stack).front(); }

}  // namespace shakedown::ralloc
