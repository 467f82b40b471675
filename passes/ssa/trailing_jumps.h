// The steps of opt_dead_cf that remove a jump from the end of a loop's body, and then a loop that runs once. Each says
// whether it changed anything, and leaves the phis for the caller to mend.

#pragma once

#include "core/ssa/shader.h"

namespace shakedown::ssa {

// Whether it only passes control and values on.
bool does_nothing(const Block& block);

//   loop { A; continue }   =>   loop { A }
bool remove_trailing_continues(Function& function);

//   loop { if (c) break; A; break }   =>   loop { if (c) { break } else { A; break } }
bool nest_in_loops_that_run_once(Function& function);

//   loop { if (c) { break } else { A; break } }   =>   if (c) { } else { A }
bool remove_loops_that_run_once(Function& function);

}  // namespace shakedown::ssa
