// The passes that take variables apart: lower_var_copies, lower_vars_to_ssa, lower_locals_to_regs and
// lower_indirect_derefs.

#include <fmt/core.h>

#include "core/ssa/builder.h"
#include "core/support/faults.h"
#include "passes/properties.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

// The variable of each access to `storage` in the entry point.
std::vector<std::string> accessed(const ssa::ShaderPtr& shader, Storage storage = Storage::kFunction) {
  std::vector<std::string> names;
  for (const ssa::Instruction* instruction : ssa::collect(shader->entry_point().blocks())) {
    for (const ssa::Deref& deref : instruction->derefs()) {
      if (deref.storage() == storage) names.emplace_back(deref.variable()->name.view());
    }
  }
  return names;
}

std::vector<uint32_t> register_lengths(const ssa::ShaderPtr& shader) {
  std::vector<uint32_t> lengths;
  for (const ssa::Register& reg : shader->entry_point().registers()) lengths.push_back(reg.length);
  return lengths;
}

// `w[1]` is never so large, so the accesses past the ends are never run.
constexpr std::string_view kOutOfRange = R"(void main() {
  uint a[2] = {w[2], 6};
  uvec2 v = uvec2(w[3], 7);
  int far = 9, before = -1;
  if ((w[1] & 1) > 1) { a[far] = v[before]; v[far] = a[before]; }
  w[0] = a[0] + a[1] + v.x + v.y;
})";

TEST(LowerVarCopies, SplitsNestedAggregatesAcrossLayouts) {
  auto shader = compile(R"(
    struct Bone { mat2x3 m; uvec2 ids[2]; };
    layout(binding = 1, std140, row_major) buffer Bones { Bone bones[2]; };
    void main() { Bone a = bones[w[1] & 1]; Bone b = a; bones[0] = b; bones[1] = bones[w[2] & 1]; })");
  ASSERT_FALSE(holds(kNoCopies, *shader));
  EXPECT_THAT(run_checked(shader, "lower_var_copies"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("copy")));
}

TEST(LowerVarCopies, LeavesAHugeCopy) {
  auto shader = compile("void main() { uint a[20000], b[20000]; a[7] = w[1]; b = a; w[0] = b[7]; }");
  EXPECT_THAT(run_checked(shader, "lower_var_copies"), UnchangedAndClean());
  EXPECT_THAT(operations(shader), Contains("copy"));
  EXPECT_TRUE(holds(kNoCopies, *shader));
}

constexpr std::string_view kLoop = R"(void main() {
  uint sum = 0;
  for (uint i = 0; i < 4; ++i) { if (((w[1] >> i) & 1) != 0) sum += i; }
  w[0] = sum;
})";

TEST(LowerVarsToSsa, PlacesPhisAndRemovesTheLocals) {
  auto shader = compile(kLoop);
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("phi"));
  EXPECT_TRUE(shader->entry_point().locals().empty());
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), UnchangedAndClean());
}

TEST(LowerVarsToSsa, KeepsOnlyWhatADynamicIndexCanReach) {
  auto shader = compile(R"(
    struct Pair { uint x, y; };
    void main() {
      Pair a[2];
      a[0].x = 1; a[1].x = 2; a[0].y = 3; a[1].y = w[2];
      w[0] = a[w[1] & 1].x + a[0].y + a[1].y;
    })");
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(accessed(shader), ElementsAre("a", "a", "a"));
}

TEST(LowerVarsToSsa, ExtractsAndInsertsComponents) {
  auto shader = compile(R"(void main() {
    uvec3 v;
    v.x = w[1]; v.y = 5; v.z = 6;
    v[w[2] % 3] = 9;
    w[0] = v[w[3] % 3] + v.z;
  })");
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(accessed(shader), IsEmpty());
  EXPECT_THAT(operations(shader), AllOf(Contains("vector_insert"), Contains("vector_extract")));
}

TEST(LowerVarsToSsa, KeepsWhatACallCanWrite) {
  auto shader = compile("void set(inout uint p) { p += 4; } void main() { uint x = w[1]; set(x); w[0] = x; }");
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(accessed(shader), AllOf(Not(IsEmpty()), Each("param")));
}

TEST(LowerVarsToSsa, PromotesOnlyThePrivatesThatNoCalleeNames) {
  auto shader = compile(R"(
    uint mine, ours;
    void bump() { ours += 1; }
    void main() { mine = w[1]; ours = w[2]; bump(); w[0] = mine * ours; })");
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(accessed(shader, Storage::kPrivate), ElementsAre("ours", "ours"));
}

