// Each test plays the evaluator: it tells the oracle what an expression came to.

#include <gmock/gmock.h>

#include "core/tree/builder.h"
#include "oracles/folding.h"
#include "tests/support/trees.h"

namespace shakedown::tree {
namespace {

class TreeFolding : public testing::Test {
 protected:
  // The value that is assigned last, in a shader where x is known to be 3.
  const Expression& expression(std::string_view type, std::string_view text) {
    shader_ = test::compile_tree("void main() { float x, unknown; int zero = 0; " + std::string(type) +
                                 " result = " + std::string(text) + "; }");
    return test::all<Assign>(shader_).back()->value();
  }

  std::string verdict(std::string_view type, std::string_view text, double result) {
    const Expression& value = expression(type, text);
    Builder b(shader_->entry_point());
    const auto known = [&](const Variable& variable) -> const Constant* {
      if (variable.name.view() == "zero") return &b.integer(int_type(), 0);
      return variable.name.view() == "x" ? &b.number(float_type(), 3) : nullptr;
    };
    const uint64_t before = oracle_.compared();
    oracle_.evaluated(value, known, b.number(value.type(), result));
    if (const auto finding = oracle_.take_finding()) return finding->subject + ": " + finding->detail;
    return oracle_.compared() > before ? "allowed" : "not compared";
  }

  ShaderPtr shader_;
  FoldingOracle oracle_;
};

TEST_F(TreeFolding, ReportsAWrongValueWithWhatWasKnown) {
  EXPECT_EQ(verdict("float", "x * 2.0", 6), "allowed");
  EXPECT_THAT(
      verdict("float", "x * 2.0", 5),
      testing::AllOf(testing::StartsWith("the evaluator's operation: "), testing::HasSubstr("where       @x = 3.0"),
                     testing::HasSubstr("folded to   5 "), testing::HasSubstr("allowed     6 ")));
}

TEST_F(TreeFolding, NamesThePartThatIsWrong) {
  EXPECT_THAT(verdict("mat2", "mat2(x, x, 1, x)", 3), testing::HasSubstr("in its part [1].x"));
}

TEST_F(TreeFolding, RunsBuiltInFunctionsAndAllowsTheirError) {
  EXPECT_EQ(verdict("float", "length(vec2(x, 4))", 5.000001), "allowed");
  EXPECT_THAT(verdict("float", "length(vec2(x, 4))", 5.001), testing::StartsWith("the evaluator's call: "));
}

TEST_F(TreeFolding, AllowsAnyValueForWhatIsUndefined) {
  EXPECT_EQ(verdict("int", "7 / zero", 42), "not compared");
  EXPECT_EQ(verdict("float", "vec2(x)[zero + 2]", 42), "not compared");
  EXPECT_EQ(verdict("int", "1 << (zero + 32)", 42), "not compared");
}

TEST_F(TreeFolding, CannotJudgeWhatIsNotConstant) {
  EXPECT_EQ(verdict("float", "x + unknown", 42), "not compared");
  EXPECT_EQ(verdict("uint", "w[0]", 42), "not compared");
}

TEST_F(TreeFolding, ReportsAConstantOfAnotherType) {
  const Expression& value = expression("int", "1 + 1");
  oracle_.evaluated(value, kNothingKnown, Builder(shader_->entry_point()).integer(uint_type(2), 2));
  EXPECT_THAT(oracle_.take_finding().value().detail, testing::HasSubstr("has type    i32x2"));
}

TEST(TreeFoldingOracle, HearsOfEveryEvaluation) {
  const ShaderPtr shader = make_shader(Stage::kCompute);
  Builder b(shader->entry_point());
  const FoldingOracle oracle;
  ASSERT_NE(evaluate(*shader, b.swizzle(b.number(float_type(), 1), "xxx")), nullptr);
  EXPECT_EQ(oracle.compared_exactly(), 3);
}

}  // namespace
}  // namespace shakedown::tree
