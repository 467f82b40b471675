// Linear contexts. Children lie end to end in buffers, as callers may expect. With checks on, a buffer also has a table
// of its pieces, so that each child has its own site and is scanned only if it is reached.

#pragma once

#include "ralloc/tree.h"

namespace shakedown::ralloc {

void* allocate_linear(const Call& call, void* context, Request request);

}  // namespace shakedown::ralloc
