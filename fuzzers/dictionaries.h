// The dictionaries of corpus/dictionaries, which are built into the program so that it needs no file beside it.

#pragma once

#include <string>
#include <string_view>

namespace shakedown::fuzz {

// A path at which this process, and those that it starts, can read the dictionary of a raw target.
std::string dictionary_file(std::string_view target);

}  // namespace shakedown::fuzz
