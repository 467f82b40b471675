// What a module may allow a compiler, and the interpreter does not model.

#pragma once

#include "harness/load/load.h"

namespace shakedown::against {

// The same module, with no leave to lower precision, to assume that sums do not wrap, or to assume that variables at
// one binding are apart.
Words without_liberties(const Words& module);

}  // namespace shakedown::against
