// The passes on values: out of SSA and back, scalarising, and the sweep.

#include "core/ssa/shader.h"
#include "core/support/faults.h"
#include "passes/properties.h"
#include "passes/ssa/live_ranges.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

constexpr std::string_view kVectorLoop = R"(void main() {
  uvec3 v = uvec3(w[1], w[2], 3);
  for (uint i = 0; i < 3; ++i) v = v.yzx + v * 3;
  w[0] = v.x ^ v.y ^ v.z;
})";

ssa::ShaderPtr out_of_ssa(std::string_view text) {
  auto shader = compile(text, {"lower_vars_to_ssa"});
  EXPECT_FALSE(holds(kNoPhis, *shader));
  EXPECT_THAT(run_checked(shader, "from_ssa"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("phi")));
  return shader;
}

TEST(LiveRange, OverlapsOnlyWhereAPointIsShared) {
  ssa::LiveRange holed;
  holed.add(10, 12);
  holed.add(0, 3);
  ssa::LiveRange hole;
  hole.add(4, 9);
  EXPECT_FALSE(holed.overlaps(hole));
  ssa::LiveRange point;
  point.add(9, 9);
  EXPECT_FALSE(point.overlaps(holed));
  holed.absorb(hole);
  EXPECT_TRUE(point.overlaps(holed));
}

TEST(FromSsa, GivesOneRegisterToAWebOfPhis) {
  auto shader = out_of_ssa(R"(void main() {
    uint x = w[1] & 15;
    while (x < 40) { if ((x & 1) == 0) x += 3; else if ((x & 2) == 0) x *= 2; else x += 1; }
    w[0] = x;
  })");
  EXPECT_EQ(shader->entry_point().registers().size(), 1U);
  EXPECT_THAT(operations(shader), Contains("store_register").Times(4));
}

TEST(FromSsa, KeepsASwapAndARotation) {
  auto shader = out_of_ssa(R"(void main() {
    uint a = w[1], b = 2;
    uint16_t x = uint16_t(w[2]), y = 4us, z = 5us;
    for (uint i = 0; i <= (w[3] & 3); ++i) { uint t = a; a = b; b = t; uint16_t u = x; x = y; y = z; z = u; }
    w[0] = a; w[1] = b; w[2] = x; w[3] = y * 16 + z;
  })");
  EXPECT_EQ(shader->entry_point().registers().size(), 6U);
}

TEST(FromSsa, DoesNotLoseTheCopyOfAnOldValue) {
  out_of_ssa(R"(void main() {
    uint x = w[1] & 3, old;
    while (true) { old = x; x += 2; if (x > 9) break; }
    w[0] = old * 100 + x;
  })");
}

TEST(FromSsa, SeparatesASourceThatOutlivesItsPhi) {
  out_of_ssa(R"(void main() {
    uint start = w[1] & 3, x = start, y = start;
    while (x < 9) { x += 2; y *= 3; }
    w[0] = start; w[1] = x; w[2] = y;
  })");
}

TEST(FromSsa, ReadsAConditionAfterTheCopies) {
  out_of_ssa(R"(void main() {
    bool odd = (w[1] & 1) == 1;
    for (uint i = 0; i < 3; ++i) { bool was = odd; odd = !odd; if (was) w[0] = w[0] * 5 + i; }
  })");
}

TEST(RegsToSsa, UndoesFromSsa) {
  auto shader = out_of_ssa(kVectorLoop);
  ASSERT_FALSE(holds(kNoScalarRegisters, *shader));
  EXPECT_THAT(run_checked(shader, "regs_to_ssa"), ChangedAndClean());
  EXPECT_THAT(operations(shader), AllOf(Contains("phi"), Not(Contains("load_register"))));
}

TEST(RegsToSsa, KeepsOnlyTheArraysWithADynamicIndex) {
  auto shader = compile(R"(void main() {
    uint direct[2], dynamic[3];
    direct[0] = 1; direct[1] = w[1];
    if (w[2] > 4) direct[0] = 8;
    dynamic[0] = direct[0]; dynamic[1] = direct[1]; dynamic[2] = 6;
    w[0] = dynamic[w[3] % 3];
  })",
                        {"lower_locals_to_regs"});
  EXPECT_THAT(run_checked(shader, "regs_to_ssa"), ChangedAndClean());
  ASSERT_EQ(shader->entry_point().registers().size(), 1U);
  EXPECT_EQ(shader->entry_point().registers().first()->length, 3U);
  EXPECT_THAT(run_checked(shader, "regs_to_ssa"), UnchangedAndClean());
}

TEST(RegsToSsa, ItsPlantedFaultIsSeen) {
  auto shader = out_of_ssa(kVectorLoop);
  const PlantedFault fault(Fault::kPhiSourceOnShader);
  EXPECT_EQ(run_checked(shader, "regs_to_ssa").finding.value_or(Finding()).rule, "wrong-owner");
}

