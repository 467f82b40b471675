// Holds each float operation's interval to the reference: every legal result is inside it, and it is no wider than a
// stated factor of what is legal.

#include <gtest/gtest.h>

#include <array>
#include <numbers>

#include "core/support/hash.h"
#include "oracles/edge_values.h"
#include "tests/oracles/arithmetic/reference.h"
#include "tests/oracles/arithmetic/values.h"

namespace shakedown::reference {
namespace {

using interpreter::Ends;
using interpreter::integer;
using interpreter::real;
using interpreter::run;
using interpreter::Scalar;
using interpreter::Vector;
using interpreter::vector_of;
using ssa::Op;
using Operands = std::vector<Legal>;

Legal constant(const Legal& like, double value) { return Legal::exactly(*like.format, value); }
double by_size(const Legal& like, double half, double single) { return like.format->size == 16 ? half : single; }
bool is_zero(const Legal& x) { return x.low == 0 && x.high == 0; }

Legal exponential(Real::Unary function, const Legal& x) {
  return step(function, x, [&](double operand, const Real& truth) {
    return (by_size(x, 1, 3) + Real(2) * std::abs(operand)) * x.format->ulp(truth);
  });
}

Legal logarithm(Real::Unary function, const Legal& x) {
  return step(function, x, [&](double operand, const Real& truth) {
    return operand >= 0.5 && operand <= 2 ? by_size(x, 0x1p-7, 0x1p-21) : 3 * x.format->ulp(truth);
  });
}

Legal wave(Real::Unary function, const Legal& x) {
  if (std::abs(x.low) > std::numbers::pi) return x.unbounded();
  return step(function, x, [&](double, const Real&) { return by_size(x, 0x1p-7, 0x1p-11); });
}

Legal exp(const Legal& x) { return exponential(mpfr_exp, x); }
Legal log(const Legal& x) { return logarithm(mpfr_log, x); }
Legal sinh(const Legal& x) { return (exp(x) - exp(-x)) * constant(x, 0.5); }
Legal cosh(const Legal& x) { return (exp(x) + exp(-x)) * constant(x, 0.5); }
Legal inverse_sqrt(const Legal& x) { return step(mpfr_rec_sqrt, x, ulps(x, 2)); }
Legal atan2(const Legal& y, const Legal& x) { return step(mpfr_atan2, y, x, ulps(x, by_size(x, 5, 4096))); }

// The reciprocal of an infinity is zero, and any divisor will do for a double.
Legal sqrt(const Legal& x) {
  if (is_zero(x)) return x;
  Legal positive = x;
  if (x.low == 0) positive.low = x.format->ulp(0);
  Legal root = step(mpfr_div, constant(x, 1), inverse_sqrt(positive), ulps(x, 2.5));
  if (x.low == 0) root.allow(0, 0);
  return root;
}

Legal pow(const Legal& x, const Legal& y) {
  return is_zero(x) && y.low > 0 ? x : exponential(mpfr_exp2, y * logarithm(mpfr_log2, x));
}

Legal clamp(const Legal& x, const Legal& low, const Legal& high) {
  return low.high > high.low ? x.unbounded() : step(mpfr_min, step(mpfr_max, x, low), high);
}

Legal round(const Legal& x) {
  const auto nearest = [&](Real::Unary direction, double nudge) {
    return step(*x.format, [&](const Real& a, const Real&) { return (a + nudge).apply(direction); }, x, x);
  };
  return either(nearest(mpfr_rint_floor, 0.5), nearest(mpfr_rint_ceil, -0.5));
}

Legal fract(const Legal& x) {
  if (x.low < 0 && x.high == 0) return {x.format, x.truth + 1, 0, 1};
  return step(*x.format, [](const Real& a, const Real&) { return a - a.apply(mpfr_rint_floor); }, x, x);
}

Legal sign(const Legal& x) {
  return step(*x.format, [](const Real& a, const Real&) { return Real(int{0 < a} - int{a < 0}); }, x, x);
}

Legal edge_step(const Legal& edge, const Legal& x) {
  return step(*x.format, [](const Real& a, const Real& b) { return Real(b < a ? 0 : 1); }, edge, x);
}

Legal times(const Legal& x, const Real& factor) {
  return x * Legal{x.format, factor, x.format->down(factor), x.format->up(factor)};
}

Real pi() { return Real(-1).apply(mpfr_acos); }

Legal mix(const Legal& x, const Legal& y, const Legal& a) {
  const Legal expanded = either(either(x - x * a + y * a, x + y * a - x * a), y * a - x * a + x);
  return either(either(x * (constant(x, 1) - a) + y * a, x + (y - x) * a), expanded);
}

Legal smoothstep(const Legal& edge0, const Legal& edge1, const Legal& x) {
  if (edge0.high >= edge1.low) return x.unbounded();
  const Legal width = edge1 - edge0;
  const Legal t = clamp(either((x - edge0) / width, x / width - edge0 / width), constant(x, 0), constant(x, 1));
  const Legal rest = constant(x, 3) - constant(x, 2) * t;
  return either(t * t * rest, t * (t * rest));
}

Legal dot3(const Operands& x) {
  const Legal a = x[0] * x[3];
  const Legal b = x[1] * x[4];
  const Legal c = x[2] * x[5];
  return either(either(a + b + c, a + c + b), b + c + a);
}

struct Row {
  Op op;
  Legal (*legal)(const Operands&);
  // How many times the greatest legal error, plus one ULP, the interval may reach from the truth on everyday numbers.
  // Without one, the interval is the legal range and no more.
  double factor = 0;
};

#define LEGAL(...) [](const Operands& x) { return __VA_ARGS__; }
#define ONE constant(x[0], 1)

constexpr auto kRows = std::to_array<Row>({
    {Op::kFNeg, LEGAL(-x[0])},
    {Op::kFAbs, LEGAL(step(mpfr_abs, x[0]))},
    {Op::kFSign, LEGAL(sign(x[0]))},
    {Op::kFAdd, LEGAL(x[0] + x[1])},
    {Op::kFSub, LEGAL(x[0] - x[1])},
    {Op::kFMul, LEGAL(x[0] * x[1])},
    {Op::kFMin, LEGAL(step(mpfr_min, x[0], x[1]))},
    {Op::kNMin, LEGAL(step(mpfr_min, x[0], x[1]))},
    {Op::kFMax, LEGAL(step(mpfr_max, x[0], x[1]))},
    {Op::kNMax, LEGAL(step(mpfr_max, x[0], x[1]))},
    {Op::kFClamp, LEGAL(clamp(x[0], x[1], x[2]))},
    {Op::kNClamp, LEGAL(clamp(x[0], x[1], x[2]))},
    {Op::kStep, LEGAL(edge_step(x[0], x[1]))},
    {Op::kFloor, LEGAL(step(mpfr_rint_floor, x[0]))},
    {Op::kCeil, LEGAL(step(mpfr_rint_ceil, x[0]))},
    {Op::kTrunc, LEGAL(step(mpfr_rint_trunc, x[0]))},
    {Op::kRoundEven, LEGAL(step(mpfr_rint_roundeven, x[0]))},
    {Op::kRound, LEGAL(round(x[0]))},
    {Op::kFract, LEGAL(fract(x[0]))},

    {Op::kFDiv, LEGAL(x[0] / x[1]), 1.01},
    {Op::kInverseSqrt, LEGAL(inverse_sqrt(x[0])), 1.01},
    {Op::kExp, LEGAL(exp(x[0])), 1.01},
    {Op::kExp2, LEGAL(exponential(mpfr_exp2, x[0])), 1.01},
    {Op::kLog, LEGAL(log(x[0])), 1.01},
    {Op::kLog2, LEGAL(logarithm(mpfr_log2, x[0])), 1.01},
    {Op::kSin, LEGAL(wave(mpfr_sin, x[0])), 1.01},
    {Op::kCos, LEGAL(wave(mpfr_cos, x[0])), 1.01},
    {Op::kAtan, LEGAL(step(mpfr_atan, x[0], ulps(x[0], by_size(x[0], 5, 4096)))), 1.01},
    {Op::kAtan2, LEGAL(atan2(x[0], x[1])), 1.01},

    {Op::kFma, LEGAL(x[0] * x[1] + x[2]), 4},
    {Op::kDot, dot3, 8},
    {Op::kFRem, LEGAL(x[0] - x[1] * step(mpfr_rint_trunc, x[0] / x[1])), 8},
    {Op::kFMod, LEGAL(x[0] - x[1] * step(mpfr_rint_floor, x[0] / x[1])), 8},
    {Op::kMix, LEGAL(mix(x[0], x[1], x[2])), 16},
    {Op::kSmoothStep, LEGAL(smoothstep(x[0], x[1], x[2])), 8},
    {Op::kSqrt, LEGAL(sqrt(x[0])), 2},
    {Op::kPow, LEGAL(pow(x[0], x[1])), 2},
    {Op::kRadians, LEGAL(times(x[0], pi() / 180)), 2},
    {Op::kDegrees, LEGAL(times(x[0], 180 / pi())), 2},
    {Op::kTan, LEGAL(wave(mpfr_sin, x[0]) / wave(mpfr_cos, x[0])), 2},
    {Op::kAsin, LEGAL(atan2(x[0], sqrt(ONE - x[0] * x[0]))), 2},
    {Op::kAcos, LEGAL(atan2(sqrt(ONE - x[0] * x[0]), x[0])), 4},
    {Op::kSinh, LEGAL(sinh(x[0])), 4},
    {Op::kCosh, LEGAL(cosh(x[0])), 2},
    {Op::kTanh, LEGAL(sinh(x[0]) / cosh(x[0])), 4},
    {Op::kAsinh, LEGAL(log(x[0] + sqrt(x[0] * x[0] + ONE))), 8},
    {Op::kAcosh, LEGAL(log(x[0] + sqrt(x[0] * x[0] - ONE))), 2},
    {Op::kAtanh, LEGAL(log((ONE + x[0]) / (ONE - x[0])) * constant(x[0], 0.5)), 4},
});

#undef ONE
#undef LEGAL

constexpr unsigned kTrials = 600;

// Of every four trials, one is on edge values, one on any bits, and two on numbers of an everyday size.
bool is_everyday(unsigned trial) { return trial % 4 >= 2; }

double draw(const Format& format, unsigned trial, unsigned operand) {
  const auto edges = edge_values(ValueType::floating(format.size));
  for (uint64_t word = hash_combine(trial, operand);; word = hash_combine(word, 0)) {
    uint64_t bits = trial % 4 == 0 ? edges[word % edges.size()] : word & bit_mask(format.size);
    if (is_everyday(trial)) {
      const double unit = static_cast<double>(static_cast<int64_t>(word)) * 0x1p-63;
      bits = float_to_bits(std::ldexp(unit, static_cast<int>(word % 5) - 1), format.size);
    }
    if (std::isfinite(float_from_bits(bits, format.size))) return float_from_bits(bits, format.size);
  }
}

// Enough that a sum of any two floats is exact.
void set_precision(const Format& format) { mpfr_set_default_prec(format.size == 64 ? 2200 : 320); }

struct Trial {
  std::vector<Vector> operands;
  Legal legal;
  Vector result;

