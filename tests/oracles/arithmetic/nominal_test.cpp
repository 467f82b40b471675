// Nominal results are those of an ordinary GPU, and so lie within the bounds wherever there are any.

#include <gtest/gtest.h>

#include <limits>

#include "core/support/hash.h"
#include "oracles/edge_values.h"
#include "tests/oracles/arithmetic/values.h"

namespace shakedown::interpreter {
namespace {

std::string nominal(ssa::Op op, const std::vector<Vector>& operands) {
  const Evaluated result = run(op, operands, 32, Bounds::kNominal);
  return result.outcome == Outcome::kDefined ? text_of(result.value) : "not defined";
}

TEST(Nominal, RoundsToNearest) {
  EXPECT_EQ(nominal(ssa::Op::kFDiv, {real(1), real(3)}), text_of(real(1.0 / 3)));
  EXPECT_EQ(nominal(ssa::Op::kSin, {real(100)}), text_of(real(-0.50636564110975879)));
  EXPECT_EQ(nominal(ssa::Op::kUToF, {integer(0x1000003)}), text_of(real(0x1000004)));
  EXPECT_EQ(nominal(ssa::Op::kFSub, {real(2), real(2)}), text_of(real(0)));
}

TEST(Nominal, HasInfinitiesAndNaNs) {
  const Vector infinity = real(std::numeric_limits<double>::infinity());
  const Vector nan = run(ssa::Op::kFSub, {infinity, infinity}, 32, Bounds::kNominal).value;
  EXPECT_EQ(nominal(ssa::Op::kFDiv, {real(1), real(0)}), text_of(infinity));
  EXPECT_EQ(nominal(ssa::Op::kIsNan, {nan}), "true");
  EXPECT_EQ(nominal(ssa::Op::kFNe, {nan, nan}), "false");
  EXPECT_EQ(nominal(ssa::Op::kFNeUnordered, {nan, nan}), "true");
}

TEST(Nominal, WrapsShiftCountsAndFlushesPowers) {
  EXPECT_EQ(nominal(ssa::Op::kShl, {integer(3), integer(33)}), text_of(integer(6)));
  EXPECT_EQ(nominal(ssa::Op::kPow, {real(2), real(-140)}), text_of(real(0)));
}

TEST(Nominal, GoesOnWithAnUndefinedValueWhereGlslDoes) {
  EXPECT_EQ(nominal(ssa::Op::kUDiv, {vector_of({integer(6), integer(6)}), vector_of({integer(0), integer(2)})}),
            "undefined; 3 (0x00000003)");
  EXPECT_EQ(nominal(ssa::Op::kFToU, {real(-5)}), "undefined");
  EXPECT_EQ(nominal(ssa::Op::kVectorExtract, {vector_of({real(1), real(2)}), integer(2)}), "not defined");
}

std::vector<Vector> edge_operands(const ssa::Signature& signature, uint64_t random) {
  std::vector<Vector> operands;
  for (const ValueType type : signature.operands) {
    const std::span<const uint64_t> edges = edge_values(type.element());
    for (Scalar& scalar : operands.emplace_back(type).components) {
      random = hash_combine(random, 1);
      scalar = Scalar::exact(edges[random % edges.size()]);
    }
  }
  return operands;
}

TEST(Nominal, IsOneOfTheResultsThatAreAllowed) {
  for (const ssa::OpInfo& op : ssa::all_ops()) {
    unsigned compared = 0;
    for (const ssa::Signature& signature : ssa::signatures(op.op)) {
      for (uint64_t attempt = 0; attempt < 200; ++attempt) {
        const std::vector<Vector> operands = edge_operands(signature, attempt);
        const Evaluated allowed = run(op.op, operands, signature.result.bits);
        if (allowed.outcome != Outcome::kDefined) continue;
        const Vector result = run(op.op, operands, signature.result.bits, Bounds::kNominal).value;
        for (unsigned index = 0; index < result.type.components; ++index) {
          if (!has_ends(allowed.value.components[index])) continue;
          const Scalar& scalar = result.components[index];
          ASSERT_TRUE(scalar.is_exact() &&
                      compare(result.type.element(), allowed.value.components[index], scalar) != Agreement::kDiffers)
              << text_of(op.op, operands) << " gave " << text_of(result) << " for " << text_of(allowed.value);
          ++compared;
        }
      }
    }
    EXPECT_GT(compared, 0) << op.name;
  }
}

}  // namespace
}  // namespace shakedown::interpreter
