// Shrinks a SPIR-V binary, by edits of our own and then by SPIRV-Tools' reducer.

#pragma once

#include "harness/reduce/search.h"

namespace shakedown::reduce {

// It does nothing to bytes that do not follow SPIR-V's grammar. Whether a candidate is valid is for the predicate to
// ask.
void shrink_spirv(Search& search);

}  // namespace shakedown::reduce
