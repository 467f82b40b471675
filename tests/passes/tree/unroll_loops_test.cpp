// unroll_loops, and the rule for arrays of samplers that depends on it.

#include "core/alloc/parts.h"
#include "core/support/faults.h"
#include "passes/tree/passes.h"
#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

tree::ShaderPtr compile_main(std::string_view body) {
  return compile_tree("void main() {" + std::string(body) + "}", {"fold_constants"});
}

TEST(UnrollLoops, CountsTheTripsOfAnyFormOfLoop) {
  for (const char* loop : {
           "for (int i = 0; i < 3; ++i) w[0] *= 3u;",
           "for (int i = 8; i > 1; i >>= 1) w[0] *= 3u;",
           "for (float f = 0.0; f < 1.5; f += 0.5) w[0] *= 3u;",
           "for (int i = 0, j = 5; i < j; ++i, --j) w[0] *= 3u;",
           "for (ivec2 p = ivec2(0, 3); p.x != p.y; ++p.x) w[0] *= 3u;",
           "for (int i = 0; i < 6; ++i) { if (i % 2 == 0) continue; w[0] *= 3u; }",
           "int i = 3; while (i-- > 0) w[0] *= 3u;",
           "int i = 0; do { w[0] *= 3u; } while (++i < min(3, 4));",
           "int i = 0; while (true) { w[0] *= 3u; if (i == 2) return; ++i; }",
       }) {
    SCOPED_TRACE(loop);
    auto shader = compile_main(loop);
    EXPECT_THAT(run_checked(shader, "unroll_loops"), ChangedAndClean());
    EXPECT_EQ(count_of(shader, "loop") + count_of(shader, "if"), 0);
    EXPECT_EQ(count_of(shader, "imul"), 3);
  }
}

TEST(UnrollLoops, TakesARowOfLoopsThatEachCountToTheLastResultInOneRun) {
  const std::string link = "s = 0u; for (uint i = 0u; i < n; ++i) { ++s; w[0] *= 3u; } n = s + 1u;";
  auto shader = compile_main("uint n = 1u, s;" + link + link + link);
  EXPECT_THAT(run_checked(shader, "unroll_loops"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "loop"), 0);
  EXPECT_EQ(count_of(shader, "imul"), 1 + 2 + 3);
}

TEST(UnrollLoops, LeavesALoopThatIsNotSeenToEndSoon) {
  for (const char* loop : {
           "for (uint i = 0u; i < (w[1] & 3u); ++i) w[0] += i;",
           "for (uint i = w[1] & 3u; i < 4u; ++i) w[0] += i;",
           "for (uint i = 0u; i < 100u; ++i) w[0] += i;",
           "for (uint i = 0u; i < 4u; ++i) { if (w[i] > 1u) ++i; w[0] += i; }",
           "for (uint i = 0u; i < 4u;) { if (++w[1] % 2u == 0u) continue; ++i; }",
           "uint i = 0u; if (w[1] > 1u) i = 2u; for (; i < 4u; ++i) w[0] += i;",
       }) {
    SCOPED_TRACE(loop);
    EXPECT_THAT(run_checked(compile_main(loop), "unroll_loops"), UnchangedAndClean());
  }
}

TEST(UnrollLoops, KeepsJumpsThatDependOnTheInputs) {
  auto shader = compile_main(R"(
    for (uint i = 0u; i < 3u; ++i) { if (w[i] == 1u) continue; if (w[i] == 2u) break; w[3] = w[3] * 3u + i; })");
  EXPECT_THAT(run_checked(shader, "unroll_loops"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "imul"), 3);
  EXPECT_EQ(words_after(shader, {1, 0, 2, 1}), "00000001 00000000 00000002 00000004");
  EXPECT_THAT(run_checked(shader, "unroll_loops"), UnchangedAndClean());
}

TEST(UnrollLoops, UnrollsANestWhoseInnerBoundIsTheOuterCounter) {
  auto shader = compile_main("for (int i = 0; i < 3; ++i) for (int j = 0; j <= i; ++j) w[j] *= 3u;");
  for (const char* pass : {"unroll_loops", "propagate_constants", "unroll_loops"}) {
    EXPECT_THAT(run_checked(shader, pass), ChangedAndClean());
  }
  EXPECT_EQ(count_of(shader, "loop"), 0);
  EXPECT_EQ(count_of(shader, "imul"), 6);
}

TEST(UnrollLoops, FreesItsTrialConstantsUnlessTheFaultIsPlanted) {
  auto shader = compile_main("for (uint i = 0u; i < 100u; ++i) w[0] += i;");
  alloc::sweep(*shader);
  EXPECT_FALSE(tree::unroll_loops(*shader));
  EXPECT_FALSE(alloc::sweep(*shader));

  const PlantedFault fault(Fault::kTrialConstantsOnShader);
  EXPECT_THAT(run_checked(shader, "unroll_loops"), UnchangedAndClean());
  EXPECT_TRUE(alloc::sweep(*shader));
}

std::string sampler_loop_error(std::string_view loop) {
  return error_of(R"(#version 110
    uniform sampler2D maps[8]; uniform int count; varying vec2 uv;
    vec4 tap(sampler2D map) { if (uv.x < 0.0) return vec4(0); return texture2D(map, uv); }
    void main() { vec4 sum = vec4(0);)" +
                      std::string(loop) + "gl_FragColor = sum; }",
                  Stage::kFragment);
}

TEST(UnrollLoops, MakesTheIndexOfAnArrayOfSamplersConstant) {
  EXPECT_EQ(sampler_loop_error("for (int i = 0; i < 200; i++) sum += tap(maps[i / 25]);"), "");
  EXPECT_EQ(sampler_loop_error("for (int i = 0; i < 8 && i < count; i++) sum += tap(maps[i]);"), "");
  EXPECT_EQ(sampler_loop_error(R"(
    for (int i = 0; i < 2; i++) {
      for (int j = 0; j < 4; j++) {
        if (sum.x > 1.0) continue;
        if (sum.y > 1.0) break;
        if (sum.z > 1.0) return;
        sum += tap(maps[i * 4 + j]);
      }
    })"),
            "");
  EXPECT_NE(sampler_loop_error("for (int i = 0; i < count; i++) sum += tap(maps[i]);"), "");
}

}  // namespace
}  // namespace shakedown::test
