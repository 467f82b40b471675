// The check after a pass: `dangling`, `escape` and `garbage`, and the moment at which the other rules learn its name.

#pragma once

#include "ralloc/block.h"

namespace shakedown::ralloc {

// For a root that is being freed.
void forget_checked_root(const Block& root);

}  // namespace shakedown::ralloc
