// The optimisations that work on values, and leave control flow alone.

#include <fmt/core.h>

#include "core/ssa/builder.h"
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
using testing::Each;
using testing::ElementsAre;
using testing::Not;

ShaderPtr in_ssa(std::string_view text, Stage stage = Stage::kCompute) {
  return compile(text, {"lower_vars_to_ssa", "opt_copy_prop", "opt_dce"}, stage);
}

std::vector<std::string> needed_operations(const ShaderPtr& shader) {
  opt_dce(*shader);
  return operations(shader);
}

void add_mode(const ShaderPtr& shader, spv::ExecutionMode mode) {
  Environment& environment = shader->environment();
  environment.execution_modes.create(environment, 1);
  environment.execution_modes[0] = {mode, 1, {32}};
}

TEST(OptConstantFolding, FoldsAChainInOneRun) {
  auto shader = in_ssa(R"(void main() {
    ivec2 a = ivec2(3, -4);
    float b = 0.5;
    w[0] = uint(float((a.yx * a + 100).y >> 1) * b);
  })");
  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), ChangedAndClean());
  EXPECT_THAT(needed_operations(shader), Each(AnyOf("constant", "store", "return")));
}

TEST(OptConstantFolding, FollowsBranchesThatDecideEachOther) {
  auto shader = in_ssa("void main() { uint a = 0u; if (a == 0u) a += 1u; if (a != 1u) a = w[1]; w[0] = a * 5u; }");
  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains(AnyOf("phi", "imul"))));
}

TEST(OptConstantFolding, LeavesADivisionByZero) {
  auto shader = in_ssa("void main() { uint zero = 0u; if (w[0] == 77u) w[1] = 5u / zero; }");
  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), UnchangedAndClean());
}

TEST(OptConstantFolding, ReadsAConstantTable) {
  auto shader = compile("void main() { w[0] = 1u; }");
  const Type& row = numeric_type(ValueType::integer(32, 2));
  Variable& table = shader->add_global(shader->types().array(row, 2), Storage::kPrivate, "table");
  table.is_constant = true;
  table.initializer.assign(table, std::array<uint64_t, 4>{10, 11, 12, 13});
  Store& store = *collect<Store>(shader->entry_point().blocks()).front();
  Builder b(Cursor::before(store));
  store.operand(0).set(b.load(Path(table).child(b.alu(Op::kISub, {b.integer(3), b.integer(2)})).child(0)));

  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), ChangedAndClean());
  EXPECT_EQ(store.value().to<Constant>().bits(), 12U);
}

TEST(OptConstantFolding, TurnsAConstantIndexIntoASwizzle) {
  auto shader = in_ssa("void main() { int i = 2; w[0] = (uvec3(w[1], w[2], w[3]) + 1u)[i]; }");
  ASSERT_THAT(operations(shader), Contains("vector_extract"));
  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("vector_extract")));
}

TEST(OptConstantFolding, DoesNotRoundToNearestWhenTheShaderRoundsToZero) {
  auto shader = in_ssa("void main() { float a = 0.1; w[0] = floatBitsToUint(a * 0.3); }");
  add_mode(shader, spv::ExecutionMode::RoundingModeRTZ);
  EXPECT_THAT(run_checked(shader, "opt_constant_folding"), UnchangedAndClean());
}

TEST(OptAlgebraic, GoesOverWhatItBuildsInOneRun) {
  auto shader = in_ssa("void main() { uint three = 3u; w[0] = ((w[1] - three) + three) / 8u * 8u; }");
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), ChangedAndClean());
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), UnchangedAndClean());
  EXPECT_THAT(needed_operations(shader), Each(AnyOf("constant", "load", "iand", "store", "return")));
}

TEST(OptAlgebraic, FollowsSwizzlesBetweenOperations) {
  auto shader = in_ssa(R"(void main() {
    uvec3 a = uvec3(w[0], w[1], w[2]) * w[3];
    uvec3 b = a.zxy + uvec3(1, 20, 300);
    uvec2 c = b.zy + uvec2(4000, 50000);
    w[0] = c.x;
    w[1] = c.y;
  })");
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), ChangedAndClean());
  EXPECT_THAT(needed_operations(shader), Contains("iadd").Times(1));
}

TEST(OptAlgebraic, TellsComponentsApart) {
  auto shader = in_ssa(R"(void main() {
    uvec2 a = uvec2(w[0], w[1]) * w[2];
    uvec2 b = (a ^ a.yx) * uvec2(4, 5);
    w[0] = b.x;
    w[1] = b.y;
  })");
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), UnchangedAndClean());
}

TEST(OptAlgebraic, RearrangesOnlyWhatIsNotPrecise) {
  const std::string body = " float c = (a + b) - b; w[0] = floatBitsToUint(c); }";
  const std::string start = "void main() { float a = float(w[0] & 7u), b = float(w[1] & 7u);";
  EXPECT_THAT(run_checked(in_ssa(start + body), "opt_algebraic"), ChangedAndClean());
  EXPECT_THAT(run_checked(in_ssa(start + " precise" + body), "opt_algebraic"), UnchangedAndClean());
}

