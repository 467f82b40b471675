// Invented patterns reach every pair of operations, and leave guarded operands to the generators.

#include "fuzzers/patterns.h"

#include <gmock/gmock.h>

#include <array>
#include <set>
#include <utility>

namespace shakedown::fuzz {
namespace {

using ssa::Op;
using ssa::algebraic::Term;

TEST(InventedPatterns, NestEveryPairWhoseTypesAgree) {
  const PatternInventor inventor(std::array{Term{.op = Op::kFNeg}}, {Op::kFNeg, Op::kFMax, Op::kINot});
  Random random(1);
  std::set<std::pair<Op, Op>> pairs;
  for (int count = 0; count < 500; ++count) {
    const Term pattern = inventor.invent(random);
    for (const Term& operand : pattern.operands) {
      if (operand.kind == Term::Kind::kOperation) pairs.emplace(pattern.op, operand.op);
    }
  }
  EXPECT_THAT(pairs, testing::UnorderedElementsAre(std::pair(Op::kFNeg, Op::kFNeg), std::pair(Op::kFNeg, Op::kFMax),
                                                   std::pair(Op::kFMax, Op::kFNeg), std::pair(Op::kFMax, Op::kFMax),
                                                   std::pair(Op::kINot, Op::kINot)));
}

TEST(InventedPatterns, GiveADivisorALetterOfItsOwn) {
  const PatternInventor inventor(std::array{Term{.op = Op::kUDiv}}, {Op::kUDiv});
  Random random(1);
  for (int count = 0; count < 200; ++count) {
    const Term pattern = inventor.invent(random);
    const Term& dividend = pattern.operands[0];
    const Term& divisor = pattern.operands[1];
    EXPECT_EQ(divisor.kind, Term::Kind::kVariable);
    EXPECT_TRUE(dividend.kind != Term::Kind::kVariable || dividend.variable != divisor.variable);
  }
}

}  // namespace
}  // namespace shakedown::fuzz
