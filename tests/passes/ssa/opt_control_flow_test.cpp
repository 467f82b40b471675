// The optimisations that remove ifs and loops.

#include <fmt/core.h>

#include "core/alloc/listener.h"
#include "core/ssa/builder.h"
#include "core/support/limits.h"
#include "passes/ssa/passes.h"
#include "tests/support/shaders.h"

namespace shakedown::ssa {
namespace {

using test::ChangedAndClean;
using test::compile;
using test::operations;
using test::run_checked;
using test::UnchangedAndClean;
using testing::AnyOf;
using testing::Contains;
using testing::Not;

ShaderPtr main_in_ssa(std::string_view body) {
  return compile(fmt::format("void main() {{ {} }}", body),
                 {"lower_vars_to_ssa", "opt_copy_prop", "opt_remove_phis", "opt_constant_folding", "opt_dce"});
}

ShaderPtr ready_to_unroll(std::string_view body) {
  ShaderPtr shader = main_in_ssa(body);
  opt_dead_cf(*shader);
  return shader;
}

TEST(OptDeadCf, TakesConstantBranchesThatDecideEachOther) {
  auto shader = main_in_ssa(R"(
    bool a = true, b = w[0] > 2u;
    if (a) b = false;
    if (b) w[1] = w[2] * w[3]; else w[1] = 2u;)");
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("if", "phi", "imul"))));
}

TEST(OptDeadCf, DropsWhatFollowsAJumpThatIsAlwaysTaken) {
  auto shader = main_in_ssa(R"(
    bool stop = true;
    uint sum = w[0];
    while (w[1] < 100u) {
      sum += 3u;
      if (stop) break;
      sum *= w[2];
    }
    w[0] = sum;)");
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("imul")));
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), UnchangedAndClean());
}

TEST(OptDeadCf, RemovesIfsAndLoopsThatNothingNeeds) {
  auto shader = main_in_ssa(R"(
    uint sum = 0u;
    for (uint i = 0u; i < (w[0] & 7u); ++i) {
      if (w[i] == 3u) break;
      if (w[i] > 5u) sum += i;
    }
    w[0] = 1u;)");
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("if", "loop"))));
}

TEST(OptDeadCf, KeepsALoopWhoseValueIsOnlyALaterCondition) {
  auto shader = main_in_ssa(R"(
    uint i = 0u;
    bool odd;
    do { odd = (w[i] & 1u) != 0u; } while (++i < (w[7] & 3u));
    if (odd) w[0] = 77u;)");
  EXPECT_FALSE(run_checked(shader, "opt_dead_cf").finding);
  EXPECT_THAT(operations(shader), Contains("loop"));
}

TEST(OptDeadCf, KeepsALoopWithNoWayOut) {
  auto shader =
      main_in_ssa("if (w[0] == 12345u) { for (;;) {} w[2] = 1u; } w[1] = 1u; if (w[3] == 12345u) for (;;) w[4]++;");
  EXPECT_FALSE(run_checked(shader, "opt_dead_cf").finding);
  EXPECT_THAT(operations(shader), Contains("loop"));
  EXPECT_THAT(operations(shader), Contains("store").Times(2));
}

TEST(OptDeadCf, UnwrapsALoopThatRunsOnce) {
  auto shader = main_in_ssa(R"(
    uint a = w[0];
    for (;;) {
      if (a > 2u) { a *= 3u; break; } else { a += 7u; break; }
    }
    w[0] = a;)");
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("loop", "break"))));
}

TEST(OptDeadCf, TurnsEarlyBreaksFromALoopThatRunsOnceIntoIfs) {
  auto shader = main_in_ssa(R"(
    uint a = w[0];
    for (;;) {
      if (a > 5u) break;
      a *= 3u;
      if ((w[1] & 1u) == 0u) { a += 1u; break; }
      a ^= w[2];
      break;
    }
    w[0] = a;)");
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("loop", "break"))));
}

TEST(OptDeadCf, RemovesTrailingContinues) {
  auto shader = main_in_ssa(R"(
    uint i = 0u, a = w[0];
    while (i < 4u) {
      if (w[++i] > 2u) { a *= 3u; continue; } else { a += 7u; }
    }
    w[0] = a;)");
  ASSERT_THAT(operations(shader), Contains("continue"));
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("continue")));
}