TEST(OptAlgebraic, KeepsPreciseOnWhatItBuilds) {
  auto shader = in_ssa("void main() { precise float a = float(w[0] & 7u) / 4.0; w[0] = floatBitsToUint(a); }");
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), ChangedAndClean());
  std::vector<bool> products;
  for (const Alu* alu : collect<Alu>(shader->entry_point().blocks())) {
    if (alu->op() == Op::kFMul) products.push_back(alu->is_precise());
  }
  EXPECT_THAT(products, ElementsAre(true));
}

TEST(OptAlgebraic, KeepsAProductThatFlushesDenormals) {
  auto shader = in_ssa("void main() { float one = 1.0; w[0] = floatBitsToUint(uintBitsToFloat(w[1]) * one); }");
  add_mode(shader, spv::ExecutionMode::DenormFlushToZero);
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), UnchangedAndClean());
}

TEST(OptCopyProp, ReadsPastSwizzlesAndVectors) {
  auto shader = compile(R"(void main() {
    uint x = w[0], y = w[1];
    uvec3 a = uvec3(y, x, 7u);
    uvec2 b = a.yx;
    w[0] = b.y;
    if (bvec2(x < y, true).x) w[1] = b.x - a.x;
  })",
                        {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "opt_copy_prop"), ChangedAndClean());
  EXPECT_THAT(needed_operations(shader), Not(Contains(AnyOf("mov", "vec2", "vec3"))));
}

TEST(OptCopyProp, GivesAPhiNoWiderSource) {
  auto shader = compile(R"(void main() {
    uvec3 a = uvec3(w[0], w[1], w[2]) * w[3];
    uvec2 b = a.zy;
    if (w[4] > 2u) b = a.xy;
    w[0] = (b + b).x;
  })",
                        {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "opt_copy_prop"), ChangedAndClean());
  EXPECT_THAT(needed_operations(shader), Contains("mov").Times(testing::Ge(2)));
}

TEST(OptCse, MergesEitherOrderOfACommutativeOperation) {
  auto shader = in_ssa(R"(void main() {
    uint a = w[0], b = w[1];
    w[2] = a * b;
    w[3] = a - b;
    if (a < b) { w[4] = b * a; w[5] = b - a; }
  })");
  EXPECT_THAT(run_checked(shader, "opt_cse"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("imul").Times(1));
  EXPECT_THAT(operations(shader), Contains("isub").Times(2));
}

TEST(OptCse, MergesOnlyWithWhatDominates) {
  auto shader = in_ssa(R"(void main() {
    uint a = w[0], b = w[1];
    if (a < b) { w[2] = a * b; } else { w[3] = a * b; return; }
    w[4] = a * b;
  })");
  EXPECT_THAT(run_checked(shader, "opt_cse"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("imul").Times(2));
}

TEST(OptCse, ComparesEveryComponentThatIsRead) {
  auto shader = in_ssa(R"(void main() {
    vec3 a = vec3(uvec3(w[0], w[1], w[2]) & 7u);
    w[0] = floatBitsToUint(dot(a.xy, a.xy));
    w[1] = floatBitsToUint(dot(a.xz, a.xz));
  })");
  EXPECT_FALSE(run_checked(shader, "opt_cse").finding);
  EXPECT_THAT(operations(shader), Contains("dot").Times(2));
}

TEST(OptCse, MergesPhisAndKeepsPrecise) {
  auto shader = in_ssa(R"(void main() {
    float x = float(w[0] & 7u), a = x, b = x;
    if (w[1] > 2u) a = b = x + x;
    w[0] = floatBitsToUint(a * x);
    precise float c = b * x;
    w[1] = floatBitsToUint(c);
  })");
  EXPECT_THAT(run_checked(shader, "opt_cse"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("phi").Times(1));
  EXPECT_THAT(operations(shader), Contains("fmul").Times(1));
  for (const Alu* alu : collect<Alu>(shader->entry_point().blocks())) {
    EXPECT_TRUE(alu->op() != Op::kFMul || alu->is_precise());
  }
}

TEST(OptCse, MergesLoadsOnlyOfWhatCannotChange) {
  auto shader = in_ssa(R"(
    layout(binding = 1) uniform Settings { uvec4 u[2]; };
    void main() {
      uint a = w[0] + u[0].x + u[1].x;
      w[0] = a;
      w[1] = w[0] + u[0].x;
    })");
  ASSERT_THAT(operations(shader), Contains("load").Times(5));
  EXPECT_THAT(run_checked(shader, "opt_cse"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("load").Times(4));
}

TEST(OptCse, MergesSamplesThatTakeNoDerivatives) {
  auto shader = in_ssa(R"(#version 450
    layout(binding = 0) uniform sampler2D image;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
      colour = textureLod(image, uv, 1.0) + textureLod(image, uv, 1.0) + texture(image, uv, 1.0) +
               texture(image, uv, 1.0);
    })",
                       Stage::kFragment);
  EXPECT_THAT(run_checked(shader, "opt_cse"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains(name_of(ImageOp::kSample)).Times(3));
}

