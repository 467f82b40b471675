#include "oracles/arithmetic/nominal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/support/assert.h"
#include "oracles/arithmetic/float_format.h"
#include "oracles/arithmetic/integers.h"

namespace shakedown::interpreter::arithmetic {
namespace {

using ssa::Op;

uint64_t nearest_bits(double value, unsigned size) {
  const FloatFormat& format = float_format(size);
  if (!std::isnan(value)) return format.encode_nearest(value);
  return format.encode_nearest(kInfinity) | uint64_t{1} << (format.fraction_bits - 1);
}

double nearest(double value, unsigned size) { return float_format(size).decode(nearest_bits(value, size)); }

// With a NaN, it gives the lower end.
double limited(double value, double low, double high) { return std::fmin(std::fmax(value, low), high); }

// A long double holds every 64-bit integer on the hosts that we build for, so this rounds once.
uint64_t nearest_to_integer(Integer value, unsigned size) {
  const auto exact = static_cast<long double>(value);
  return nearest_bits(size == 32 ? static_cast<float>(exact) : static_cast<double>(exact), size);
}

// GLSL has an undefined value where SPIR-V has undefined behaviour.
Scalar truncated(double value, bool is_signed, unsigned size) {
  const double span = power_of_two(static_cast<int>(size));
  const double least = is_signed ? -span / 2 : 0;
  const double whole = std::trunc(value);
  const bool fits = whole >= least && whole < least + span;
  return fits ? Scalar::exact(wrapped(static_cast<Integer>(whole), size)) : Scalar::undefined();
}

std::optional<bool> nominal_truth(Op op, double x, double y) {
  switch (op) {
    case Op::kFEq: return x == y;
    case Op::kFNe: return std::islessgreater(x, y);
    case Op::kFLt: return x < y;
    case Op::kFLe: return x <= y;
    case Op::kFEqUnordered: return !std::islessgreater(x, y);
    case Op::kFNeUnordered: return x != y;
    case Op::kFLtUnordered: return !std::isgreaterequal(x, y);
    case Op::kFLeUnordered: return !std::isgreater(x, y);
    case Op::kIsNan: return std::isnan(x);
    case Op::kIsInf: return std::isinf(x);
    default: return std::nullopt;
  }
}

// Before its last rounding.
double nominal_value(Op op, unsigned size, double x, double y, double z) {
  const auto step = [size](double value) { return nearest(value, size); };
  // The units that raise to a power give no denormals.
  const auto flushed = [size](double value) {
    return std::abs(value) < float_format(size).least_normal() ? std::copysign(0, value) : value;
  };
  int exponent = 0;
  switch (op) {
    case Op::kFToF: return x;
    case Op::kFNeg: return -x;
    case Op::kFAbs: return std::abs(x);
    case Op::kFSign: return static_cast<int>(x > 0) - static_cast<int>(x < 0);
    case Op::kFAdd: return x + y;
    case Op::kFSub: return x - y;
    case Op::kFMul: return x * y;
    case Op::kFDiv: return x / y;
    case Op::kFRem: return x - step(y * std::trunc(step(x / y)));
    case Op::kFMod: return x - step(y * std::floor(step(x / y)));
    case Op::kFma: return std::fma(x, y, z);
    case Op::kFMin:
    case Op::kNMin: return std::fmin(x, y);
    case Op::kFMax:
    case Op::kNMax: return std::fmax(x, y);
    case Op::kFClamp:
    case Op::kNClamp: return limited(x, y, z);
    case Op::kMix: return step(x * step(1 - z)) + step(y * z);
    case Op::kStep: return y < x ? 0 : 1;
    case Op::kSmoothStep: {
      const double t = limited((z - x) / (y - x), 0, 1);
      return t * t * (3 - 2 * t);
    }
    case Op::kFloor: return std::floor(x);
    case Op::kCeil: return std::ceil(x);
    case Op::kTrunc: return std::trunc(x);
    case Op::kRound:
    case Op::kRoundEven: return std::nearbyint(x);
    case Op::kFract: return x - std::floor(x);
    case Op::kSqrt: return std::sqrt(x);
    case Op::kInverseSqrt: return 1 / std::sqrt(x);
    case Op::kLdexp: return flushed(std::ldexp(x, static_cast<int>(limited(y, -3000, 3000))));
    case Op::kFrexpSignificand: return std::frexp(x, &exponent);
    case Op::kQuantizeToF16: return std::abs(x) < kHalf.least_normal() ? std::copysign(0, x) : nearest(x, 16);
    case Op::kExp: return flushed(std::exp(x));
    case Op::kExp2: return flushed(std::exp2(x));
    case Op::kLog: return std::log(x);
    case Op::kLog2: return std::log2(x);
    case Op::kPow: return flushed(std::pow(x, y));
    case Op::kRadians: return x * (std::numbers::pi / 180);
    case Op::kDegrees: return x * (180 / std::numbers::pi);
    case Op::kSin: return std::sin(x);
    case Op::kCos: return std::cos(x);
    case Op::kTan: return std::tan(x);
    case Op::kAsin: return std::asin(x);
    case Op::kAcos: return std::acos(x);
    case Op::kAtan: return std::atan(x);
    case Op::kAtan2: return std::atan2(x, y);
    case Op::kSinh: return std::sinh(x);
    case Op::kCosh: return std::cosh(x);
    case Op::kTanh: return std::tanh(x);
    case Op::kAsinh: return std::asinh(x);
    case Op::kAcosh: return std::acosh(x);
    case Op::kAtanh: return std::atanh(x);
    default: fail("not an operation that gives a float");
  }
}

double number_in(const Vector& vector, unsigned component) {
  const uint64_t bits = vector.components[vector.type.is_scalar() ? 0 : component].bits;
  if (vector.type.is_float()) return float_format(vector.type.bits).decode(bits);
  return static_cast<double>(as_signed(bits, vector.type.bits));
}

Scalar nominal_lane(const Lane& lane) {
  std::array<double, 3> numbers{};
  for (unsigned index = 0; index < lane.operands.size(); ++index) {
    numbers[index] = number_in(lane.operands[index], lane.component);
  }
  const auto [x, y, z] = numbers;
  if (const auto truth = nominal_truth(lane.op, x, y)) return Scalar::exact(*truth ? 1 : 0);
  if (lane.op == Op::kFToS || lane.op == Op::kFToU) return truncated(x, lane.op == Op::kFToS, lane.result_size);
  if (lane.op == Op::kFrexpExponent) {
    const bool has_exponent = std::isfinite(x) && x != 0;
    return Scalar::exact(has_exponent ? wrapped(std::ilogb(x) + 1, lane.result_size) : 0);
  }
  return Scalar::exact(nearest_bits(nominal_value(lane.op, lane.size(), x, y, z), lane.result_size));
}

Scalar nominal_dot(const Vector& left, const Vector& right) {
  const unsigned size = left.type.bits;
  double sum = 0;
  for (unsigned component = 0; component < left.type.components; ++component) {
    sum = nearest(sum + nearest(number_in(left, component) * number_in(right, component), size), size);
  }
  return Scalar::exact(nearest_bits(sum, size));
}

// Only the low bits of the count are wired up.
Scalar nominal_shift(const Lane& lane) {
  const unsigned size = lane.size();
  const uint64_t count = lane[1].bits % size;
  const uint64_t bits = lane[0].bits;
  if (lane.op == Op::kSShr) return Scalar::exact((sign_extend(bits, size) >> count) & bit_mask(size));
  return Scalar::exact((lane.op == Op::kShl ? bits << count : bits >> count) & bit_mask(size));
}

// What one field of a packed word stands for.
enum class Field : uint8_t { kUnorm, kSnorm, kHalfFloat };

double scale_of(Field kind, unsigned size) {
  return static_cast<double>(bit_mask(kind == Field::kSnorm ? size - 1 : size));
}

Scalar nominal_pack(Field kind, const Vector& vector) {
  const unsigned size = 32 / vector.type.components;
  uint64_t word = 0;
  for (unsigned component = 0; component < vector.type.components; ++component) {
    const double value = number_in(vector, component);
    const double scaled = nearest(limited(value, kind == Field::kSnorm ? -1 : 0, 1) * scale_of(kind, size), 32);
    word |= (kind == Field::kHalfFloat ? nearest_bits(value, 16) : wrapped(std::lrint(scaled), size))
            << component * size;
  }
  return Scalar::exact(word);
}

Scalar nominal_unpack(Field kind, unsigned size, const Lane& lane) {
  const uint64_t field = lane[0].bits >> lane.component * size & bit_mask(size);
  if (kind == Field::kHalfFloat) return Scalar::exact(nearest_bits(kHalf.decode(field), 32));
  const auto number = static_cast<double>(kind == Field::kSnorm ? as_signed(field, size) : field);
  return Scalar::exact(nearest_bits(std::max(number / scale_of(kind, size), -1.0), 32));
}

bool has_exact_operands(const Lane& lane) {
  const bool reads_all = !ssa::info(lane.op).is_componentwise();
  for (unsigned index = 0; index < lane.operands.size(); ++index) {
    const Vector& operand = lane.operands[index];
    const auto read = reads_all ? operand.scalars() : std::span<const Scalar>(&lane[index], 1);
    if (!std::ranges::all_of(read, &Scalar::is_exact)) return false;
  }
  return true;
}

}  // namespace

std::optional<Scalar> nominal_result(const Lane& lane) {
  if (!has_exact_operands(lane)) return std::nullopt;
  const Vector& first = lane.operands[0];
  switch (lane.op) {
    case Op::kSToF: return Scalar::exact(nearest_to_integer(as_signed(lane[0].bits, lane.size()), lane.result_size));
    case Op::kUToF: return Scalar::exact(nearest_to_integer(lane[0].bits, lane.result_size));
    case Op::kShl:
    case Op::kUShr:
    case Op::kSShr: return nominal_shift(lane);
    case Op::kDot: return nominal_dot(first, lane.operands[1]);
    case Op::kPackUnorm4x8:
    case Op::kPackUnorm2x16: return nominal_pack(Field::kUnorm, first);
    case Op::kPackSnorm4x8:
    case Op::kPackSnorm2x16: return nominal_pack(Field::kSnorm, first);
    case Op::kPackHalf2x16: return nominal_pack(Field::kHalfFloat, first);
    case Op::kUnpackUnorm4x8: return nominal_unpack(Field::kUnorm, 8, lane);
    case Op::kUnpackSnorm4x8: return nominal_unpack(Field::kSnorm, 8, lane);
    case Op::kUnpackUnorm2x16: return nominal_unpack(Field::kUnorm, 16, lane);
    case Op::kUnpackSnorm2x16: return nominal_unpack(Field::kSnorm, 16, lane);
    case Op::kUnpackHalf2x16: return nominal_unpack(Field::kHalfFloat, 16, lane);
    case Op::kFloatToBits: return std::nullopt;
    default: break;
  }
  // The rows that move a value of any type name no base type.
  if (ssa::info(lane.op).operands[0].base != BaseType::kFloat) return std::nullopt;
  return nominal_lane(lane);
}

}  // namespace shakedown::interpreter::arithmetic
