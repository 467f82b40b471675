// simplify_ifs and remove_dead_code.

#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

TEST(SimplifyIfs, KeepsOnlyTheArmThatIsTaken) {
  auto shader = compile_tree("void main() { if (true) { if (false) w[0] = 1u; else w[0] = 2u; } else w[0] = 3u; }");
  EXPECT_THAT(run_checked(shader, "simplify_ifs"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "if"), 0);
  EXPECT_EQ(words_after(shader, {0}), "00000002");
}

TEST(SimplifyIfs, RemovesEmptyIfsAndEmptyFirstArms) {
  auto shader = compile_tree("void main() { if (w[0] > 1u) { if (w[1] > 1u) {} } else w[2] = 1u; }");
  EXPECT_THAT(run_checked(shader, "simplify_ifs"), ChangedAndClean());
  ASSERT_EQ(count_of(shader, "if"), 1);
  EXPECT_TRUE(all<tree::If>(shader)[0]->else_block().empty());
  EXPECT_THAT(run_checked(shader, "simplify_ifs"), UnchangedAndClean());
}

TEST(SimplifyIfs, SwapsTheArmsOfANegatedCondition) {
  auto shader = compile_tree("void main() { if (!(w[0] > 1u)) w[1] = 1u; else w[1] = 2u; }");
  EXPECT_THAT(run_checked(shader, "simplify_ifs"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "bnot"), 0);
}

TEST(RemoveDeadCode, RemovesVariablesThatOnlyFeedEachOtherInOneRun) {
  auto shader = compile_tree(R"(
    uint global;
    void main() { uint a = w[0], b = a; if (a > 1u) { a += b; global = a; } b = global; w[1] = 1u; })");
  EXPECT_THAT(run_checked(shader, "remove_dead_code"), ChangedAndClean());
  EXPECT_EQ(all<tree::Statement>(shader).size(), 1);
  EXPECT_TRUE(shader->entry_point().locals().empty());
  EXPECT_EQ(shader->globals().size(), 1);
  EXPECT_THAT(run_checked(shader, "remove_dead_code"), UnchangedAndClean());
}

TEST(RemoveDeadCode, KeepsTheEffectsOfAnUnusedResult) {
  auto shader = compile_tree(R"(
    uint give(out uint x) { x = 5u; return 1u; }
    void main() { uint x, unused = give(x); if (w[0] > 0u) unused = atomicAdd(w[1], x); })");
  EXPECT_THAT(run_checked(shader, "remove_dead_code"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "evaluate"), 2);
  EXPECT_EQ(words_after(shader, {1, 1}), "00000001 00000006");
}

TEST(RemoveDeadCode, RemovesWhatFollowsAJumpAndTheFunctionsThatOnlyItCalls) {
  auto shader = compile_tree(R"(
    void never() { w[2] = 1u; }
    void main() { w[1] = 1u; if (w[0] > 1u) return; else return; never(); })");
  EXPECT_THAT(run_checked(shader, "remove_dead_code"), ChangedAndClean());
  EXPECT_EQ(shader->functions().size(), 1);
}

TEST(RemoveDeadCode, KeepsTheInterface) {
  auto shader = compile_tree(R"(#version 450
    layout(location = 0) in vec4 unused_input;
    layout(location = 0) out vec4 colour;
    layout(location = 1) out vec4 unused_output;
    layout(binding = 0) uniform sampler2D unused_map;
    void main() { colour = vec4(1); })",
                             {}, Stage::kFragment);
  EXPECT_THAT(run_checked(shader, "remove_dead_code"), UnchangedAndClean());
}

}  // namespace
}  // namespace shakedown::test
