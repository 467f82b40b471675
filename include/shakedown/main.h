// The whole `shakedown` program, with passes and targets of your own.
//
//   int main(int argc, char** argv) {
//     return shakedown::main(argc, argv, {.passes = {{.name = "my_pass", .on_ssa = my_pass}}});
//   }

#pragma once

#include <vector>

#include "shakedown/pass.h"
#include "shakedown/target.h"

namespace shakedown {

// A name is lower-case letters, digits, `_` and `-`, and is not one that shakedown has already.
struct Extensions {
  std::vector<Pass> passes = {};
  std::vector<InProcessTarget> targets = {};
};

// Gives the exit status. Call it once, before any thread is started. `fuzz` starts the program again for each worker,
// so the extensions must be the same on every run.
int main(int argc, char** argv, Extensions extensions = {});

}  // namespace shakedown
