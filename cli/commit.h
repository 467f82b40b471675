#pragma once

namespace shakedown::cli {

// That the program was built from. The build writes the one file that defines it.
extern const char* const kCommit;

}  // namespace shakedown::cli