TEST(LowerVarsToSsa, StartsFromTheInitializer) {
  auto shader = compile(R"(
    struct S { uint a; uvec2 b[2]; };
    void main() { S s; if ((w[1] & 1) == 0) s.b[1].x = 9; w[0] = s.b[1].x * 16 + s.b[1].y; })");
  Variable& local = *shader->entry_point().locals().first();
  local.initializer.assign(local, std::array<uint64_t, 5>{1, 2, 3, 4, 5});
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("undef")));
}

TEST(LowerVarsToSsa, BearsConstantIndicesOutOfRange) {
  auto shader = compile(kOutOfRange, {"lower_var_copies", "lower_vars_to_ssa"});
  EXPECT_THAT(accessed(shader), Each("a"));
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), UnchangedAndClean());
}

TEST(LowerVarsToSsa, ItsPlantedFaultIsSeen) {
  auto shader = compile(kLoop);
  const PlantedFault fault(Fault::kPhiSourceOnShader);
  EXPECT_EQ(run_checked(shader, "lower_vars_to_ssa").finding.value_or(Finding()).rule, "wrong-owner");
}

TEST(LowerLocalsToRegs, FlattensArraysOfStructsOfArrays) {
  auto shader = compile(R"(
    struct S { uvec2 a[3]; uint b; };
    void main() {
      S s[4];
      for (uint i = 0; i < 4; ++i) { s[i].b = i; for (uint j = 0; j < 3; ++j) s[i].a[j] = uvec2(i, j); }
      s[2].a[w[1] % 3].y = 50;
      s[w[2] & 3].a[1][w[3] & 1] = 70;
      w[0] = s[w[1] & 3].a[w[2] % 3].y + s[2].a[1].x + s[w[3] & 3].b;
    })",
                        {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "lower_locals_to_regs"), ChangedAndClean());
  EXPECT_THAT(register_lengths(shader), UnorderedElementsAre(12, 4));
  EXPECT_TRUE(shader->entry_point().locals().empty());
}

TEST(LowerLocalsToRegs, TakesMatricesAndIndicesOfAnySize) {
  auto shader = compile(R"(void main() {
    mat3x2 m[2];
    for (int16_t i = 0s; i < 6s; ++i) m[i / 3s][i % 3s] = vec2(i, 8);
    w[0] = uint(m[int8_t(w[1] & 1)][uint16_t(w[2] % 3)].x);
  })");
  EXPECT_THAT(run_checked(shader, "lower_locals_to_regs"), ChangedAndClean());
  EXPECT_THAT(register_lengths(shader), UnorderedElementsAre(6, 0));
}

TEST(LowerLocalsToRegs, LeavesWhatIsPassedToACall) {
  auto shader = compile("void set(out uint p) { p = 4; } void main() { uint x; set(x); w[0] = x; }");
  EXPECT_THAT(run_checked(shader, "lower_locals_to_regs"), ChangedAndClean());
  EXPECT_THAT(accessed(shader), AllOf(Not(IsEmpty()), Each("param")));
}

