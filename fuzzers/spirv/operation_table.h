// What the generator must know of the IR's operations beyond their rows: which operands need care, and which types and
// signs SPIR-V for Vulkan allows. A new row that has no such rule is fuzzed with no edit here.

#pragma once

#include <span>

#include "core/ssa/ops.h"
#include "fuzzers/swarm.h"

namespace shakedown::fuzz::spirv {

struct Operation {
  const ssa::OpInfo* op;
  const ssa::Signature* signature;
};

// What an operand must be for its operation to be defined.
enum class Guard : uint8_t {
  kNone,
  kUnsignedDivisor,
  kSignedDivisor,
  kShiftCount,
  kComponent,
  kExponent,
  kFieldOffset,
  kFieldCount,
  kLowerBound,  // Anything, but the upper bound is made from it.
  kUpperBound,
  kConvertible,  // A float whose whole part fits the result.
};

enum class Signs : uint8_t {
  kAny,
  kUnsignedResult,
  kUnsigned,  // The result, and the operands of its size.
  kSame,      // The operands of the result's size have its sign.
};

Guard guard_of(ssa::Op op, size_t operand);
Signs signs_of(ssa::Op op);
std::span<const ssa::Signature> signatures_of(ssa::Op op);

// Whether the result is exact if float operands are small. The bits of a float hang on the sign of zero, and on ties.
bool can_be_exact(Operation operation);

// Evenly over operations, and then over sizes, whatever the swarm has.
Operation draw_any_operation(Random& random);

// Likewise, one that is undefined for some operands.
Operation draw_guarded_operation(Random& random);

// One that gives `type`, from the swarm's subset if that has one.
Operation draw_operation(Swarm& swarm, ValueType type, bool must_be_exact);

// A near row of the table that has the same types and guards, such as smax for umin. The same if there is none.
Operation draw_sibling(Random& random, Operation operation);

}  // namespace shakedown::fuzz::spirv
