// SPIRV-Tools' reducer, the library behind spirv-reduce.

#pragma once

#include <cstdint>
#include <span>

#include "core/support/function_ref.h"

namespace shakedown::reduce {

// Offers at most `steps` valid variants of a valid module, each made from the last that `take` said yes to.
void run_tools_reducer(std::span<const uint32_t> words, uint32_t steps,
                       FunctionRef<bool(std::span<const uint32_t>)> take);

}  // namespace shakedown::reduce
