// lower_jumps and inline_calls.

#include <fmt/core.h>

#include "passes/tree/common/measure.h"
#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

using tree::JumpKind;

TEST(LowerJumps, LeavesOneReturnAtTheEnd) {
  auto shader = compile_tree(R"(
    uint f(uint x) {
      if (x == 0u) return 5u;
      if (x > 2u) { if (x > 4u) return 6u; w[2] = x; }
      for (uint i = 0u; i < 3u; ++i) {
        for (uint j = 0u; j < 2u; ++j) { if (i + j == x) return i; w[3] += j; }
        w[4] += i;
      }
      return 7u;
    }
    void main() { w[0] = f(w[0] & 7u); })");
  EXPECT_THAT(run_checked(shader, "lower_jumps"), ChangedAndClean());
  EXPECT_EQ(jumps_of(shader, JumpKind::kReturn), 1);
  EXPECT_THAT(run_checked(shader, "lower_jumps"), UnchangedAndClean());
}

TEST(LowerJumps, RemovesContinuesAndStillRunsTheStep) {
  auto shader = compile_tree(R"(
    void main() {
      for (uint i = 0u; i < 4u; ++i) {
        if (w[i] > 1u) { if (w[i] == 2u) continue; if (w[i] == 9u) break; w[4] += 1u; }
        w[5] += i;
      }
    })");
  EXPECT_THAT(run_checked(shader, "lower_jumps"), ChangedAndClean());
  EXPECT_EQ(jumps_of(shader, JumpKind::kContinue), 0);
  EXPECT_EQ(words_after(shader, {2, 3, 2, 0, 0, 0}), "00000002 00000003 00000002 00000000 00000001 00000004");
}

TEST(LowerJumps, KeepsALongRunOfReturnsShallow) {
  auto shader = compile_tree("void main() {" + repeated("if (w[0] == w[1]) return; ++w[1];", 400) + "}");
  EXPECT_THAT(run_checked(shader, "lower_jumps"), ChangedAndClean());
  EXPECT_EQ(jumps_of(shader, JumpKind::kReturn), 0);
  EXPECT_LT(tree::levels_from<tree::Block>(shader->entry_point().body()), 32);
}

TEST(LowerJumps, AddsNoIfForEachOfAGreatManyReturns) {
  const std::string source = "uint f(uint x) {" + repeated("if (x == 0u) return w[1]; --x; ++w[1];", 100) + R"(
      for (uint i = 0u; i < 3u; ++i) { if (x == i) return 1000u + i; }
      return 2000u;
    }
    void main() { w[0] = f(w[0]); })";
  for (const char* pass : {"lower_jumps", "inline_calls"}) {
    auto shader = compile_tree(source);
    const size_t ifs = all<tree::If>(shader).size();
    EXPECT_THAT(run_checked(shader, pass), ChangedAndClean());
    EXPECT_LE(jumps_of(shader, JumpKind::kReturn), 1);
    EXPECT_EQ(all<tree::If>(shader).size(), ifs + 1);  // After the loop.
    EXPECT_EQ(words_after(shader, {70, 0}), "00000046 00000046");
    EXPECT_EQ(words_after(shader, {102, 0}), "000003ea 00000064");
    EXPECT_EQ(words_after(shader, {103, 0}), "000007d0 00000064");
  }
}

TEST(LowerJumps, WrapsAGreatManyContinuesUnlessABreakIsAmongThem) {
  const auto lowered = [](const std::string& last) {
    auto shader = compile_tree("void main() { for (uint i = 0u; i < 3u; ++i) { uint x = w[i];" +
                               repeated("if (x == 0u) continue; --x; ++w[3];", 70) + last + "} }");
    EXPECT_THAT(run_checked(shader, "lower_jumps"), ChangedAndClean());
    EXPECT_EQ(jumps_of(shader, JumpKind::kContinue), 0);
    return shader;
  };
  const auto wrapped = lowered("");
  EXPECT_LT(all<tree::If>(wrapped).size(), 80);
  EXPECT_EQ(words_after(wrapped, {2, 99, 3, 0}), "00000002 00000063 00000003 0000004b");
  EXPECT_EQ(words_after(lowered("break;"), {2, 99, 3, 0}), "00000002 00000063 00000003 00000048");
}

TEST(InlineCalls, InlinesNestedCallsWithEarlyReturnsAndDropsTheCallees) {
  auto shader = compile_tree(R"(
    uint halve(uint x) { if (x < 2u) return x; x /= 2u; return x; }
    void add(inout uint sum, uint x, out uint old) { old = sum; sum += halve(x); sum += x; }
    void main() { uint sum = w[0], old; add(sum, sum, old); w[1] = sum; w[2] = old; })");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "call"), 0);
  EXPECT_EQ(shader->functions().size(), 1);
  EXPECT_EQ(words_after(shader, {4, 0, 0}), "00000004 0000000a 00000004");
}

TEST(InlineCalls, CopiesAnArgumentThatTheCalleeCanChange) {
  auto shader = compile_tree(R"(
    uint global;
    uint f(uint a, uint b) { global += 1u; w[1] += 1u; return a + b; }
    void main() { global = w[0]; w[2] = f(global, w[1]); })");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  EXPECT_EQ(words_after(shader, {1, 2, 0}), "00000001 00000003 00000003");
}

TEST(InlineCalls, InlinesBuiltInFunctionsUnlessTheyCanBeFolded) {
  auto shader = compile_tree(R"(
    void main() { w[0] = uint(distance(vec2(w[1] & 7u), vec2(1)) + length(vec2(3, 4)) * 0.25); })");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  ASSERT_EQ(count_of(shader, "call"), 1);
  EXPECT_EQ(all<tree::Call>(shader)[0]->callee().name(), "length");
}

TEST(InlineCalls, CarriesPreciseIntoABuiltInFunction) {
  auto shader = compile_tree(R"(
    void main() { vec2 v = vec2(w[0], w[1]); precise vec2 r = reflect(v, v.yx); w[2] = floatBitsToUint(r.x); })");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  ASSERT_GT(count_of(shader, "fmul"), 0);
  for (const tree::Operation* operation : all<tree::Operation>(shader)) {
    EXPECT_TRUE(operation->op() != ssa::Op::kFMul || operation->is_precise());
  }
}

TEST(InlineCalls, PassesTheHandleThatWasNamedAtTheCall) {
  auto shader = compile_tree(R"(
    layout(binding = 1) uniform sampler2D maps[2];
    uint which;
    float fetch(sampler2D map) { which ^= 1u; return textureLod(map, vec2(0.5), 0.0).x; }
    void main() { which = w[0] & 1u; w[1] = floatBitsToUint(fetch(maps[which])); })");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  EXPECT_EQ(variable_of(all<tree::ImageAccess>(shader).at(0)->handle())->name.view(), "maps");
}

TEST(InlineCalls, StopsBeforeAShaderExplodes) {
  std::string text = "void f0() { w[0] += 1u; }";
  for (int level = 1; level <= 16; ++level) text += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}", level, level - 1);
  auto shader = compile_tree(text + "void main() { w[1] = 1u; if (w[2] == 12345u) f16(); }");
  EXPECT_THAT(run_checked(shader, "inline_calls"), ChangedAndClean());
  EXPECT_GT(count_of(shader, "call"), 0);
  EXPECT_LE(tree::node_count(*shader), 1 << 16);
}

}  // namespace
}  // namespace shakedown::test
