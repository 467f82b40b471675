// fold_constants, propagate_constants and promote_constant_variables.

#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

TEST(FoldConstants, FoldsNestedArithmeticAndBuiltInCallsInOneRun) {
  auto shader = compile_tree("void main() { w[0] = uint(max(2, 3) * 4 + ivec2(1, 5).y) + bitCount(7u); }");
  EXPECT_THAT(run_checked(shader, "fold_constants"), ChangedAndClean());
  EXPECT_TRUE(all<tree::Assign>(shader).back()->value().is<tree::Constant>());
  EXPECT_EQ(words_after(shader, {0}), "00000014");
  EXPECT_THAT(run_checked(shader, "fold_constants"), UnchangedAndClean());
}

TEST(FoldConstants, ReadsATableAtAConstantIndexOnly) {
  auto shader = compile_tree(R"(
    uint table[3] = uint[](4, 5, 6);
    void main() { w[0] = table[1] + table[w[1] % 3u]; })",
                             {"fold_constants", "promote_constant_variables"});
  EXPECT_THAT(run_checked(shader, "fold_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "table"), 1);
}

TEST(FoldConstants, LeavesUndefinedBehaviourThatMayNeverBeReached) {
  auto shader = compile_tree("void main() { uint zero = 0u; if (w[0] == 12345u) w[1] = 7u / zero; w[2] = 1u; }",
                             {"propagate_constants", "fold_constants"});
  EXPECT_EQ(count_of(shader, "udiv"), 1);
}

TEST(PropagateConstants, SettlesAChainOfAssignmentsAndBranchesInOneRun) {
  auto shader =
      compile_tree("void main() { uint n = 0u;" + repeated("if (n < 50u) n += 2u; else n += 1u;", 40) + "w[0] = n; }");
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_TRUE(all<tree::Assign>(shader).back()->value().is<tree::Constant>());
  EXPECT_THAT(run_checked(shader, "propagate_constants"), UnchangedAndClean());
}

TEST(PropagateConstants, TracksEachScalarByItself) {
  auto shader = compile_tree(R"(
    struct S { uvec3 v; uint a[2]; };
    void main() {
      S s;
      s.v.zx = uvec2(1, 2); s.v.y = w[0]; s.a[1] = 3u;
      w[1] = s.v.xz.y + s.a[1];
      w[2] = s.v.y;
    })",
                             {"fold_constants"});
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "s"), 1);
}

TEST(PropagateConstants, KeepsWhatBothArmsAgreeOnOrOnlyOneReaches) {
  auto shader = compile_tree(R"(
    void main() {
      uint same, differs = 1u, left = 2u;
      if (w[0] > 1u) { same = 5u; } else { same = 5u; differs = 3u; }
      if (w[1] == 9u) { left = 4u; return; }
      w[2] = same + differs + left;
    })");
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "same") + reads_of(shader, "left"), 0);
  EXPECT_EQ(reads_of(shader, "differs"), 1);
}

TEST(PropagateConstants, KnowsInAnArmTheVariableThatChoseIt) {
  auto shader = compile_tree(R"(
    void main() { bool big = w[0] > 1u; if (!big) w[1] = uint(big); else big = false; w[2] = uint(big); })");
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "big"), 1);
}

TEST(PropagateConstants, ForgetsWhatALoopACallOrADynamicIndexMayWrite) {
  auto shader = compile_tree(R"(
    uint global = 1u;
    void bump() { global += w[0]; }
    void main() {
      uint carried = 1u, fixed_ = 2u;
      for (uint i = 0u; i < (w[0] & 3u); ++i) { w[i + 4u] = carried + fixed_; carried = 7u; }
      uint pair[2] = uint[](1, 2);
      pair[w[1] & 1u] = 9u;
      bump();
      w[2] = global + pair[0];
    })");
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "fixed_"), 0);
  EXPECT_EQ(reads_of(shader, "carried"), 1);
  EXPECT_EQ(reads_of(shader, "pair"), 1);
  EXPECT_EQ(reads_of(shader, "global"), 2);
}

TEST(PropagateConstants, DoesNotTakeAUniformsInitialiserForItsValue) {
  auto shader = compile_tree("#version 120\nuniform float gain = 2.0; void main() { gl_FragColor = vec4(gain); }",
                             {"propagate_constants", "promote_constant_variables", "fold_constants"}, Stage::kFragment);
  EXPECT_EQ(reads_of(shader, "gain"), 1);
}

TEST(PromoteConstantVariables, MakesATableOfAnArrayThatIsFilledWithConstants) {
  auto shader = compile_tree("void main() { uint t[3]; t[0] = 4u; t[2] = 6u; t[1] = 5u; w[0] = t[w[1] % 3u]; }");
  EXPECT_THAT(run_checked(shader, "promote_constant_variables"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "assign"), 1);
  EXPECT_TRUE(shader->globals().last()->is_constant);
  EXPECT_THAT(run_checked(shader, "promote_constant_variables"), UnchangedAndClean());
}

TEST(PromoteConstantVariables, SeesAcrossFunctions) {
  auto shader = compile_tree(R"(
    uint scale;
    uint scaled() { return w[1] * scale; }
    void main() { scale = 3u; w[0] = scaled(); })");
  EXPECT_THAT(run_checked(shader, "promote_constant_variables"), ChangedAndClean());
  EXPECT_THAT(run_checked(shader, "fold_constants"), ChangedAndClean());
  EXPECT_EQ(reads_of(shader, "scale"), 0);
}

TEST(PromoteConstantVariables, LeavesWhatHasTwoValuesOrAnotherWriter) {
  auto shader = compile_tree(R"(
    uint twice = 1u;
    uint parameter(uint p) { if (w[3] > 1u) p = 2u; return p; }
    void main() {
      uint indexed[2];
      indexed[0] = 1u; indexed[1] = 1u; indexed[w[0] & 1u] = 2u;
      if (w[1] > 1u) twice = 2u;
      w[2] = twice + indexed[0] + parameter(w[4]);
    })");
  EXPECT_THAT(run_checked(shader, "promote_constant_variables"), UnchangedAndClean());
}

TEST(PropagateConstants, SettlesAChainThatNeedsAlgebraInOneRun) {
  auto shader = compile_tree("void main() { uint z = 0u;" + repeated("z = z * w[1] + (z & w[2]);", 40) + "w[0] = z; }");
  EXPECT_THAT(run_checked(shader, "propagate_constants"), ChangedAndClean());
  EXPECT_TRUE(all<tree::Assign>(shader).back()->value().is<tree::Constant>());
}

}  // namespace
}  // namespace shakedown::test
