// Worked examples of each rule: exact results, poison, undefined behaviour, moves, and the second look.

#include <gtest/gtest.h>

#include <limits>

#include "tests/oracles/arithmetic/values.h"

namespace shakedown::interpreter {
namespace {

using enum ssa::Op;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kDenormal = 0x1p-130;
constexpr ValueType kI32 = ValueType::integer(32);
constexpr ValueType kF32 = ValueType::floating(32);

Vector unknown(ValueType type) { return scalar(type, Scalar::unknown()); }
Vector poison(ValueType type) { return scalar(type, Scalar::undefined()); }
Vector true_or_false() { return run(kFLt, {between(0, 2), real(1)}).value; }

struct Example {
  ssa::Op op;
  std::vector<Vector> operands;
  std::string expected;
  unsigned result_size = 32;
};

std::string is(const Vector& value) { return text_of(value); }

void expect_all(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    const Evaluated result = run(example.op, example.operands, example.result_size);
    std::string got = text_of(result.value);
    if (result.outcome == Outcome::kUndefinedBehaviour) got = "undefined behaviour";
    if (result.outcome == Outcome::kUndecided) got = "undecided";
    EXPECT_EQ(got, example.expected) << text_of(example.op, example.operands);
  }
}

TEST(Integers, AreExactAtEverySize) {
  for (const unsigned size : {8, 16, 32, 64}) {
    const auto n = [size](int64_t value) { return integer(value, size); };
    const Vector least = n(std::numeric_limits<int64_t>::min() >> (64 - size));
    const Vector greatest = n(std::numeric_limits<int64_t>::max() >> (64 - size));
    expect_all({
        {kIAdd, {greatest, n(1)}, is(least)},
        {kIMul, {n(-1), n(-1)}, is(n(1))},
        {kINeg, {least}, is(least)},
        {kIAbs, {n(-5)}, is(n(5))},
        {kISign, {n(-5)}, is(n(-1))},
        {kUDiv, {n(-1), n(2)}, is(greatest)},
        {kSDiv, {n(-7), n(2)}, is(n(-3))},
        {kSRem, {n(-7), n(3)}, is(n(-1))},
        {kSMod, {n(-7), n(3)}, is(n(2))},
        {kSMod, {n(7), n(-3)}, is(n(-2))},
        {kSShr, {n(-7), integer(1, 8)}, is(n(-4))},
        {kUShr, {n(-1), integer(1, 64)}, is(greatest)},
        {kShl, {n(-1), n(size - 1)}, is(least)},
        {kUAddCarry, {n(-1), n(1)}, is(n(1))},
        {kUSubBorrow, {n(1), n(2)}, is(n(1))},
        {kUMulHigh, {n(-1), n(-1)}, is(n(-2))},
        {kSMulHigh, {least, n(2)}, is(n(-1))},
        {kBitReverse, {n(1)}, is(least)},
        {kBitCount, {n(-2)}, is(integer(size - 1))},
        {kBitfieldInsert, {n(0x71), n(-6), n(1), n(3)}, is(n(0x75))},
        {kBitfieldInsert, {n(9), n(1), n(size), n(0)}, is(n(9))},
        {kSBitfieldExtract, {n(0x28), n(3), n(3)}, is(n(-3))},
        {kUBitfieldExtract, {n(-1), n(0), n(size)}, is(n(-1))},
        {kULt, {n(1), n(-1)}, "true"},
        {kSLt, {n(1), n(-1)}, "false"},
    });
  }
  expect_all({
      {kFindLsb, {integer(0)}, is(integer(-1))},
      {kUFindMsb, {integer(1)}, is(integer(0))},
      {kSFindMsb, {integer(-1)}, is(integer(-1))},
      {kSFindMsb, {integer(-5)}, is(integer(2))},
      {kSToS, {integer(-2, 8)}, is(integer(-2))},
      {kUToU, {integer(-2, 8)}, is(integer(254))},
      {kPack, {vector_of({integer(-2, 16), integer(3, 16)})}, is(integer(0x0003fffe))},
      {kUnpack, {integer(0x0201, 16)}, "1 (0x01); 2 (0x02)", 8},
  });
}

TEST(Floats, StayExactWhereEveryImplementationAgrees) {
  const Vector vector = vector_of({real(1), real(2), real(3)});
  expect_all({
      {kFMul, {real(1.5), real(2)}, is(real(3))},
      {kFAdd, {real(1, 64), real(0x1p-52, 64)}, is(real(1 + 0x1p-52, 64))},
      {kFloor, {between(2.25, 2.5)}, is(real(2))},
      {kFMin, {real(0.1), between(1, 2)}, is(real(0.1))},
      {kFma, {real(2), real(3), real(0.5)}, is(real(6.5))},
      {kDot, {vector, vector}, is(real(14))},
      {kMix, {real(2), real(4), real(0.25)}, is(real(2.5))},
      {kFMod, {real(7), real(2)}, is(real(1))},
      {kSmoothStep, {real(0), real(1), real(2)}, is(real(1))},
      {kSToF, {integer(0)}, "0 (0x00000000)"},
      {kFToS, {between(-2.75, -2.5)}, is(integer(-2))},
      {kFToU, {real(-0.5)}, is(integer(0))},
      {kFLt, {between(1, 2), between(3, 4)}, "true"},
      {kFLe, {between(1, 2), between(2, 4)}, "true"},
      {kFEq, {real(0.0), real(-0.0)}, "true"},
      {kFNeUnordered, {between(1, 2), real(3)}, "true"},
      {kIsNan, {between(1, 2)}, "false"},
      {kFrexpSignificand, {real(-12)}, is(real(-0.75))},
      {kFrexpExponent, {between(8, 15)}, is(integer(4))},
      {kPackHalf2x16, {vector_of({real(1), real(-2)})}, is(integer(0xc0003c00))},
      {kUnpackHalf2x16, {integer(0xc0003c00)}, is(vector_of({real(1), real(-2)}))},
      {kPackUnorm4x8, {vector_of({real(-1), real(0.25), real(1), real(9)})}, is(integer(0xffff4000))},
      {kPackSnorm2x16, {vector_of({real(-2), real(0.25)})}, is(integer(0x20008001))},
  });
}

TEST(Floats, AllowEveryChoiceThatVulkanLeavesOpen) {
  expect_all({
      {kFAdd, {real(1), real(0x1p-30)}, "[1, 1.0000001]"},
      {kFSub, {real(1), real(1)}, "either zero"},
      {kFMul, {real(0x1p-126), real(0.25)}, "[0, 2.938736e-39]"},
      {kFEq, {real(kDenormal), real(0)}, "unknown"},
      {kRound, {real(2.5)}, "[2, 3]"},
      {kFloor, {between(1.5, 2.5)}, "[1, 2]"},
      {kFract, {between(0.75, 1.25)}, "[0, 1]"},
      {kFToS, {between(1.5, 2.5)}, "unknown"},
      {kFrexpExponent, {between(7, 8)}, "unknown"},
      {kPackUnorm2x16, {vector_of({real(0.5), real(0)})}, "unknown"},
      {kPackHalf2x16, {vector_of({real(0.1), real(1)})}, "unknown"},
      {kQuantizeToF16, {real(1 + 0x1p-12)}, "[1, 1.0009766]"},
      {kQuantizeToF16, {real(0x1p-15)}, "either zero"},
      {kSqrt, {real(0)}, "either zero"},
      {kPow, {real(0), real(2)}, "either zero"},
  });
}

TEST(Floats, AreUnknownWhereThereIsNoBound) {
  expect_all({
      {kFAdd, {real(kInf), real(1)}, "unknown"},
      {kIsNan, {real(kNan)}, "unknown"},
      {kFLt, {real(1), real(kInf)}, "unknown"},
      {kFMul, {real(1e30), real(1e30)}, "unknown"},
      {kFDiv, {real(1), real(0)}, "unknown"},
      {kFDiv, {real(1), real(0x1p127)}, "unknown"},
      {kSin, {real(4)}, "unknown"},
      {kSqrt, {real(-1)}, "unknown"},
      {kLog, {real(0)}, "unknown"},
      {kAsin, {real(2)}, "unknown"},
      {kAtan2, {real(0), real(-1)}, "unknown"},
      {kQuantizeToF16, {real(1e6)}, "unknown"},
  });
}

TEST(Poison, ComesOnlyWhenEveryValueOfTheOperandsMakesIt) {
  expect_all({
      {kShl, {integer(1), integer(32)}, "undefined"},
      {kUShr, {integer(1, 8), integer(8)}, "undefined"},
      {kSShr, {integer(1), integer(-1, 8)}, "undefined"},
      {kShl, {integer(1), unknown(kI32)}, "unknown"},
      {kBitfieldInsert, {integer(0), integer(1), integer(30), integer(3)}, "undefined"},
      {kUBitfieldExtract, {integer(0), integer(33), integer(0)}, "undefined"},
      {kSBitfieldExtract, {integer(0), integer(-1, 64), integer(1, 64)}, "undefined"},
      {kUClamp, {integer(0), integer(-1), integer(1)}, "undefined"},
      {kSClamp, {integer(0), integer(1), integer(-1)}, "undefined"},
      {kFClamp, {real(0), real(2), real(1)}, "undefined"},
      {kNClamp, {real(0), between(2, 3), real(1)}, "undefined"},
      {kFClamp, {real(0), between(0, 2), real(1)}, "unknown"},
      {kSmoothStep, {real(1), real(1), real(0)}, "undefined"},
      {kSmoothStep, {between(0, 1), real(1), real(0)}, "unknown"},
      {kFMod, {real(1), real(0)}, "undefined"},
      {kFRem, {real(1), real(-0.0)}, "undefined"},
      {kFMod, {real(1), real(kDenormal)}, "unknown"},
      {kPow, {real(-1), real(2)}, "undefined"},
      {kPow, {real(0), real(0)}, "undefined"},
      {kPow, {between(-1, 1), real(2)}, "unknown"},
      {kAtan2, {real(0), real(0)}, "undefined"},
      {kAtan2, {real(0), between(0, 1)}, "unknown"},
      {kFrexpSignificand, {real(kInf)}, "undefined"},
      {kFrexpExponent, {real(kNan)}, "undefined"},
      {kLdexp, {real(0), integer(129)}, "undefined"},
      {kLdexp, {real(0, 16), integer(17)}, "undefined"},
      {kLdexp, {real(2), integer(127)}, "undefined"},
      {kLdexp, {between(1, 2), integer(127)}, "unknown"},
  });
}

TEST(Poison, SpreadsByComponentThroughAllButTheUnchosenSideOfASelect) {
  const Vector half_poison = vector_of({integer(1), poison(kI32)});
  const Vector ones = vector_of({real(1), real(1)});
  expect_all({
      {kIAdd, {half_poison, half_poison}, "2 (0x00000002); undefined"},
      {kIAnd, {poison(kI32), integer(0)}, "undefined"},
      {kIAnd, {unknown(kI32), integer(0)}, "unknown"},
      {kFMul, {poison(kF32), real(0)}, "undefined"},
      {kBAnd, {poison(ValueType::boolean()), boolean(false)}, "undefined"},
      {kAny, {vector_of({boolean(true), poison(ValueType::boolean())})}, "undefined"},
      {kDot, {vector_of({unknown(kF32), poison(kF32)}), ones}, "undefined"},
      {kPack, {half_poison}, "undefined"},
      {kUnpack, {poison(kI32)}, "undefined; undefined", 16},
      {kUDiv, {poison(kI32), integer(2)}, "undefined"},
      {kVectorExtract, {half_poison, integer(0)}, is(integer(1))},
      {kSelect, {boolean(true), integer(1), poison(kI32)}, is(integer(1))},
      {kSelect, {poison(ValueType::boolean()), integer(1), integer(1)}, "undefined"},
  });
}

TEST(UndefinedBehaviour, IsCertainOrUndecided) {
  const Vector least = integer(-128, 8);
  const Vector pair = vector_of({integer(1), integer(2)});
  for (const ssa::Op op : {kUDiv, kSDiv, kUMod, kSRem, kSMod}) {
    const bool is_signed = op != kUDiv && op != kUMod;
    expect_all({
        {op, {integer(1), integer(0)}, "undefined behaviour"},
        {op, {integer(1), poison(kI32)}, "undefined behaviour"},
        {op, {integer(1), unknown(kI32)}, "undecided"},
        {op, {pair, vector_of({integer(0), unknown(kI32)})}, "undefined behaviour"},
        {op, {unknown(kI32), integer(-1)}, is_signed ? "undecided" : "unknown"},
        {op, {poison(kI32), integer(-1)}, is_signed ? "undefined behaviour" : "undefined"},
    });
    EXPECT_EQ(run(op, {least, integer(-1, 8)}).outcome == Outcome::kUndefinedBehaviour, is_signed);
  }
  expect_all({
      {kFToS, {real(0x1p31)}, "undefined behaviour"},
      {kFToS, {real(-128.5)}, is(least), 8},
      {kFToS, {real(-129)}, "undefined behaviour", 8},
      {kFToU, {real(-1)}, "undefined behaviour"},
      {kFToU, {real(0x1p64)}, "undefined behaviour", 64},
      {kFToU, {real(kNan)}, "undefined behaviour"},
      {kFToU, {poison(kF32)}, "undefined behaviour"},
      {kFToU, {between(255, 256)}, "undecided", 8},
      {kFToS, {unknown(kF32)}, "undecided"},
      {kVectorExtract, {pair, integer(2)}, "undefined behaviour"},
      {kVectorExtract, {pair, poison(kI32)}, "undefined behaviour"},
      {kVectorInsert, {pair, integer(0), integer(-1, 8)}, "undefined behaviour"},
      {kVectorInsert, {pair, integer(0), unknown(kI32)}, "undecided"},
  });
}

TEST(Moves, KeepEverything) {
  const Vector bits = run(kFloatToBits, {between(1, 2)}).value;
  expect_all({
      {kMov, {real(kDenormal)}, is(real(kDenormal))},
      {kVec3, {real(-0.0), between(1, 2), real(kInf)}, "-0 (0x80000000); [1, 2]; inf (0x7f800000)"},
      {kVectorInsert, {vector_of({real(kNan), real(1)}), between(1, 2), integer(1)}, "nan (0x7fc00000); [1, 2]"},
      {kFloatToBits, {between(1, 2)}, "the bits of [1, 2]"},
      {kBitsToFloat, {bits}, "[1, 2]"},
      {kIAnd, {bits, integer(1)}, "unknown"},
      {kUnpack, {bits}, "unknown; unknown", 16},
      {kIEq, {run(kFloatToBits, {between(0, 0)}).value, integer(0)}, "unknown"},
  });
}

TEST(Decisions, OnOverlappingIntervalsGoBothWays) {
  const Vector perhaps_poison = unknown(ValueType::boolean());
  expect_all({
      {kSelect, {true_or_false(), real(1), between(3, 4)}, "[1, 4]"},
      {kSelect, {run(kBNot, {true_or_false()}).value, integer(5), integer(5)}, is(integer(5))},
      {kSelect, {true_or_false(), integer(5), integer(6)}, "unknown"},
      {kSelect, {true_or_false(), real(1), poison(kF32)}, "unknown"},
      {kSelect, {perhaps_poison, real(1), real(1)}, "unknown"},
      {kBAnd, {true_or_false(), boolean(false)}, "false"},
      {kBAnd, {true_or_false(), boolean(true)}, "unknown"},
      {kBAnd, {perhaps_poison, boolean(false)}, "unknown"},
      {kAny, {vector_of({true_or_false(), boolean(true)})}, "true"},
  });
}

Agreement agreement(const Vector& before, const Vector& after) {
  return compare(before.type, before.components[0], after.components[0]);
}

TEST(Compare, TakesFloatsAsNumbersAndIntegersAsBits) {
  const auto bits = [](const Vector& value) { return run(kFloatToBits, {value}).value; };
  EXPECT_EQ(agreement(real(0.0), real(-0.0)), Agreement::kExact);
  EXPECT_EQ(agreement(real(kNan), real(-kNan)), Agreement::kExact);
  EXPECT_EQ(agreement(between(0, 0), real(-0.0)), Agreement::kExact);
  EXPECT_EQ(agreement(between(1, 2), between(2, 3)), Agreement::kOverlap);
  EXPECT_EQ(agreement(between(1, 2), real(2.5)), Agreement::kDiffers);
  EXPECT_EQ(agreement(between(1, 2), real(kNan)), Agreement::kDiffers);
  EXPECT_EQ(agreement(bits(real(0.0)), bits(real(-0.0))), Agreement::kDiffers);
  EXPECT_EQ(agreement(bits(between(1, 2)), bits(real(1.5))), Agreement::kOverlap);
  EXPECT_EQ(agreement(bits(between(1, 2)), integer(1)), Agreement::kDiffers);
}

TEST(Compare, LetsAValueBecomeMoreDefinedButNotLess) {
  EXPECT_EQ(agreement(poison(kI32), integer(1)), Agreement::kNotCompared);
  EXPECT_EQ(agreement(unknown(kI32), poison(kI32)), Agreement::kNotCompared);
  EXPECT_EQ(agreement(integer(1), unknown(kI32)), Agreement::kNotCompared);
  EXPECT_EQ(agreement(integer(1), poison(kI32)), Agreement::kLessDefined);
  EXPECT_EQ(agreement(between(1, 2), poison(kF32)), Agreement::kLessDefined);
}

Vector loosely(ssa::Op op, const Vector& a, const Vector& b) { return run(op, {a, b}, 32, Bounds::kRearranged).value; }
Vector strictly(ssa::Op op, const Vector& a, const Vector& b) { return run(op, {a, b}).value; }

TEST(SecondLook, ForgivesConstantsThatWereGatheredAndRounded) {
  // (x + 1e8) + 1  =>  x + 1e8
  const Vector x = real(-1e8);
  EXPECT_EQ(agreement(strictly(kFAdd, strictly(kFAdd, x, real(1e8)), real(1)), strictly(kFAdd, x, real(1e8 + 1))),
            Agreement::kDiffers);
  EXPECT_EQ(agreement(loosely(kFAdd, loosely(kFAdd, x, real(1e8)), real(1)), loosely(kFAdd, x, real(1e8 + 1))),
            Agreement::kOverlap);

  // (y + 0.3) * 7  =>  y * 7 + 2.1
  const Vector y = real(-0.3);
  EXPECT_EQ(agreement(loosely(kFMul, loosely(kFAdd, y, real(0.3)), real(7)), real(-0x1p-22)), Agreement::kOverlap);

  // z / 3  =>  z * 0.33333334
  EXPECT_EQ(agreement(loosely(kFDiv, real(1e9), real(3)), loosely(kFMul, real(1e9), real(1.0 / 3))),
            Agreement::kOverlap);
}

TEST(SecondLook, StillTellsASumFromADifference) {
  for (const double b : {1.0, 1e-2, 1e-5}) {
    EXPECT_EQ(agreement(loosely(kFAdd, real(1), real(b)), loosely(kFSub, real(1), real(b))), Agreement::kDiffers) << b;
  }
}

}  // namespace
}  // namespace shakedown::interpreter
