// Folds operations on floats: computes in the host's double precision, and rounds once to the result's size.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/ssa/fold_lane.h"
#include "core/support/assert.h"
#include "core/support/faults.h"

namespace shakedown::ssa::folder {
namespace {

// Unlike std::clamp, it takes a NaN, and bounds in the wrong order.
double clamp(double value, double low, double high) { return std::fmin(std::fmax(value, low), high); }

// Takes the sign of the divisor.
double modulus(double x, double y) {
  const double remainder = std::fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

double smoothstep(double edge0, double edge1, double x) {
  const double t = clamp((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}

double quantize_to_half(double value) {
  const double half = float_from_bits(float_to_bits(value, 16), 16);
  return std::abs(half) < 0x1p-14 ? std::copysign(0.0, value) : half;
}

// Any exponent past these takes every double to zero or to infinity.
int exponent_operand(const Lane& lane) { return static_cast<int>(std::clamp<int64_t>(lane.as_signed(1), -4096, 4096)); }

struct Split {
  double significand = 0;
  int exponent = 0;
};

Split split(double value) {
  Split parts{value};
  if (std::isfinite(value)) parts.significand = std::frexp(value, &parts.exponent);
  return parts;
}

std::optional<uint64_t> to_signed(double value, unsigned size) {
  const double limit = std::ldexp(1.0, static_cast<int>(size) - 1);
  if (std::trunc(value) >= -limit && value < limit) return static_cast<int64_t>(value);
  return std::nullopt;
}

std::optional<uint64_t> to_unsigned(double value, unsigned size) {
  if (value > -1 && value < std::ldexp(1.0, static_cast<int>(size))) return static_cast<uint64_t>(value);
  return std::nullopt;
}

double unary(Op op, double x) {
  switch (op) {
    case Op::kFToF: return x;
    case Op::kFNeg: return -x;
    case Op::kFAbs: return std::abs(x);
    case Op::kFSign: return x == 0 ? x : std::copysign(1.0, x);
    case Op::kFloor: return std::floor(x);
    case Op::kCeil: return std::ceil(x);
    case Op::kTrunc: return std::trunc(x);
    case Op::kRound: return std::round(x);
    case Op::kRoundEven: return std::nearbyint(x);
    case Op::kFract: return x - std::floor(x);
    case Op::kSqrt: return std::sqrt(x);
    case Op::kInverseSqrt: return 1 / std::sqrt(x);
    case Op::kFrexpSignificand: return split(x).significand;
    case Op::kQuantizeToF16: return quantize_to_half(x);
    case Op::kExp: return std::exp(x);
    case Op::kExp2: return std::exp2(x);
    case Op::kLog: return std::log(x);
    case Op::kLog2: return std::log2(x);
    case Op::kRadians: return x * (std::numbers::pi / 180);
    case Op::kDegrees: return x * (180 / std::numbers::pi);
    case Op::kSin: return std::sin(x);
    case Op::kCos: return std::cos(x);
    case Op::kTan: return std::tan(x);
    case Op::kAsin: return std::asin(x);
    case Op::kAcos: return std::acos(x);
    case Op::kAtan: return std::atan(x);
    case Op::kSinh: return std::sinh(x);
    case Op::kCosh: return std::cosh(x);
    case Op::kTanh: return std::tanh(x);
    case Op::kAsinh: return std::asinh(x);
    case Op::kAcosh: return std::acosh(x);
    case Op::kAtanh: return std::atanh(x);
    default: fail("not an operation on one float");
  }
}

double binary(Op op, double x, double y) {
  switch (op) {
    case Op::kFAdd: return x + y;
    case Op::kFSub: return x - y;
    case Op::kFMul: return x * y;
    case Op::kFDiv: return x / y;
    case Op::kFRem: return std::fmod(x, y);
    case Op::kFMod: return modulus(x, y);
    case Op::kFMin:
    case Op::kNMin: return std::fmin(x, y);
    case Op::kFMax:
    case Op::kNMax: return std::fmax(x, y);
    case Op::kStep: return y < x ? 0 : 1;
    case Op::kPow: return std::pow(x, y);
    case Op::kAtan2: return std::atan2(x, y);
    default: fail("not an operation on two floats");
  }
}

double ternary(Op op, double x, double y, double z) {
  switch (op) {
    case Op::kFma: return std::fma(x, y, z);
    case Op::kFClamp:
    case Op::kNClamp: return clamp(x, y, z);
    case Op::kMix: return x * (1 - z) + y * z;
    case Op::kSmoothStep: return smoothstep(x, y, z);
    default: fail("not an operation on three floats");
  }
}

double float_result(const Lane& lane) {
  const double x = lane.as_float(0);
  if (lane.op == Op::kLdexp) return std::ldexp(x, exponent_operand(lane));
  if (lane.operands.size() == 1) return unary(lane.op, x);
  if (lane.operands.size() == 2) return binary(lane.op, x, lane.as_float(1));
  return ternary(lane.op, x, lane.as_float(1), lane.as_float(2));
}

uint64_t pack_field(Packing packing, double value, unsigned size) {
  if (packing == Packing::kHalf) return float_to_bits(value, 16);
  const bool is_signed = packing == Packing::kSnorm;
  // The product is a float before it is rounded, as on a device: 0.9 of 255 is the tie 229.5, and not just under it.
  const auto scale = static_cast<float>(bit_mask(is_signed ? size - 1 : size));
  return std::lround(static_cast<float>(clamp(value, is_signed ? -1 : 0, 1)) * scale) & bit_mask(size);
}

double unpack_field(Packing packing, uint64_t field, unsigned size) {
  if (packing == Packing::kHalf) return float_from_bits(field, 16);
  if (packing == Packing::kUnorm) return static_cast<double>(field) / static_cast<double>(bit_mask(size));
  return std::max(static_cast<double>(sign_extend(field, size)) / static_cast<double>(bit_mask(size - 1)), -1.0);
}

}  // namespace

std::optional<uint64_t> fold_float(const Lane& lane) {
  const double x = lane.as_float(0);
  switch (lane.op) {
    case Op::kFToS: return to_signed(x, lane.result_size);
    case Op::kFToU: return to_unsigned(x, lane.result_size);
    case Op::kFrexpExponent: return split(x).exponent;
    case Op::kIsNan: return std::isnan(x);
    case Op::kIsInf: return std::isinf(x);
    case Op::kFEq: return x == lane.as_float(1);
    case Op::kFNe: return std::islessgreater(x, lane.as_float(1));
    case Op::kFLt: return x < lane.as_float(1);
    case Op::kFLe: return x <= lane.as_float(1);
    case Op::kFEqUnordered: return !std::islessgreater(x, lane.as_float(1));
    case Op::kFNeUnordered: return x != lane.as_float(1);
    case Op::kFLtUnordered: return !std::isgreaterequal(x, lane.as_float(1));
    case Op::kFLeUnordered: return !std::isgreater(x, lane.as_float(1));
    default: return float_to_bits(float_result(lane), lane.result_size);
  }
}

uint64_t fold_dot(const ConstantValue& left, const ConstantValue& right) {
  const unsigned size = left.type.bits;
  double sum = -0.0;  // The identity of addition: +0 would lose the sign of a sum of negative zeros.
  for (unsigned component = 0; component < left.type.components; ++component) {
    sum += float_from_bits(left.bits[component], size) * float_from_bits(right.bits[component], size);
    if (planted(Fault::kFoldDotOfOneComponent)) break;
  }
  return float_to_bits(sum, size);
}

uint64_t pack_floats(Packing packing, const ConstantValue& vector) {
  const unsigned size = 32 / vector.type.components;
  uint64_t word = 0;
  for (unsigned component = 0; component < vector.type.components; ++component) {
    word |= pack_field(packing, float_from_bits(vector.bits[component], 32), size) << (component * size);
  }
  return word;
}

ConstantValue unpack_floats(Packing packing, uint64_t word, ValueType type) {
  const unsigned size = 32 / type.components;
  ConstantValue result{type};
  for (unsigned component = 0; component < type.components; ++component) {
    const uint64_t field = (word >> (component * size)) & bit_mask(size);
    result.bits[component] = float_to_bits(unpack_field(packing, field, size), 32);
  }
  return result;
}

}  // namespace shakedown::ssa::folder