TEST(LowerLocalsToRegs, BearsConstantIndicesOutOfRange) {
  auto shader = compile(kOutOfRange, {"lower_var_copies", "lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "lower_locals_to_regs"), ChangedAndClean());
  EXPECT_THAT(run_checked(shader, "regs_to_ssa"), ChangedAndClean());
}

TEST(LowerLocalsToRegs, ItsPlantedFaultIsSeen) {
  auto shader = compile(kLoop);
  const PlantedFault fault(Fault::kRegisterOnScratch);
  EXPECT_EQ(run_checked(shader, "lower_locals_to_regs").finding.value_or(Finding()).rule, "dangling");
}

size_t indirect_accesses(const ssa::ShaderPtr& shader) {
  size_t count = 0;
  for (const ssa::Instruction* instruction : ssa::collect(shader->entry_point().blocks())) {
    for (const ssa::Deref& deref : instruction->derefs())
      count +=
          std::ranges::all_of(deref.steps(), [](const ssa::Step& step) { return step.constant_index().has_value(); })
              ? 0
              : 1;
  }
  return count;
}

TEST(LowerIndirectDerefs, SearchesEveryDynamicDimension) {
  auto shader = compile(R"(
    uvec3 grid[5];
    void main() {
      for (int i = 0; i < 5; ++i) grid[i] = uvec3(i, i + 10, i + 20);
      grid[w[1] % 5][w[2] % 3] = 99;
      for (int i = 0; i < 15; ++i) w[0] = w[0] * 31 + grid[i / 3][i % 3];
    })");
  EXPECT_THAT(run_checked(shader, "lower_indirect_derefs"), ChangedAndClean());
  EXPECT_EQ(indirect_accesses(shader), 0U);
}

TEST(LowerIndirectDerefs, LeavesLongArraysAndBuffers) {
  auto shader = compile(R"(
    layout(binding = 1) buffer Short { uint four[4]; };
    void main() { uint a[100]; a[w[1] % 100] = four[w[2] & 3]; w[0] = a[w[1] % 100]; })");
  EXPECT_THAT(run_checked(shader, "lower_indirect_derefs"), UnchangedAndClean());
}

TEST(LowerIndirectDerefs, KeepsTheVertexIndexOfATessellationOutput) {
  auto shader = compile(R"(#version 450
    layout(vertices = 3) out;
    layout(location = 0) out uint pairs[][2];
    void main() { pairs[gl_InvocationID][gl_PrimitiveID & 1] = 5; gl_TessLevelInner[gl_PrimitiveID & 1] = 2; })",
                        {}, Stage::kTessellationControl);
  EXPECT_THAT(run_checked(shader, "lower_indirect_derefs"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("if").Times(2));
  EXPECT_EQ(indirect_accesses(shader), 2U);
}

TEST(LowerIndirectDerefs, LeavesAnInterpolation) {
  auto shader = compile(R"(#version 450
    layout(location = 0) in vec4 layers[2];
    layout(location = 2) flat in int which;
    layout(location = 0) out vec4 colour;
    void main() { colour = interpolateAtCentroid(layers[which & 1]) + layers[which & 1]; })",
                        {}, Stage::kFragment);
  EXPECT_THAT(run_checked(shader, "lower_indirect_derefs"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("interpolate_at_centroid").Times(1));
  EXPECT_EQ(indirect_accesses(shader), 1U);
}

TEST(LowerVarsToSsa, TellsApartTheElementsOfALongArray) {
  const auto shader = test::compile(R"(void main() {
    uint a[1000000];
    a[1] = w[0]; a[65] = w[1]; a[4097] = w[2]; a[999999] = w[3];
    w[4] = a[1] + 2u * a[65] + 3u * a[4097] + 5u * a[999999];
  })");
  EXPECT_THAT(test::run_checked(shader, "lower_vars_to_ssa"), test::ChangedAndClean());
  EXPECT_TRUE(shader->entry_point().locals().empty());
}

TEST(LowerVarsToSsa, FindsAWriteThatIsManyBranchesBack) {
  std::string row;
  for (int branch = 0; branch < 40; ++branch) row += "if (w[1] > w[2]) w[2] += 3u;";
  const auto shader = test::compile("void main() { uint x = w[0], y = w[3]; for (uint i = 0u; i < 3u; ++i) {" + row +
                                    "if (w[4] > 5u) { x = 1u; w[5] = x; break; }" + row + "w[6] += y; y = x + i;" +
                                    row + "} w[7] = x + y; }");
  EXPECT_THAT(test::run_checked(shader, "lower_vars_to_ssa"), test::ChangedAndClean());
  EXPECT_THAT(test::run_checked(shader, "from_ssa"), test::ChangedAndClean());
}

// A loop with `count` exits, before each of which it changes one more variable.
std::string loop_with_exits(int count, bool variables_outlive_it) {
  std::string declarations;
  std::string body;
  std::string sum;
  for (int index = 0; index < count; ++index) {
    const std::string name = "v" + std::to_string(index);
    declarations += "uint " + name + " = 0;";
    body += fmt::format("{0} += i; if (w[1] == i) break; w[3] = {0};", name);
    sum += "w[0] += " + name + ";";
  }
  const std::string loop = "for (uint i = 0; i < 2; ++i) {";
  return "void main() {" +
         (variables_outlive_it ? declarations + loop + body + "}" + sum : loop + declarations + body + "}") + "}";
}

TEST(LowerVarsToSsa, LeavesVariablesWhosePhisWouldBeHuge) {
  auto shader = compile(loop_with_exits(200, true));
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
  EXPECT_THAT(accessed(shader), AllOf(Contains("v0"), Contains("v199"), Not(Contains("i"))));
  EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), UnchangedAndClean());
  EXPECT_THAT(run_checked(shader, "lower_locals_to_regs"), UnchangedAndClean());
}

TEST(LowerVarsToSsa, CountsOnlyThePhisThatAreNeeded) {
  for (const std::string& source : {loop_with_exits(200, false), loop_with_exits(40, true)}) {
    auto shader = compile(source);
    EXPECT_THAT(run_checked(shader, "lower_vars_to_ssa"), ChangedAndClean());
    EXPECT_THAT(accessed(shader), IsEmpty());
  }
}

}  // namespace
}  // namespace shakedown::test