TEST(LowerPhisToScalar, SplitsALoopCarriedVector) {
  auto shader = compile(kVectorLoop, {"lower_vars_to_ssa"});
  ASSERT_FALSE(holds(kNoVectorPhis, *shader));
  EXPECT_THAT(run_checked(shader, "lower_phis_to_scalar"), ChangedAndClean());
  EXPECT_TRUE(holds(kNoVectorPhis, *shader));
  EXPECT_THAT(run_checked(shader, "lower_phis_to_scalar"), UnchangedAndClean());
}

TEST(LowerPhisToScalar, SplitsPhisThatFeedEachOther) {
  auto shader = compile(R"(void main() {
    uvec2 a = uvec2(w[1], 1), b = uvec2(2, w[2]);
    for (uint i = 0; i <= (w[3] & 3); ++i) { uvec2 t = a; a = b; b = t; }
    w[0] = a.x; w[1] = a.y; w[2] = b.x;
  })",
                        {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "lower_phis_to_scalar"), ChangedAndClean());
  EXPECT_TRUE(holds(kNoVectorPhis, *shader));
}

TEST(LowerPhisToScalar, ItsPlantedFaultIsSeen) {
  auto shader = compile(kVectorLoop, {"lower_vars_to_ssa"});
  const PlantedFault fault(Fault::kPhiSourceOnShader);
  EXPECT_EQ(run_checked(shader, "lower_phis_to_scalar").finding.value_or(Finding()).rule, "wrong-owner");
}

TEST(LowerAluToScalar, SplitsSwizzlesConversionsAndScalarOperands) {
  auto shader = compile(R"(void main() {
    uvec3 v = uvec3(w[1], w[2], w[3]);
    u16vec3 narrow = u16vec3(bitfieldExtract(v.zxy, 3, 9) << u8vec3(1, 2, 3));
    v = mix(v, uvec3(narrow), lessThan(v, v.yzx));
    w[0] = v.x; w[1] = v.y; w[2] = v.z;
  })");
  EXPECT_THAT(run_checked(shader, "lower_alu_to_scalar"), ChangedAndClean());
  EXPECT_THAT(operations(shader),
              AllOf(Contains("ubitfield_extract").Times(3), Contains("shl").Times(3), Contains("select").Times(3)));
  EXPECT_THAT(run_checked(shader, "lower_alu_to_scalar"), UnchangedAndClean());
}

TEST(LowerAluToScalar, ExpandsReductions) {
  auto shader = compile(R"(void main() {
    uvec4 v = uvec4(w[1], w[2], w[3], w[0]) & 7;
    w[0] = uint(dot(vec4(v), vec4(v.wzyx)));
    w[1] = uint(all(lessThan(v.xyz, uvec3(6)))) + 2 * uint(any(equal(v.xy, v.zw)));
  })");
  EXPECT_THAT(run_checked(shader, "lower_alu_to_scalar"), ChangedAndClean());
  EXPECT_THAT(operations(shader), AllOf(Contains("fmul").Times(4), Contains("fadd").Times(3), Contains("band").Times(2),
                                        Contains("bor").Times(1), Not(Contains("dot"))));
}

TEST(LowerAluToScalar, KeepsPreciseWhereItWas) {
  auto shader = compile(R"(
    layout(binding = 1) buffer Results { vec2 square, difference; };
    void main() {
      vec2 v = vec2(w[1] & 7, w[2] & 7);
      precise vec2 exact = v * v;
      square = exact;
      difference = v - v.yx;
    })");
  EXPECT_THAT(run_checked(shader, "lower_alu_to_scalar"), ChangedAndClean());
  std::vector<std::string_view> precise;
  for (const ssa::Alu* alu : ssa::collect<ssa::Alu>(shader->entry_point().blocks())) {
    if (alu->is_precise()) precise.push_back(alu->name());
  }
  EXPECT_THAT(precise, AllOf(Contains("fmul").Times(2), Not(Contains("fsub"))));
}

TEST(Sweep, FreesGarbageAndMakesIdsDense) {
  auto shader = compile(kVectorLoop, {"lower_vars_to_ssa"});
  const ssa::Function& main = shader->entry_point();
  ASSERT_GT(main.value_count(), ssa::collect(main.blocks()).size());
  EXPECT_THAT(run_checked(shader, "sweep"), ChangedAndClean());
  EXPECT_EQ(main.value_count(), ssa::collect(main.blocks()).size());
  EXPECT_THAT(run_checked(shader, "sweep"), UnchangedAndClean());
}

TEST(Properties, EachHasAName) {
  for (const Pass& pass : all_passes()) {
    if (pass.establishes != 0)
      EXPECT_THAT(name_of(static_cast<Property>(pass.establishes)), testing::StartsWith("no "));
  }
}

TEST(LowerAluToScalar, LeavesAShaderOfVeryManyVectorOperations) {
  std::string text = "void main() { uvec2 v = uvec2(w[0], w[1]);";
  for (int line = 0; line < 2100; ++line) text += "v = (v * v + v ^ v) - v;";
  EXPECT_THAT(test::run_checked(test::compile(text + "w[2] = v.x; }"), "lower_alu_to_scalar"),
              test::UnchangedAndClean());
}

}  // namespace
}  // namespace shakedown::test