  std::string text(Op op) const { return text_of(op, operands) + "  gives " + text_of(result); }
};

Trial make_trial(const Row& row, const Format& format, unsigned number) {
  std::vector<Vector> operands;
  Operands legal_operands;
  for (unsigned index = 0; index < (row.op == Op::kDot ? 6 : ssa::info(row.op).operand_count); ++index) {
    const double value = draw(format, number, index);
    operands.push_back(real(value, format.size));
    legal_operands.push_back(Legal::exactly(format, value));
  }
  if (row.op == Op::kDot) {
    operands = {vector_of({operands.begin(), operands.begin() + 3}), vector_of({operands.begin() + 3, operands.end()})};
  }
  return {operands, row.legal(legal_operands), run(row.op, operands).value};
}

void expect_just(const Legal& legal, const Vector& result) {
  const Scalar& value = result.components[0];
  ASSERT_EQ(has_ends(value), legal.is_bounded()) << text_of(result);
  if (!legal.is_bounded()) return;
  const Ends ends = ends_of(value, result.type.bits);
  EXPECT_EQ(ends.low, legal.low);
  EXPECT_EQ(ends.high, legal.high);
  EXPECT_EQ(value.is_exact(), legal.low == legal.high && legal.low != 0);
}

void expect_within_factor(const Row& row, const Format& format) {
  unsigned bounded = 0;
  unsigned known = 0;
  double worst = 0;
  for (unsigned number = 0; number < kTrials; ++number) {
    const Trial trial = make_trial(row, format, number);
    const Legal& legal = trial.legal;
    bounded += legal.is_bounded() ? 1 : 0;
    if (!has_ends(trial.result.components[0])) continue;
    ++known;

    ASSERT_TRUE(legal.is_bounded()) << trial.text(row.op);
    const Ends ends = ends_of(trial.result.components[0], format.size);
    ASSERT_LE(ends.low, legal.low) << trial.text(row.op);
    ASSERT_GE(ends.high, legal.high) << trial.text(row.op);
    ASSERT_FALSE(legal.truth < ends.low || ends.high < legal.truth) << trial.text(row.op);
    if (!is_everyday(number)) continue;

    // The greatest error is allowed on both sides of the truth.
    ASSERT_LE(ends.low, format.up(legal.truth - legal.error())) << trial.text(row.op);
    ASSERT_GE(ends.high, format.down(legal.truth + legal.error())) << trial.text(row.op);
    const Real reach = std::max(legal.truth - ends.low, ends.high - legal.truth);
    worst = std::max(worst, (reach / (legal.error() + format.ulp(legal.truth))).to_double());
  }
  EXPECT_LE(worst, row.factor);
  EXPECT_GT(known, kTrials / 8);
  EXPECT_GE(known, bounded * 9 / 10) << "too many results are unknown";
}

class Precision : public testing::TestWithParam<Row> {};

TEST_P(Precision, HoldsEveryLegalResultAndLittleElse) {
  const Row& row = GetParam();
  for (const Format* format : {&kHalf, &kSingle, &kDouble}) {
    if (format->size == 64 && ssa::info(row.op).has(ssa::OpInfo::kNo64Bits)) continue;
    SCOPED_TRACE(format->size);
    set_precision(*format);
    if (row.factor != 0) expect_within_factor(row, *format);
    for (unsigned number = 0; row.factor == 0 && number < kTrials; ++number) {
      const Trial trial = make_trial(row, *format, number);
      expect_just(trial.legal, trial.result);
      ASSERT_FALSE(HasFailure()) << trial.text(row.op);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Operations, Precision, testing::ValuesIn(kRows),
                         [](const auto& row) { return std::string(ssa::info(row.param.op).name); });

TEST(Conversions, BetweenFloatsGiveEitherNeighbour) {
  set_precision(kDouble);
  for (const Format* from : {&kHalf, &kSingle, &kDouble}) {
    for (const Format* to : {&kHalf, &kSingle, &kDouble}) {
      for (unsigned number = 0; from != to && number < kTrials; ++number) {
        const double value = draw(*from, number, 0);
        const Legal x = Legal::exactly(*from, value);
        expect_just(step(
                        *to, [](const Real& a, const Real&) { return a; }, x, x),
                    run(Op::kFToF, {real(value, from->size)}, to->size).value);
        ASSERT_FALSE(HasFailure()) << value << " to " << to->size;
      }
    }
  }
}

TEST(Conversions, FromIntegersGiveEitherNeighbour) {
  set_precision(kDouble);
  for (const Format* to : {&kHalf, &kSingle, &kDouble}) {
    for (const uint64_t bits : edge_values(ValueType::integer(64)).subspan(1)) {  // Zero has a rule of its own.
      const Real as_unsigned = Real(static_cast<uint32_t>(bits >> 32)) * 0x1p32 + static_cast<uint32_t>(bits);
      for (const Op op : {Op::kUToF, Op::kSToF}) {
        const Real truth = op == Op::kSToF && (bits >> 63) != 0 ? as_unsigned - 0x1p64 : as_unsigned;
        expect_just({to, truth, to->down(truth), to->up(truth)},
                    run(op, {integer(static_cast<int64_t>(bits), 64)}, to->size).value);
        ASSERT_FALSE(HasFailure()) << bits << " to " << to->size;
      }
    }
  }
}

TEST(Conversions, LdexpGivesEitherNeighbourOrZeroForALowExponent) {
  set_precision(kDouble);
  for (const Format* format : {&kHalf, &kSingle, &kDouble}) {
    const int least = std::ilogb(format->least_normal);
    for (unsigned number = 0; number < kTrials; ++number) {
      const double value = draw(*format, number, 0);
      const int exponent = 2 - least - static_cast<int>(hash_combine(number, 1) % (-3 * least));
      const Real factor = Real(exponent).apply(mpfr_exp2);
      const Legal x = Legal::exactly(*format, value);
      Legal legal = step(*format, [&](const Real& a, const Real&) { return a * factor; }, x, x);
      if (exponent < least) legal.allow(0, 0);
      expect_just(legal, run(Op::kLdexp, {real(value, format->size), integer(exponent)}).value);
      ASSERT_FALSE(HasFailure()) << value << " by " << exponent;
    }
  }
}

TEST(Conversions, UnpackingANormalisedFieldHasTheErrorOfADivision) {
  set_precision(kSingle);
  const auto number = [](double value) { return Legal::exactly(kSingle, value); };
  const auto first = [](Op op, int field) { return run(op, {integer(field)}).value; };
  for (int field = -128; field < 128; ++field) {
    expect_just(number(field + 128) / number(255), first(Op::kUnpackUnorm4x8, field + 128));
    expect_just(number(field * 255 + 32768) / number(65535), first(Op::kUnpackUnorm2x16, field * 255 + 32768));
    expect_just(clamp(number(field) / number(127), number(-1), number(1)), first(Op::kUnpackSnorm4x8, field));
    expect_just(clamp(number(field * 256) / number(32767), number(-1), number(1)),
                first(Op::kUnpackSnorm2x16, field * 256));
    ASSERT_FALSE(HasFailure()) << field;
  }
}

}  // namespace
}  // namespace shakedown::reference