TEST(OptPeepholeSelect, FlattensNestedIfsInOneRun) {
  auto shader = main_in_ssa(R"(
    uint a = w[0];
    uvec2 b = uvec2(w[1], w[2]);
    if (a > 2u) { if (a > 4u) b = b.yx; else b += a; } else { a = 9u; }
    w[0] = a; w[1] = b.x; w[2] = b.y;)");
  EXPECT_THAT(run_checked(shader, "opt_peephole_select"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("if", "phi"))));
}

TEST(OptPeepholeSelect, FlattensEmptyArmsAndArmsThatMayGivePoison) {
  for (const char* value : {"b", "b << a"}) {
    auto shader = main_in_ssa(fmt::format("uint a = w[0], b = w[1], c = 5u; if (a < 32u) c = {}; w[0] = c;", value));
    EXPECT_THAT(run_checked(shader, "opt_peephole_select"), ChangedAndClean());
    EXPECT_THAT(operations(shader), Contains("select"));
  }
}

TEST(OptPeepholeSelect, LeavesArmsThatMayTrapOrWriteOrAreLong) {
  for (const char* arm : {"b = 100u / a;", "b = list[a];", "b = w[1000];", "w[2] = b;", "return;",
                          "b = ((((a * b + a) * b + a) * b + a) * b + a) * b + a;"}) {
    auto shader = main_in_ssa(
        fmt::format("uint list[4], a = w[0], b = w[1]; list[b & 3u] = a; if (a - 1u < 3u) {{ {} }} w[0] = b;", arm));
    EXPECT_THAT(run_checked(shader, "opt_peephole_select"), UnchangedAndClean()) << arm;
  }
}

TEST(OptLoopUnroll, MakesOneCopyForEachTrip) {
  struct Case {
    const char* loop;
    int trips;
  };
  for (const auto [loop, trips] : {
           Case{"for (int i = 0; i < 4; ++i) STEP;", 4},
           Case{"for (int i = 4; i < 4; ++i) STEP;", 0},
           Case{"for (uint i = 81u; i != 0u; i >>= 2) STEP;", 4},
           Case{"for (uint8_t i = uint8_t(250); i > uint8_t(9); i += uint8_t(2)) STEP;", 3},
           Case{"int i = 7; do STEP; while (--i > 7);", 1},
           Case{"int i = 0; do STEP; while (++i < 3); sum += i;", 3},
           Case{"for (int i = 1;; i *= 3) { if (i > 20) { sum ^= i; break; } STEP; }", 3},
           Case{"for (int i = 0; i < 2; ++i) for (int j = 0; j < 3; ++j) STEP;", 6},
           Case{"for (int j = 0; j < 4; ++j) for (int i = 0; i < j; ++i) STEP;", 6},
       }) {
    auto shader = ready_to_unroll(
        fmt::format("\n#define STEP sum = bitfieldReverse(sum + uint(i))\nuint sum = w[0]; {} w[0] = sum;", loop));
    EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), ChangedAndClean()) << loop;
    EXPECT_THAT(operations(shader), Not(Contains(AnyOf("loop", "if")))) << loop;
    EXPECT_THAT(operations(shader), Contains("bit_reverse").Times(trips)) << loop;
  }
}

TEST(OptLoopUnroll, SwapsValuesFromTripToTrip) {
  auto shader = ready_to_unroll(R"(
    uint a = w[0], b = w[1];
    for (int i = 0; i < 3; ++i) { uint t = a; a = b; b = t; }
    w[0] = a; w[1] = b;)");
  EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("phi")));
}

