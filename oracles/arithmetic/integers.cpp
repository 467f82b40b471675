#include "oracles/arithmetic/integers.h"

#include <algorithm>
#include <optional>

#include "core/support/assert.h"
#include "oracles/arithmetic/float_scalar.h"

namespace shakedown::interpreter::arithmetic {
namespace {

using ssa::Op;

// Nothing stands for poison.
using Result = std::optional<Integer>;

Integer unsigned_operand(const Lane& lane, unsigned operand) { return lane[operand].bits; }
Integer signed_operand(const Lane& lane, unsigned operand) { return as_signed(lane[operand].bits, lane.size(operand)); }

Integer floor_quotient(Integer dividend, Integer divisor) {
  const Integer truncated = dividend / divisor;
  const bool rounded_up = divisor > 0 ? truncated * divisor > dividend : truncated * divisor < dividend;
  return rounded_up ? truncated - 1 : truncated;
}

// This is SPIR-V's own definition, which Vulkan has with maintenance8. Without that feature a negative operand gives
// poison, so a comparison against a driver that lacks it has to say so here.
Integer signed_remainder(Op op, Integer dividend, Integer divisor) {
  return dividend - divisor * (op == Op::kSMod ? floor_quotient(dividend, divisor) : dividend / divisor);
}

// Modulo 2^128, which only the product of two large unsigned 64-bit integers needs.
Integer wrapping_product(Integer a, Integer b) {
  return static_cast<Integer>(static_cast<unsigned __int128>(a) * static_cast<unsigned __int128>(b));
}

Result clamp(Integer value, Integer low, Integer high) {
  return low <= high ? Result(std::clamp(value, low, high)) : std::nullopt;
}

Result shift(const Lane& lane) {
  const Integer count = unsigned_operand(lane, 1);
  if (count >= lane.size()) return std::nullopt;
  if (lane.op == Op::kShl) return unsigned_operand(lane, 0) * two_to_the(count);
  return floor_quotient(lane.op == Op::kSShr ? signed_operand(lane, 0) : unsigned_operand(lane, 0), two_to_the(count));
}

// The offset and the count are the last two operands.
Result bit_field(const Lane& lane) {
  const Integer offset = unsigned_operand(lane, lane.operands.size() - 2);
  const Integer count = unsigned_operand(lane, lane.operands.size() - 1);
  if (offset + count > lane.size()) return std::nullopt;

  const Integer base = unsigned_operand(lane, 0);
  const Integer field = base / two_to_the(offset) % two_to_the(count);
  if (lane.op == Op::kBitfieldInsert) {
    return base + (unsigned_operand(lane, 1) % two_to_the(count) - field) * two_to_the(offset);
  }
  const bool is_negative = lane.op == Op::kSBitfieldExtract && 2 * field >= two_to_the(count);
  return is_negative ? field - two_to_the(count) : field;
}

struct BitScan {
  int ones = 0;
  int lowest = -1;
  int highest = -1;
  Integer reversed = 0;
};

BitScan scan(Integer value, unsigned size) {
  BitScan found;
  for (int position = 0; value != 0; ++position, value /= 2) {
    if (value % 2 == 0) continue;
    if (found.ones++ == 0) found.lowest = position;
    found.highest = position;
    found.reversed += two_to_the(size - 1 - position);
  }
  return found;
}

Result unary(const Lane& lane) {
  const Integer value = unsigned_operand(lane, 0);
  const Integer signed_value = signed_operand(lane, 0);
  switch (lane.op) {
    case Op::kUToU: return value;
    case Op::kSToS: return signed_value;
    case Op::kINeg: return -signed_value;
    case Op::kIAbs: return std::max(signed_value, -signed_value);
    case Op::kISign: return static_cast<int>(signed_value > 0) - static_cast<int>(signed_value < 0);
    case Op::kINot: return -1 - value;
    case Op::kBitReverse: return scan(value, lane.size()).reversed;
    case Op::kBitCount: return scan(value, lane.size()).ones;
    case Op::kFindLsb: return scan(value, lane.size()).lowest;
    case Op::kUFindMsb: return scan(value, lane.size()).highest;
    case Op::kSFindMsb: return scan(std::max(signed_value, -1 - signed_value), lane.size()).highest;
    default: fail("not an operation on one integer");
  }
}

Result of_several(const Lane& lane) {
  const Integer a = unsigned_operand(lane, 0);
  const Integer b = unsigned_operand(lane, 1);
  const Integer signed_a = signed_operand(lane, 0);
  const Integer signed_b = signed_operand(lane, 1);
  switch (lane.op) {
    case Op::kIAdd: return a + b;
    case Op::kISub: return a - b;
    case Op::kIMul: return wrapping_product(a, b);
    case Op::kUDiv: return a / b;
    case Op::kSDiv: return signed_a / signed_b;
    case Op::kUMod: return a - b * (a / b);
    case Op::kSRem:
    case Op::kSMod: return signed_remainder(lane.op, signed_a, signed_b);
    case Op::kUMin: return std::min(a, b);
    case Op::kUMax: return std::max(a, b);
    case Op::kSMin: return std::min(signed_a, signed_b);
    case Op::kSMax: return std::max(signed_a, signed_b);
    case Op::kUClamp: return clamp(a, b, unsigned_operand(lane, 2));
    case Op::kSClamp: return clamp(signed_a, signed_b, signed_operand(lane, 2));
    case Op::kUAddCarry: return a + b >= two_to_the(lane.size());
    case Op::kUSubBorrow: return a - b < 0;
    case Op::kUMulHigh: return wrapping_product(a, b) >> lane.size();
    case Op::kSMulHigh: return wrapping_product(signed_a, signed_b) >> lane.size();
    case Op::kIAnd: return a & b;
    case Op::kIOr: return a | b;
    case Op::kIXor: return a ^ b;
    case Op::kShl:
    case Op::kUShr:
    case Op::kSShr: return shift(lane);
    case Op::kBitfieldInsert:
    case Op::kUBitfieldExtract:
    case Op::kSBitfieldExtract: return bit_field(lane);
    case Op::kIEq: return a == b;
    case Op::kINe: return a != b;
    case Op::kULt: return a < b;
    case Op::kULe: return a <= b;
    case Op::kSLt: return signed_a < signed_b;
    case Op::kSLe: return signed_a <= signed_b;
    default: fail("not an operation on several integers");
  }
}

// An integer zero has no sign to lose, so it gives +0.
Scalar to_float(Integer value, unsigned size) {
  if (value == 0) return Scalar::exact(0);
  // A double holds each half exactly.
  const Integer lower = value & (two_to_the(32) - 1);
  const double upper = static_cast<double>(static_cast<int64_t>(value >> 32)) * 0x1p32;
  return rounded_result(float_format(size), Range::point(upper) + Range::point(static_cast<uint32_t>(lower)));
}

}  // namespace

// An undefined operand may be any value, and so the one that traps.
Outcome division_outcome(const Lane& lane) {
  const Scalar& dividend = lane[0];
  const Scalar& divisor = lane[1];
  if (!divisor.is_exact()) return divisor.is_undefined() ? Outcome::kUndefinedBehaviour : Outcome::kUndecided;
  if (divisor.bits == 0) return Outcome::kUndefinedBehaviour;
  if (lane.op == Op::kUDiv || lane.op == Op::kUMod || signed_operand(lane, 1) != -1) return Outcome::kDefined;
  if (!dividend.is_exact()) return dividend.is_undefined() ? Outcome::kUndefinedBehaviour : Outcome::kUndecided;
  return -signed_operand(lane, 0) < two_to_the(lane.size() - 1) ? Outcome::kDefined : Outcome::kUndefinedBehaviour;
}

Scalar evaluate_integer(const Lane& lane) {
  // Nothing narrows an unknown, not even `& 0`, because it may be poison.
  for (unsigned operand = 0; operand < lane.operands.size(); ++operand) {
    if (!lane[operand].is_exact()) return Scalar::unknown();
  }
  if (lane.op == Op::kSToF) return to_float(signed_operand(lane, 0), lane.result_size);
  if (lane.op == Op::kUToF) return to_float(unsigned_operand(lane, 0), lane.result_size);
  const Result result = lane.operands.size() == 1 ? unary(lane) : of_several(lane);
  return result ? Scalar::exact(wrapped(*result, lane.result_size)) : Scalar::undefined();
}

}  // namespace shakedown::interpreter::arithmetic
