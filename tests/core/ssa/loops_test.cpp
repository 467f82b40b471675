#include "core/ssa/loops.h"

#include <fmt/core.h>

#include "oracles/folding.h"
#include "tests/support/shaders.h"

namespace shakedown::ssa {
namespace {

constexpr uint32_t kMaxTripCount = 300;

ShaderPtr in_ssa(std::string_view body) {
  return test::compile(fmt::format("void main() {{ {} }}", body), {"lower_vars_to_ssa", "opt_dead_cf"});
}

LoopInfo analyze(const ShaderPtr& shader, size_t index = 0) {
  return analyze_loop(*collect_constructs<Loop>(shader->entry_point().blocks()).at(index), kMaxTripCount);
}

std::optional<uint32_t> trip_count(std::string_view body, size_t index = 0) {
  const ShaderPtr shader = in_ssa(body);
  const LoopInfo info = analyze(shader, index);
  return info.limiting_exit() != nullptr ? info.limiting_exit()->trip_count : std::nullopt;
}

TEST(Loops, CountsEveryComparisonStepAndSize) {
  const std::vector<std::pair<const char*, uint32_t>> cases = {
      {"int i = 0; i < 10; i += 3", 4},
      {"int i = 0; i <= 9; i += 3", 4},
      {"int i = 5; i >= -5; --i", 11},
      {"int i = 5; i < 5; ++i", 0},
      {"uint i = 3u; i < 4u; --i", 4},
      {"uint i = 1u; i != 0u; i <<= 4", 8},
      {"int i = -64; !(i == -1); i >>= 1", 6},
      {"int i = 1; 100 > i * i; i *= 2", 4},
      {"int8_t i = int8_t(120); i > int8_t(0); ++i", 8},
      {"uint16_t i = uint16_t(0); i != uint16_t(512); i += uint16_t(33024)", 2},
      {"uint64_t i = 1ul << 31; i < 1ul << 34; i += i", 3},
      {"float i = 0.0; i < 1.0; i += 0.25", 4},
      {"ivec2 i = ivec2(0, 10); i.x < i.y; i += ivec2(1, -1)", 5},
  };
  for (const auto& [header, trips] : cases) {
    EXPECT_EQ(trip_count(fmt::format("for ({}) ++w[0];", header)), trips) << header;
  }
}

TEST(Loops, CountsNoTripThatLeavesAtTheBottom) {
  EXPECT_EQ(trip_count("int i = 0; do ++w[0]; while (++i < 3);"), 2U);
  EXPECT_EQ(trip_count("int i = 9; do ++w[0]; while (++i < 3);"), 0U);
}

TEST(Loops, GivesNoCountThatItCannotProve) {
  for (const char* loop : {
           "for (uint i = w[1] & 3u; i < 4u; ++i) ++w[0];",
           "for (uint i = 0u; i < (w[1] & 3u); ++i) ++w[0];",
           "for (uint i = 0u; i < 4u; i += (w[1] & 1u) + 1u) ++w[0];",
           "for (uint i = 0u; i < 301u; ++i) ++w[0];",
           "for (int i = 2; 6 / i < 100; --i) if (++w[0] != 0u) return;",
           "for (uint i = 0u;; ++i) { if ((++w[0] & 1u) == 0u) continue; if (i >= 3u) break; }",
       }) {
    EXPECT_EQ(trip_count(loop), std::nullopt) << loop;
  }
}

TEST(Loops, AcceptsStepsOnTwoBranchesOnlyIfTheyAreEqual) {
  constexpr std::string_view kLoop =
      "ivec3 s = ivec3(2, 3, 2); for (int i = 0; i < 6;) if ((++w[0] & 1u) == 0u) i += s.x; else i += s.{};";
  EXPECT_EQ(trip_count(fmt::format(kLoop, "z")), 3U);
  EXPECT_EQ(trip_count(fmt::format(kLoop, "y")), std::nullopt);
}

TEST(Loops, DoesNotMistakeTheLastRunOfAnInnerLoopForThisOne) {
  constexpr std::string_view kNest = R"(
    int last = 0;
    do {
      int i = 0, seen;
      for (;; ++i) {
        seen = i;
        if (last == 0) break;
        if (w[1] != 77u) break;
      }
      last = seen;
    } while (++w[0] % 4u != 0u);)";
  EXPECT_EQ(trip_count(kNest, 1), std::nullopt);
}

TEST(Loops, ListsExitsAndTheVariablesBehindTheLeastCount) {
  const ShaderPtr shader = in_ssa(R"(
    for (int i = 0, j = 20, other = 0; i < 10; ++i, j -= 5, ++other) {
      if (w[0] == 77u) break;
      if (w[1] == 77u) { if (w[2] == 77u) break; }
      if (j == 5) break;
      w[3] += other;
    })");
  const LoopInfo info = analyze(shader);
  EXPECT_EQ(info.jumps.breaks.size(), 4U);
  ASSERT_EQ(info.exits.size(), 3U);
  EXPECT_EQ(info.exits[0].trip_count, 10U);
  EXPECT_EQ(info.exits[1].trip_count, std::nullopt);
  ASSERT_EQ(info.limiting_exit(), &info.exits[2]);
  EXPECT_EQ(info.exits[2].trip_count, 3U);
  ASSERT_EQ(info.exits[2].induction_variables.size(), 1U);
  EXPECT_EQ(info.exits[2].induction_variables[0].first.bits[0], 20U);
  EXPECT_EQ(info.exits[2].induction_variables[0].last.bits[0], 5U);
}

TEST(Loops, ShowsItsArithmeticToTheFoldingOracle) {
  const ShaderPtr shader = in_ssa("for (int i = 0; i < 4; ++i) ++w[0];");
  FoldingOracle oracle;
  analyze(shader);
  EXPECT_EQ(oracle.compared(), 9U);  // Five comparisons and four steps.
  EXPECT_FALSE(oracle.take_finding());
}

}  // namespace
}  // namespace shakedown::ssa
