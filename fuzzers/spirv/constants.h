// Constant operands. Mistakes in a folder or a rule hide at the ends of a type's range, and where two constants are
// equal, adjacent or complementary, so those come far more often than chance would have them.

#pragma once

#include <optional>

#include "fuzzers/spirv/operation_table.h"

namespace shakedown::fuzz::spirv {

// One component. A float may be a denormal, an infinity or a NaN.
uint64_t draw_edge(Random& random, ValueType type);

// One component that is almost `bits`, or is easily mistaken for it.
uint64_t draw_neighbour(Random& random, ValueType type, uint64_t bits);

// One component for an operand, which keeps its guard. `earlier` is that of a constant operand before it, if any.
// Bounds are not put in order.
uint64_t draw_operand(Random& random, Operation operation, size_t operand, std::optional<uint64_t> earlier);

}  // namespace shakedown::fuzz::spirv
