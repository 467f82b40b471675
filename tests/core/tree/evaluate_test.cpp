#include "core/tree/evaluate.h"

#include <fmt/core.h>

#include "core/alloc/header.h"
#include "core/support/faults.h"
#include "core/tree/builder.h"
#include "core/tree/print.h"
#include "oracles/folding.h"
#include "tests/support/trees.h"

namespace shakedown::tree {
namespace {

// The value of the last assignment in a shader, under the folding oracle.
class Trial {
 public:
  Trial(std::string_view type, std::string_view expression)
      : shader(test::compile_tree(fmt::format(R"(
          struct S {{ int a; vec2 b[2]; bool c; }};
          int twice(int n) {{ return 2 * n; }}
          void main() {{ int x; float whole; {} result = {}; }})",
                                              type, expression))),
        value(shader->entry_point().body().children().last()->to<Assign>().value()) {}

  std::string run(IfUndefined if_undefined = IfUndefined::kDecline, KnownValues known = kNothingKnown) const {
    FoldingOracle oracle;
    const Constant* constant = evaluate(*scratch, value, known, if_undefined);
    if (const std::optional<Finding> finding = oracle.take_finding()) return finding->detail;
    return constant != nullptr ? to_string(*constant) : "not constant";
  }

  ShaderPtr shader;
  Expression& value;
  alloc::Root<alloc::Scratch> scratch = alloc::make_scratch();
};

std::string value_of(std::string_view type, std::string_view expression) { return Trial(type, expression).run(); }

size_t blocks_in(const alloc::Object& root) {
  size_t count = 0;
  const alloc::Header& top = alloc::header_of(&root);
  for (const alloc::Header* block = &top; (block = next_owned(*block, top)) != nullptr;) ++count;
  return count;
}

TEST(Evaluator, RepeatsAScalarOperand) {
  EXPECT_EQ(value_of("ivec3", "10 - ivec3(1, 2, 3)"), "{9, 8, 7}");
  EXPECT_EQ(value_of("mat2", "-mat2(1, 2, 3, 4) / 2.0"), "{{-0.5, -1.0}, {-1.5, -2.0}}");
}

TEST(Evaluator, MultipliesMatricesThatAreNotSquare) {
  EXPECT_EQ(value_of("vec3", "mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)"), "{41.0, 52.0, 63.0}");
  EXPECT_EQ(value_of("vec2", "vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)"), "{321.0, 654.0}");
  EXPECT_EQ(value_of("mat2", "mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 0, 0, 1, 10)"), "{{1.0, 2.0}, {53.0, 64.0}}");
}

TEST(Evaluator, ConstructsAsGlslDoes) {
  EXPECT_EQ(value_of("vec3", "vec3(2)"), "{2.0, 2.0, 2.0}");
  EXPECT_EQ(value_of("ivec4", "ivec4(true, vec2(-1.5, 2.5), uvec3(7, 8, 9))"), "{1, -1, 2, 7}");
  EXPECT_EQ(value_of("mat2x3", "mat2x3(5)"), "{{5.0, 0.0, 0.0}, {0.0, 5.0, 0.0}}");
  EXPECT_EQ(value_of("mat3x2", "mat3x2(mat2x3(1, 2, 3, 4, 5, 6))"), "{{1.0, 2.0}, {4.0, 5.0}, {0.0, 0.0}}");
  EXPECT_EQ(value_of("vec3", "mat3(dmat2(2))[2]"), "{0.0, 0.0, 1.0}");
  EXPECT_EQ(value_of("mat2", "mat2(vec4(1, 2, 3, 4))"), "{{1.0, 2.0}, {3.0, 4.0}}");
}

TEST(Evaluator, ConvertsByTheSignOfTheSource) {
  EXPECT_EQ(value_of("uint64_t", "uint64_t(-1)"), "18446744073709551615u");
  EXPECT_EQ(value_of("int64_t", "int64_t(0xffffffffu)"), "4294967295");
  EXPECT_EQ(value_of("int8_t", "int8_t(200)"), "-56");
  EXPECT_EQ(value_of("bvec3", "bvec3(-0.0, 0.5, 256)"), "{false, true, true}");
}

TEST(Evaluator, SelectsParts) {
  EXPECT_EQ(value_of("vec3", "S(1, vec2[](vec2(2, 3), vec2(4, 5)), true).b[1].yxy"), "{5.0, 4.0, 5.0}");
  EXPECT_EQ(value_of("bool", "S(1, vec2[](vec2(0), vec2(0)), true).c"), "true");
  EXPECT_EQ(value_of("int", "int[](10, 20, 30)[1 + 1]"), "30");
}

TEST(Evaluator, ComparesFloatsInAggregatesAsNumbers) {
  EXPECT_EQ(value_of("bool", "float[](0.0, 1.0) == float[](-0.0, 1.0)"), "true");
  EXPECT_EQ(value_of("bool", "S(1, vec2[](vec2(0), vec2(1)), true) != S(1, vec2[](vec2(0), vec2(1)), false)"), "true");
}

TEST(Evaluator, RunsNestedBuiltInsInFramesOfTheirOwn) {
  EXPECT_EQ(value_of("float", "distance(distance(1.0, 4.0), distance(2.0, 10.0))"), "5.0");
}

TEST(Evaluator, DeclinesWhatIsNotConstant) {
  EXPECT_EQ(value_of("int", "x + 1"), "not constant");
  EXPECT_EQ(value_of("uint", "min(w[0], 1u)"), "not constant");
  EXPECT_EQ(value_of("int", "w.length()"), "not constant");
  for (const std::string_view call : {"twice(1)", "modf(1.5, whole)"}) {
    const Trial trial("float", call);
    EXPECT_EQ(evaluate(*trial.scratch, *test::all<Call>(trial.shader).at(0)), nullptr) << call;
  }
}

TEST(Evaluator, AsksItsCallerAboutVariables) {
  const Trial trial("int", "int[](10, 20, 30)[x] + x");
  const Constant& one = Builder(trial.shader->entry_point()).integer(int_type(), 1);
  EXPECT_EQ(trial.run(IfUndefined::kDecline, [&](const Variable&) { return &one; }), "21");
}

TEST(Evaluator, KnowsAConstantVariableByItsInitialiser) {
  const Trial trial("int", "x + 1");
  Variable& x = *variable_of(trial.value.operand(0));
  x.initializer.assign(x, std::array<uint64_t, 1>{41});
  EXPECT_EQ(trial.run(), "not constant");
  x.is_constant = true;
  EXPECT_EQ(trial.run(), "42");
}

TEST(Evaluator, GivesUndefinedBehaviourAValueOnlyOnRequest) {
  const Trial division("ivec2", "ivec2(6, 7) / ivec2(2, 0)");
  EXPECT_EQ(division.run(), "not constant");
  EXPECT_EQ(division.run(IfUndefined::kAnyValue), "{3, 0}");
  EXPECT_EQ(value_of("int", "int(1e20)"), "not constant");

  const Trial index("int", "int[](10, 20, 30)[x]");
  for (const int outside : {-1, 3}) {
    const Constant& known = Builder(index.shader->entry_point()).integer(int_type(), outside);
    EXPECT_EQ(index.run(IfUndefined::kDecline, [&](const Variable&) { return &known; }), "not constant");
    EXPECT_EQ(index.run(IfUndefined::kAnyValue, [&](const Variable&) { return &known; }), "10");
  }
}

TEST(Evaluator, SparesTheLinkerACallThatAConstantRulesOut) {
  const auto error_if = [](std::string_view condition) {
    return test::error_of(fmt::format("uint missing(); void main() {{ if ({}) w[0] = missing(); }}", condition));
  };
  EXPECT_EQ(error_if("abs(-1) != 1"), "");
  EXPECT_THAT(error_if("abs(-1) == 1"), testing::HasSubstr("never defined"));
  EXPECT_THAT(error_if("w[1] == 1u"), testing::HasSubstr("never defined"));
}

TEST(Evaluator, AllocatesOnlyItsResult) {
  const Trial trial("mat2", "inverse(mat2(2, 0, 0, 4))");
  const size_t before = blocks_in(*trial.shader);
  const Constant* result = evaluate(*trial.scratch, trial.value);
  ASSERT_NE(result, nullptr);
  EXPECT_EQ(alloc::header_of(result).owner, &alloc::header_of(trial.scratch.get()));
  EXPECT_EQ(blocks_in(*trial.scratch), 1 + blocks_in(*result));
  EXPECT_EQ(blocks_in(*trial.shader), before);
}

TEST(Evaluator, IsCaughtFoldingIntoABuiltIn) {
  constexpr std::string_view kText = "void main() { w[0] = min(3u, 4u); }";
  EXPECT_THAT(test::run_checked(test::compile_tree(kText), "fold_constants"), test::ChangedAndClean());

  const ShaderPtr shader = test::compile_tree(kText);
  const PlantedFault fault(Fault::kFoldIntoBuiltIn);
  const test::Checked checked = test::run_checked(shader, "fold_constants");
  ASSERT_TRUE(checked.finding);
  EXPECT_EQ(checked.finding->rule, "frozen");
  EXPECT_THAT(checked.finding->detail, testing::HasSubstr("is owned by  min"));
}

}  // namespace
}  // namespace shakedown::tree
