// Whole cases shrink: passes, inputs and shader, with the same bug and a defined run at the end.

#include "harness/reduce/case.h"

#include <gmock/gmock.h>

#include "harness/load/word_bytes.h"
#include "harness/reduce/judge.h"
#include "harness/reduce/shader.h"

namespace shakedown::reduce {
namespace {

using replay::Case;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kSummingShader = R"(#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int w[]; };
int twice(int x) { return x + x; }
void main() {
  int sum = 0;
  for (int i = 0; i < (w[0] & 3); ++i) {
    sum += twice(w[i + 1]);
    if (sum > 100) break;
  }
  int negative = -16;
  w[5] = sum;
  w[6] = w[2] * 3 + (negative >> 2);
}
)";

Case failing(std::string_view shader, std::string extension, std::vector<std::string> faults) {
  return confirm({.shader = std::string(shader), .extension = std::move(extension), .faults = std::move(faults)})
      .value();
}

Case summing_case() { return failing(kSummingShader, "comp", {"phi-source-on-shader"}); }

void expect_same_bug_and_defined_run(const Case& original, Case reduced) {
  EXPECT_NE(replay::find_same_bug(original, replay::run_case(reduced)), nullptr);
  reduced.faults.clear();
  EXPECT_EQ(replay::run_case(reduced).verdict, Verdict::kPass) << reduced.shader;
}

TEST(ReduceCase, ShrinksGlslAndTheStandardPipeline) {
  const Case original = summing_case();
  const Reduction reduction = reduce_case(original);
  EXPECT_EQ(reduction.end, Reduction::End::kNothingLeft);
  EXPECT_LE(size_of("a.comp", reduction.best.shader).count, 7U) << reduction.best.shader;
  EXPECT_THAT(names_of(reduction.best.options.passes.value()), ElementsAre("lower_vars_to_ssa"));
  expect_same_bug_and_defined_run(original, reduction.best);
}

TEST(ReduceCase, ShrinksAssemblyToAValidBinaryAndKeepsThePassesThatLeadUpToTheBug) {
  const Case original =
      failing(disassemble(load("a.comp", kSummingShader).value()), "spvasm", {"fold-signed-shift-as-unsigned"});
  const Case reduced = reduce_case(original).best;
  ASSERT_EQ(reduced.extension, "spv");
  EXPECT_EQ(validation_error(words_of(reduced.shader)), std::nullopt);
  EXPECT_LE(size_of("a.spv", reduced.shader).count, 30U) << disassemble(words_of(reduced.shader));
  EXPECT_THAT(names_of(reduced.options.passes.value()), ElementsAre("opt_constant_folding"));
  expect_same_bug_and_defined_run(original, reduced);
}

TEST(ReduceCase, ShrinksACrashAndListsThePassesThatRanBeforeIt) {
  const Case original = failing(
      "#version 450\nlayout(binding = 0) buffer Data { int w[4]; };\n"
      "int zero() { return 0; }\nvoid main() {\n  w[3] = w[1] * 2;\n"
      "  if (w[0] == 77777) w[2] = 5 / zero();\n}\n",
      "comp", {"fold-divides-by-zero"});
  ASSERT_EQ(original.finding->oracle, "crash");
  const Case reduced = reduce_case(original).best;
  EXPECT_THAT(reduced.shader, Not(HasSubstr("* 2")));
  EXPECT_LE(reduced.options.passes.value().size(), 2U);
  expect_same_bug_and_defined_run(original, reduced);
}

TEST(ReduceCase, ShrinksAScriptByLinesAndTokens) {
  const Case original = failing("[require]\nGLSL >= 4.50\n\n[compute shader]\n" + std::string(kSummingShader) +
                                    "\n[test]\nssbo 0 64\ncompute 1 1 1\n",
                                "shader_test", {"phi-source-on-shader"});
  const Case reduced = reduce_case(original).best;
  EXPECT_THAT(reduced.shader, Not(HasSubstr("[test]")));
  EXPECT_LT(reduced.shader.size(), original.shader.size() / 2) << reduced.shader;
  EXPECT_NE(replay::find_same_bug(original, replay::run_case(reduced)), nullptr);
}

TEST(ReduceCase, DropsInputsThatTheBugDoesNotNeed) {
  Case original = summing_case();
  original.options.behaviour = {.seed = 7, .buffer = Words(16, 1)};
  const BehaviourOptions inputs = reduce_case(original).best.options.behaviour;
  EXPECT_EQ(inputs.seed, 0U);
  EXPECT_EQ(inputs.buffer, std::nullopt);
}

TEST(ReduceCase, KeepsTheBestSoFarWhenStopped) {
  const Case original = summing_case();
  bool has_shrunk = false;
  const Reduction reduction =
      reduce_case(original, {[&] { return has_shrunk; },
                             [&](const Reduction& so_far) { has_shrunk = !so_far.best.shader.contains("w[6]"); }});
  EXPECT_EQ(reduction.end, Reduction::End::kStopped);
  EXPECT_THAT(reduction.best.shader, Not(HasSubstr("w[6]")));
  expect_same_bug_and_defined_run(original, reduction.best);
}

TEST(ReduceCase, RefusesACaseThatDoesNotShowItsBug) {
  Case mended = summing_case();
  mended.faults.clear();
  EXPECT_THAT(confirm(mended).error(), HasSubstr("no finding"));
  mended.faults = {"fold-signed-shift-as-unsigned"};
  EXPECT_THAT(confirm(mended).error(), HasSubstr("fails in another way"));
}

TEST(Judge, RefusesAVariantWithTheSameBugAndNoDefinedRun) {
  Case original = summing_case();
  original.options.behaviour.step_budget = 1000;
  Judge judge(original);
  constexpr std::string_view kEndless = "#version 450\nvoid main() { int i = 0; for (;;) ++i; }\n";
  EXPECT_TRUE(judge.shows_bug(kEndless, parse_pass_list("lower_vars_to_ssa").value()));
  EXPECT_FALSE(judge.is_sound(kEndless));
  EXPECT_TRUE(judge.is_sound(kSummingShader));
}

std::string with_config(std::string_view expected, std::string_view body) {
  return "/* [config]\n * expect_result: " + std::string(expected) +
         "\n * [end config]\n */\n#version 130\nuniform int a;\nvoid main() {\n  int b = a + 1;\n" + std::string(body) +
         "\n}\n";
}

TEST(ReduceCase, AWronglyRejectedShaderKeepsItsError) {
  const Case reduced = reduce_case(failing(with_config("pass", "b = b * missing;"), "vert", {})).best;
  EXPECT_THAT(reduced.shader, HasSubstr("missing"));
  EXPECT_THAT(reduced.shader, Not(HasSubstr("uniform")));
}

TEST(ReduceCase, LeavesAShaderAloneIfOnlyItsCommentSaysThatItIsIllegal) {
  const Case original = failing(with_config("fail", "gl_Position = vec4(b);"), "vert", {});
  const Reduction reduction = reduce_case(original);
  EXPECT_EQ(reduction.end, Reduction::End::kShaderBeyondJudging);
  EXPECT_EQ(reduction.best.shader, original.shader);
}

}  // namespace
}  // namespace shakedown::reduce
