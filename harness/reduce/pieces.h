// Shrinks a file that has no structure to go by, by leaving pieces out. Each function says whether it shrank.

#pragma once

#include "harness/reduce/search.h"

namespace shakedown::reduce {

bool remove_lines(Search& search);

// Whatever stands between a pair of brackets, and then runs of tokens.
bool remove_tokens(Search& search);

// Of a SPIR-V module, however broken: instructions as far as they can be told apart, and then words.
bool remove_words(Search& search);

}  // namespace shakedown::reduce
