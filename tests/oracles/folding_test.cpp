#include "oracles/folding.h"

#include <gmock/gmock.h>

#include <limits>

#include "core/support/faults.h"
#include "core/types/float_bits.h"

namespace shakedown {
namespace {

using ssa::Op;
using testing::ElementsAre;
using testing::Field;
using Operands = std::vector<ConstantValue>;

constexpr ValueType kI32 = ValueType::integer(32);
constexpr ValueType kF32 = ValueType::floating(32);

ConstantValue integer(int64_t value) { return ConstantValue::splat(kI32, value); }
ConstantValue real(double value, unsigned size = 32) {
  return ConstantValue::splat(ValueType::floating(size), float_to_bits(value, size));
}

// What the oracle says of a folder that gave `result`.
bool is_reported(Op op, const Operands& operands, const ConstantValue& result) {
  FoldingOracle oracle;
  oracle.folded(op, operands, result);
  return oracle.take_finding().has_value();
}

class EveryOperation : public testing::TestWithParam<ssa::OpInfo> {};

TEST_P(EveryOperation, IsFoldedRightly) {
  const FolderTrial trial = try_folder(GetParam().op);
  for (const Finding& finding : trial.findings) ADD_FAILURE() << finding.detail;
  EXPECT_GT(trial.compared, trial.folds / 10);
}

INSTANTIATE_TEST_SUITE_P(Folding, EveryOperation, testing::ValuesIn(ssa::all_ops().begin(), ssa::all_ops().end()),
                         [](const auto& row) { return std::string(row.param.name); });

TEST(TryFolder, TakesEveryPairOfBytes) {
  const FolderTrial trial = try_folder(Op::kIAdd);
  EXPECT_GT(trial.folds, 1U << 16);
  EXPECT_EQ(trial.compared_exactly, trial.compared);
}

TEST(TryFolder, FindsASignedShiftFoldedAsUnsigned) {
  const PlantedFault fault(Fault::kFoldSignedShiftAsUnsigned);
  EXPECT_THAT(try_folder(Op::kSShr).findings, ElementsAre(Field(&Finding::subject, "sshr")));
}

TEST(TryFolder, FindsAModulusFoldedAsARemainder) {
  const PlantedFault fault(Fault::kFoldSmodAsSrem);
  EXPECT_THAT(try_folder(Op::kSMod).findings, ElementsAre(Field(&Finding::subject, "smod")));
}

TEST(TryFolder, GivesAMistakeInReadingNarrowIntegersFewSignatures) {
  const PlantedFault fault(Fault::kFoldNarrowAs32Bits);
  for (const Op op : {Op::kSShr, Op::kSMod, Op::kSLt}) {
    EXPECT_THAT(try_folder(op).findings, ElementsAre(Field(&Finding::subject, "narrow integers")));
  }
}

TEST(FoldingOracle, ReportsTheFirstWrongFoldOnce) {
  const PlantedFault fault(Fault::kFoldSmodAsSrem);
  FoldingOracle oracle;
  for (const int dividend : {7, -7, -8}) ssa::fold(Op::kSMod, kI32, Operands{integer(dividend), integer(3)});

  const Finding finding = oracle.take_finding().value_or(Finding());
  EXPECT_EQ(finding.oracle, "folding");
  EXPECT_EQ(finding.rule, "wrong-value");
  EXPECT_EQ(finding.detail,
            "smod was folded to a value that Vulkan does not allow\n"
            "operand 0  i32   -7 (0xfffffff9)\n"
            "operand 1  i32   3 (0x00000003)\n"
            "folded to  i32   -1 (0xffffffff)\n"
            "allowed    i32   2 (0x00000002)");
  EXPECT_EQ(oracle.compared(), 3U);
  EXPECT_FALSE(oracle.take_finding());
}

TEST(FoldingOracle, AllowsEitherRoundingAndNoMore) {
  const Operands operands = {real(1), real(0x1p-30)};
  EXPECT_FALSE(is_reported(Op::kFAdd, operands, real(1)));
  EXPECT_FALSE(is_reported(Op::kFAdd, operands, real(1 + 0x1p-23)));
  EXPECT_TRUE(is_reported(Op::kFAdd, operands, real(1 + 0x1p-22)));
}

TEST(FoldingOracle, SeesADoubleFoldedInSinglePrecision) {
  EXPECT_TRUE(is_reported(Op::kFMul, {real(0.1, 64), real(3, 64)}, real(0.1F * 3, 64)));
  EXPECT_FALSE(is_reported(Op::kFDiv, {real(1, 64), real(3, 64)}, real(1.0F / 3, 64)));
}

TEST(FoldingOracle, SeesBitsThatAreLostOrStray) {
  EXPECT_TRUE(is_reported(Op::kMov, {real(-0.0)}, real(0.0)));
  EXPECT_TRUE(is_reported(Op::kShl, {integer(1), integer(40)}, {kI32, {uint64_t{1} << 40}}));
}

TEST(FoldingOracle, AllowsAnyValueForPoisonOrUndefinedBehaviour) {
  EXPECT_FALSE(is_reported(Op::kShl, {integer(1), integer(40)}, integer(123)));
  EXPECT_FALSE(is_reported(Op::kUDiv, {integer(1), integer(0)}, integer(123)));
}

TEST(FoldListener, TheInnermostOneHears) {
  const Operands operands = {integer(1)};
  const FoldingOracle outer;
  {
    const FoldingOracle inner;
    ssa::fold(Op::kINeg, kI32, operands);
    EXPECT_EQ(inner.compared(), 1U);
  }
  EXPECT_EQ(outer.compared(), 0U);
  ssa::fold(Op::kINeg, kI32, operands);
  EXPECT_EQ(outer.compared(), 1U);
}

TEST(Folder, DeclinesUndefinedBehaviourButNotPoison) {
  const ConstantValue least = integer(std::numeric_limits<int32_t>::min());
  const ConstantValue pair = {ValueType::integer(32, 2), {1, 2}};
  for (const Op op : {Op::kUDiv, Op::kUMod, Op::kSDiv, Op::kSRem, Op::kSMod}) {
    EXPECT_FALSE(ssa::fold(op, kI32, Operands{integer(1), integer(0)}));
    EXPECT_EQ(ssa::fold(op, kI32, Operands{least, integer(-1)}).has_value(), op == Op::kUDiv || op == Op::kUMod);
  }
  EXPECT_FALSE(ssa::fold(Op::kFToS, kI32, Operands{real(0x1p31)}));
  EXPECT_EQ(ssa::fold(Op::kFToS, kI32, Operands{real(-0x1p31)}), least);
  EXPECT_FALSE(ssa::fold(Op::kFToU, kI32, Operands{real(-1)}));
  EXPECT_FALSE(ssa::fold(Op::kVectorExtract, kI32, Operands{pair, integer(2)}));
  EXPECT_FALSE(ssa::fold(Op::kVectorInsert, pair.type, Operands{pair, integer(0), integer(-1)}));
  EXPECT_TRUE(ssa::fold(Op::kShl, kI32, Operands{integer(1), integer(99)}));
}

// The oracle allows anything here, but a reader of the IR expects IEEE's answers.
TEST(Folder, KeepsToIeeeForInfinitiesAndNans) {
  const ConstantValue nan = real(std::numeric_limits<double>::quiet_NaN());
  const auto holds = [&](Op op) { return ssa::fold(op, ValueType::boolean(), Operands{nan, real(1)}); };
  for (const Op op : {Op::kFEq, Op::kFNe, Op::kFLt, Op::kFLe}) {
    EXPECT_EQ(holds(op), ConstantValue::splat(ValueType::boolean(), 0));
  }
  for (const Op op : {Op::kFEqUnordered, Op::kFNeUnordered, Op::kFLtUnordered, Op::kFLeUnordered}) {
    EXPECT_EQ(holds(op), ConstantValue::splat(ValueType::boolean(), 1));
  }
  EXPECT_EQ(ssa::fold(Op::kNMin, kF32, Operands{nan, real(1)}), real(1));
  EXPECT_EQ(ssa::fold(Op::kFDiv, kF32, Operands{real(-1), real(0)}), real(-std::numeric_limits<double>::infinity()));
}

}  // namespace
}  // namespace shakedown
