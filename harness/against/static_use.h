// A pipeline must bind all that its entry point's call tree names, even in blocks that no branch reaches. The reader
// leaves those blocks out, and before SPIR-V 1.4 an entry point lists only its inputs and outputs.

#pragma once

#include "harness/load/load.h"

namespace shakedown::against {

// A copy for the reader, in which each entry point lists its resources and shared variables too.
Words with_static_uses_listed(const Words& module);

}  // namespace shakedown::against