TEST(OptLoopUnroll, KeepsOtherExitsAndContinues) {
  for (const char* jumps :
       {"if (w[i] > 1u) { if ((w[i] & 1u) == 0u) break; sum += 5u; }", "if (w[i] == 3u) return;",
        "if ((w[i] & 1u) == 0u) continue;", "if ((w[i] & 1u) == 0u) continue; if ((w[i] & 2u) == 0u) break;"}) {
    auto shader = ready_to_unroll(fmt::format(
        "uint sum = w[0], i; for (i = 0u; i < 4u; ++i) {{ {} sum = bitfieldReverse(sum + i); }} w[0] = sum; w[1] = i;",
        jumps));
    EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), ChangedAndClean()) << jumps;
    EXPECT_THAT(operations(shader), Contains("bit_reverse").Times(4)) << jumps;
  }
}

TEST(OptLoopUnroll, DeclinesWhatIsUnknownOrTooLong) {
  for (const char* bound : {"(w[0] & 3u)", "33u", "1000u"}) {
    auto shader = ready_to_unroll(fmt::format("for (uint i = 0u; i < {}; ++i) w[1] += i;", bound));
    EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), UnchangedAndClean()) << bound;
  }
}

struct ByteCount : alloc::Listener {
  void made(const alloc::Header& block, const alloc::Header*) override { bytes += block.size; }
  void freed(const alloc::Header&) override {}

  size_t bytes = 0;
};

// Each round makes the function's dominance anew, and all that is freed in a step is held until it ends.
TEST(OptLoopUnroll, UnrollsARowOfDependentLoopsInAFewRounds) {
  const auto bytes_for = [](int loops) {
    std::string body = "uint n = 2u, sum;";
    for (int loop = 0; loop < loops; ++loop) body += "sum = 0u; for (uint i = 0u; i < n; ++i) sum += 2u * i; n = sum;";
    auto shader = ready_to_unroll(body + "w[0] = n;");
    ByteCount count;
    EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), ChangedAndClean());
    EXPECT_THAT(operations(shader), Not(Contains("loop")));
    return count.bytes;
  };
  EXPECT_LT(bytes_for(200), 5 * bytes_for(50));
}

TEST(OptLoopUnroll, KeepsTheResultOfALoopWithASecondExit) {
  auto shader = ready_to_unroll(R"(
    uint n = 0u, m = 0u;
    while (n < 3u) ++n;
    for (; m < n; ++m) { if ((w[m] & 1u) == 0u) break; }
    w[0] = m;)");
  EXPECT_THAT(run_checked(shader, "opt_loop_unroll"), ChangedAndClean());
}

TEST(OptLoopUnroll, StopsANestFromExploding) {
  std::string body;
  for (const char* counter : {"a", "b", "c", "d", "e", "f"}) {
    body += fmt::format("for (int {0} = 0; {0} < 30; ++{0}) ", counter);
  }
  auto shader = ready_to_unroll(body + "w[0] += f;");
  EXPECT_TRUE(opt_loop_unroll(*shader));
  EXPECT_THAT(operations(shader), Contains("loop").Times(5));
  EXPECT_FALSE(opt_loop_unroll(*shader));
}

// A counted loop that has a continue, inside `depth` ifs.
ShaderPtr deep_loop_with_a_continue(uint32_t depth) {
  ShaderPtr shader = make_shader(Stage::kCompute);
  Builder b(shader->entry_point());
  Value& unknown = b.load(b.local(numeric_type(ValueType::boolean())));
  Register& counter = b.reg(ValueType::integer(32));
  for (uint32_t level = 0; level < depth; ++level) b.begin_if(unknown);

  b.store_register(counter, b.integer(0));
  b.begin_loop();
  b.store_register(counter, b.alu(Op::kIAdd, {b.load_register(counter), b.integer(1)}));
  If& exit = b.begin_if(b.alu(Op::kIEq, {b.load_register(counter), b.integer(3)}));
  b.jump(JumpKind::kBreak);
  b.end(exit);
  b.begin_if(unknown);
  b.jump(JumpKind::kContinue);
  regs_to_ssa(*shader);
  return shader;
}

TEST(OptLoopUnroll, StaysWithinTheLimitOnNesting) {
  EXPECT_TRUE(opt_loop_unroll(*deep_loop_with_a_continue(limits::kControlFlowDepth - 4)));
  EXPECT_FALSE(opt_loop_unroll(*deep_loop_with_a_continue(limits::kControlFlowDepth - 2)));
}

}  // namespace
}  // namespace shakedown::ssa
