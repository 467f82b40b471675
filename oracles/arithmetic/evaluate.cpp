// Moves, booleans and the spread of poison. Integers, floats and packing have files of their own.

#include "oracles/arithmetic/evaluate.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/support/assert.h"
#include "oracles/arithmetic/float_scalar.h"
#include "oracles/arithmetic/floats.h"
#include "oracles/arithmetic/integers.h"
#include "oracles/arithmetic/nominal.h"
#include "oracles/arithmetic/packing.h"

namespace shakedown::interpreter {
namespace arithmetic {
namespace {

using ssa::Op;
using Operands = std::span<const Vector>;

// A value that is one of these two.
Scalar one_of(ValueType type, const Scalar& a, const Scalar& b) {
  if (a.is_undefined() && b.is_undefined()) return a;
  if (a.is_exact() && b.is_exact() && a.bits == b.bits) return a;
  if (!type.is_float()) return Scalar::unknown();
  const std::optional<Range> first = range_of(float_format(type.bits), a);
  const std::optional<Range> second = range_of(float_format(type.bits), b);
  if (!first || !second) return Scalar::unknown();
  const Range both = hull(*first, *second);
  return Scalar::interval(both.low, both.high);
}

Scalar select(const Lane& lane) {
  const Scalar& condition = lane[0];
  if (condition.is_exact()) return condition.bits != 0 ? lane[1] : lane[2];
  if (condition.may_be_poison()) return condition;
  return one_of(lane.operands[1].type, lane[1], lane[2]);
}

// And, where `deciding` is 0, and or, where it is 1. Even the deciding value does not stop poison.
Scalar connect(uint64_t deciding, const Scalar& a, const Scalar& b) {
  if (a.may_be_poison() || b.may_be_poison()) return Scalar::unknown();
  if (a.is_exact()) return a.bits == deciding ? a : b;
  return b.is_exact() && b.bits == deciding ? b : a;
}

Scalar same_truth(const Scalar& a, const Scalar& b) {
  if (a.is_exact() && b.is_exact()) return Scalar::exact(a.bits == b.bits ? 1 : 0);
  return a.may_be_poison() || b.may_be_poison() ? Scalar::unknown() : Scalar::true_or_false();
}

Scalar negation(const Scalar& a) { return same_truth(a, Scalar::exact(0)); }

Scalar evaluate_boolean(const Lane& lane) {
  switch (lane.op) {
    case Op::kBNot: return negation(lane[0]);
    case Op::kBAnd: return connect(0, lane[0], lane[1]);
    case Op::kBOr: return connect(1, lane[0], lane[1]);
    case Op::kBEq: return same_truth(lane[0], lane[1]);
    case Op::kBNe: return negation(same_truth(lane[0], lane[1]));
    default: fail("not an operation on booleans");
  }
}

Scalar connect_all(uint64_t deciding, const Vector& vector) {
  Scalar result = vector.components[0];
  for (unsigned component = 1; component < vector.type.components; ++component) {
    result = connect(deciding, result, vector.components[component]);
  }
  return result;
}

Scalar evaluate_lane(const Lane& lane) {
  if (lane.op == Op::kSelect) return select(lane);
  for (unsigned operand = 0; operand < lane.operands.size(); ++operand) {
    if (lane[operand].is_undefined()) return Scalar::undefined();
  }
  const ValueType type = lane.operands[0].type;
  if (type.is_int()) return evaluate_integer(lane);
  return type.is_float() ? evaluate_float(lane) : evaluate_boolean(lane);
}

Outcome evaluate_lanes(Op op, Operands operands, Bounds bounds, Vector& result) {
  const bool may_trap = ssa::info(op).has(ssa::OpInfo::kMayTrap);
  const auto outcome_of = operands[0].type.is_float() ? conversion_outcome : division_outcome;
  Outcome worst = Outcome::kDefined;
  for (unsigned component = 0; component < result.type.components; ++component) {
    const Lane lane = {op, operands, bounds, result.type.bits, component};
    const Outcome outcome = may_trap ? outcome_of(lane) : Outcome::kDefined;
    result.components[component] = outcome == Outcome::kDefined ? evaluate_lane(lane) : Scalar::unknown();
    if (outcome != Outcome::kDefined && worst != Outcome::kUndefinedBehaviour) worst = outcome;
  }
  return worst;
}

bool has_poison(const Vector& vector) { return std::ranges::any_of(vector.scalars(), &Scalar::is_undefined); }

// For the operations that make one scalar of whole vectors.
Scalar reduce(Op op, Operands operands, Bounds bounds, unsigned result_size) {
  if (std::ranges::any_of(operands, has_poison)) return Scalar::undefined();
  switch (op) {
    case Op::kAll: return connect_all(0, operands[0]);
    case Op::kAny: return connect_all(1, operands[0]);
    case Op::kDot: return evaluate_dot(operands[0], operands[1], bounds);
    default: return pack(op, operands[0], result_size);
  }
}

// The index is the last operand. A negative one is out of range when read as unsigned, too.
Outcome access_component(Op op, Operands operands, Vector& result) {
  const Scalar& index = operands.back().components[0];
  if (!index.is_exact() || index.bits >= operands[0].type.components) {
    result.components.fill(Scalar::unknown());
    return index.is_exact() || index.is_undefined() ? Outcome::kUndefinedBehaviour : Outcome::kUndecided;
  }
  if (op == Op::kVectorExtract) {
    result.components[0] = operands[0].components[index.bits];
  } else {
    result.components = operands[0].components;
    result.components[index.bits] = operands[1].components[0];
  }
  return Outcome::kDefined;
}

// Where it has an answer, the nominal result takes the place of the bounds.
Outcome evaluate_nominal(Op op, Operands operands, Vector& result) {
  if (op == Op::kVectorExtract || op == Op::kVectorInsert) return access_component(op, operands, result);
  std::array<std::optional<Scalar>, kMaxComponents> nominal;
  bool is_complete = true;
  for (unsigned component = 0; component < result.type.components; ++component) {
    nominal[component] = nominal_result({op, operands, Bounds::kNominal, result.type.bits, component});
    is_complete &= nominal[component].has_value();
  }
  const bool traps = !is_complete && evaluate(op, operands, Bounds::kAsWritten, result) != Outcome::kDefined;
  for (unsigned component = 0; component < result.type.components; ++component) {
    Scalar& scalar = result.components[component];
    scalar = nominal[component].value_or(traps && !scalar.is_exact() ? Scalar::undefined() : scalar);
  }
  return Outcome::kDefined;
}

}  // namespace
}  // namespace arithmetic

Outcome evaluate(ssa::Op op, std::span<const Vector> operands, Bounds bounds, Vector& result) {
  using enum ssa::Op;
  if (bounds == Bounds::kNominal) return arithmetic::evaluate_nominal(op, operands, result);
  switch (op) {
    // An interval keeps its meaning in an integer, so a bitcast is a move.
    case kMov:
    case kFloatToBits:
    case kBitsToFloat: result.components = operands[0].components; break;
    case kVec2:
    case kVec3:
    case kVec4:
      for (size_t index = 0; index < operands.size(); ++index) result.components[index] = operands[index].components[0];
      break;
    case kVectorExtract:
    case kVectorInsert: return arithmetic::access_component(op, operands, result);
    case kAll:
    case kAny:
    case kDot:
    case kPack:
    case kPackUnorm4x8:
    case kPackSnorm4x8:
    case kPackUnorm2x16:
    case kPackSnorm2x16:
    case kPackHalf2x16: result.components[0] = arithmetic::reduce(op, operands, bounds, result.type.bits); break;
    case kUnpack:
    case kUnpackUnorm4x8:
    case kUnpackSnorm4x8:
    case kUnpackUnorm2x16:
    case kUnpackSnorm2x16:
    case kUnpackHalf2x16: arithmetic::unpack(op, operands[0].components[0], operands[0].type.bits, result); break;
    default: return arithmetic::evaluate_lanes(op, operands, bounds, result);
  }
  return Outcome::kDefined;
}

}  // namespace shakedown::interpreter