TEST(OptDce, RemovesACycleOfPhis) {
  auto shader = compile(R"(void main() {
    uint unused = 1u;
    for (uint i = 0u; i < (w[0] & 3u); ++i) { unused *= w[1]; w[2] += i; }
  })",
                        {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "opt_dce"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("imul")));
  EXPECT_THAT(run_checked(shader, "opt_dce"), UnchangedAndClean());
}

TEST(OptDce, RemovesStorageThatIsOnlyWritten) {
  constexpr std::string_view kText = R"(
    uint tally;
    void main() {
      uint list[4];
      list[w[0] & 3u] = w[1] * w[2];
      tally = tally + list[1];
      w[0] = 1u;
    })";
  for (const ShaderPtr& shader : {compile(kText), compile(kText, {"lower_locals_to_regs"})}) {
    EXPECT_THAT(run_checked(shader, "opt_dce"), ChangedAndClean());
    EXPECT_THAT(operations(shader), Each(AnyOf("constant", "store", "return")));
    EXPECT_TRUE(shader->entry_point().locals().empty());
    EXPECT_TRUE(shader->entry_point().registers().empty());
    for (const Variable& global : shader->globals()) EXPECT_NE(global.storage, Storage::kPrivate);
  }
}

TEST(OptDce, KeepsWhatAnotherFunctionReadsAndEveryAtomic) {
  auto shader = compile(R"(
    uint passed;
    void callee(uint argument, out uint result) { result = argument * passed; }
    void main() {
      uint result, unused = atomicAdd(w[3], 1u);
      passed = w[0];
      callee(w[1], result);
      w[2] = result;
    })");
  EXPECT_THAT(run_checked(shader, "opt_dce"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Contains("imul"));
  EXPECT_THAT(operations(shader), Contains(info(AtomicOp::kIAdd).name));
}

TEST(OptRemovePhis, RemovesPhisThatOnlyPassAValueRound) {
  auto shader = in_ssa(R"(void main() {
    uint a = w[0], b = a;
    do {
      if (w[1] > 2u) b = a;
      w[2] += b;
    } while (++w[3] % 4u != 0u);
  })");
  ASSERT_THAT(operations(shader), Contains("phi"));
  EXPECT_THAT(run_checked(shader, "opt_remove_phis"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("phi")));
}

TEST(OptRemovePhis, RemakesASwizzleThatEachArmHasItsOwnCopyOf) {
  auto shader = in_ssa(R"(void main() {
    uvec2 a = uvec2(w[0], w[1]) * w[2];
    uint b;
    if (w[3] > 2u) { b = a.y; w[1] = 0u; } else { b = a.y; }
    w[0] = b;
  })");
  EXPECT_THAT(run_checked(shader, "opt_remove_phis"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("phi")));
}

TEST(OptRemovePhis, PassesOverUndefinedSourcesOnlyWhereTheValueDominates) {
  auto outside = in_ssa("void main() { uint a = w[0], b; if (w[1] > 2u) b = a; w[2] = b; w[3] = a; }");
  EXPECT_THAT(run_checked(outside, "opt_remove_phis"), ChangedAndClean());
  auto inside = in_ssa("void main() { uint b; if (w[1] > 2u) b = w[0]; w[2] = b; }");
  EXPECT_THAT(run_checked(inside, "opt_remove_phis"), UnchangedAndClean());
}

TEST(OptRemovePhis, KeepsTheValueOfTheTripBefore) {
  auto shader = in_ssa(R"(void main() {
    uint previous;
    for (uint i = 0u; i < 3u; ++i) { w[i] = previous; previous = i; }
  })");
  EXPECT_THAT(run_checked(shader, "opt_remove_phis"), UnchangedAndClean());
}

TEST(OptAlgebraic, FollowsAChainOfConstantsThroughALargeFunction) {
  std::string text = "void main() { uvec2 k = uvec2(w[0], 0u);";
  for (int link = 0; link < 200; ++link) {
    text += fmt::format("if (w[1] * (k.y - {0}u) == 0u) k.y += 1u + w[2] * (k.y ^ {0}u); else k.y = w[3];", link);
  }
  const ShaderPtr shader = compile(text + "w[4] = k.x + k.y; }", {"lower_vars_to_ssa"});
  EXPECT_THAT(run_checked(shader, "opt_algebraic"), ChangedAndClean());
  EXPECT_THAT(run_checked(shader, "opt_dead_cf"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("if")));
}

}  // namespace
}  // namespace shakedown::ssa
