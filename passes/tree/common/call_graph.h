// Which functions a shader needs.

#pragma once

#include "core/tree/shader.h"

namespace shakedown::tree {

// Removes those that the entry point does not reach, and says whether there were any.
bool remove_uncalled_functions(Shader& shader);

}  // namespace shakedown::tree
