// Atomics on buffers, shared memory and images. No other invocation comes between two of them.

#include <array>

#include "oracles/interpreter/operations.h"

namespace shakedown::interpreter {
namespace {

using ssa::AtomicOp;
using ssa::Op;

Vector apply(Op op, ValueType type, std::initializer_list<Vector> operands, Bounds bounds) {
  Vector result = {type, {}};
  const Outcome outcome = evaluate(op, operands, bounds, result);
  SHAKEDOWN_ASSERT(outcome == Outcome::kDefined);
  return result;
}

Vector updated(AtomicOp op, const Vector& old, std::span<const Vector> data, Bounds bounds) {
  const auto combine = [&](Op with) { return apply(with, old.type, {old, data[0]}, bounds); };
  switch (op) {
    case AtomicOp::kLoad: return old;
    case AtomicOp::kStore:
    case AtomicOp::kExchange: return data[0];
    case AtomicOp::kCompareExchange: {
      const Vector matches = apply(Op::kIEq, ValueType::boolean(), {old, data[1]}, bounds);
      return apply(Op::kSelect, old.type, {matches, data[0], old}, bounds);
    }
    case AtomicOp::kIAdd: return combine(Op::kIAdd);
    case AtomicOp::kSMin: return combine(Op::kSMin);
    case AtomicOp::kUMin: return combine(Op::kUMin);
    case AtomicOp::kSMax: return combine(Op::kSMax);
    case AtomicOp::kUMax: return combine(Op::kUMax);
    case AtomicOp::kAnd: return combine(Op::kIAnd);
    case AtomicOp::kOr: return combine(Op::kIOr);
    case AtomicOp::kXor: return combine(Op::kIXor);
    case AtomicOp::kFAdd: return combine(Op::kFAdd);
    case AtomicOp::kFMin: return combine(Op::kFMin);
    case AtomicOp::kFMax: return combine(Op::kFMax);
  }
  fail("unknown atomic operation");
}

}  // namespace

void run_atomic(Invocation& invocation, AtomicOp op, const Pointer& pointer, std::span<const Vector> data,
                Vector& result) {
  Vector old;
  invocation.load_atomically(pointer, old);
  if (op != AtomicOp::kLoad) invocation.store(pointer, updated(op, old, data, invocation.bounds()));
  // In a helper invocation an atomic has no effect, and its result is undefined.
  result.components = invocation.is_discarded() ? Vector().components : old.components;
}

}  // namespace shakedown::interpreter
