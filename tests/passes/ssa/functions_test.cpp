// The passes that make a shader one function: lower_initializers, lower_returns and inline_functions.

#include <fmt/core.h>

#include <algorithm>

#include "core/ssa/builder.h"
#include "core/ssa/edit.h"
#include "passes/properties.h"
#include "passes/ssa/passes.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

unsigned nesting_depth(const ssa::Region& region) {
  unsigned depth = 0;
  for (const ssa::FlowNode& node : region.nodes()) {
    if (const auto* loop = node.as<ssa::Loop>()) depth = std::max(depth, 1 + nesting_depth(loop->body()));
    if (const auto* branch = node.as<ssa::If>()) {
      depth = std::max({depth, 1 + nesting_depth(branch->then_region()), 1 + nesting_depth(branch->else_region())});
    }
  }
  return depth;
}

Variable& add_counting_array(ssa::Shader& shader, uint32_t length) {
  const Type& type = shader.types().array(numeric_type(ValueType::integer(32)), length);
  Variable& array = ssa::Builder(shader.entry_point()).local(type);
  array.initializer.create(array, length);
  for (uint32_t index = 0; index < length; ++index) array.initializer[index] = index;
  return array;
}

// w[0] = count() + count() + seed.y, where count() adds 1 to a local that starts at 7, and seed is private.
constexpr std::string_view kInitialized = R"(
             OpCapability Shader
             OpMemoryModel Logical GLSL450
             OpEntryPoint GLCompute %main "main"
             OpExecutionMode %main LocalSize 1 1 1
             OpDecorate %Data BufferBlock
             OpMemberDecorate %Data 0 Offset 0
             OpDecorate %data DescriptorSet 0
             OpDecorate %data Binding 0
     %void = OpTypeVoid
     %uint = OpTypeInt 32 0
    %uvec2 = OpTypeVector %uint 2
     %Data = OpTypeStruct %uint
   %action = OpTypeFunction %void
   %getter = OpTypeFunction %uint
   %p_Data = OpTypePointer Uniform %Data
   %p_word = OpTypePointer Uniform %uint
  %p_local = OpTypePointer Function %uint
   %p_seed = OpTypePointer Private %uvec2
        %zero = OpConstant %uint 0
      %one = OpConstant %uint 1
    %seven = OpConstant %uint 7
     %pair = OpConstantComposite %uvec2 %one %seven
     %data = OpVariable %p_Data Uniform
     %seed = OpVariable %p_seed Private %pair
     %main = OpFunction %void None %action
    %entry = OpLabel
    %first = OpFunctionCall %uint %count
   %second = OpFunctionCall %uint %count
     %both = OpIAdd %uint %first %second
    %seeds = OpLoad %uvec2 %seed
        %y = OpCompositeExtract %uint %seeds 1
      %sum = OpIAdd %uint %both %y
     %word = OpAccessChain %p_word %data %zero
             OpStore %word %sum
             OpStore %seed %pair
             OpReturn
             OpFunctionEnd
    %count = OpFunction %uint None %getter
    %start = OpLabel
        %n = OpVariable %p_local Function %seven
      %old = OpLoad %uint %n
      %new = OpIAdd %uint %old %one
             OpStore %n %new
             OpReturnValue %new
             OpFunctionEnd
)";

TEST(LowerInitializers, StoresLocalsAndPrivates) {
  auto shader = compile(kInitialized);
  ASSERT_FALSE(holds(kNoInitializers, *shader));
  EXPECT_THAT(run_checked(shader, "lower_initializers"), ChangedAndClean());
  EXPECT_TRUE(holds(kNoInitializers, *shader));
  EXPECT_THAT(run_checked(shader, "lower_initializers"), UnchangedAndClean());
}

TEST(LowerInitializers, LeavesAConstantTable) {
  auto shader = compile("void main() { const uint t[4] = {3, 1, 4, 1}; w[0] = t[w[1] & 3]; }");
  EXPECT_THAT(run_checked(shader, "lower_initializers"), UnchangedAndClean());
}

TEST(LowerInitializers, CopiesALongInitializerFromATable) {
  auto shader = compile("void main() { w[0] = 1; }");
  add_counting_array(*shader, 5000);
  EXPECT_THAT(run_checked(shader, "lower_initializers"), ChangedAndClean());
  EXPECT_THAT(operations(shader), AllOf(Contains("copy").Times(1), Contains("store").Times(1)));
  EXPECT_EQ(shader->globals().last()->initializer[4999], 4999U);
}

TEST(LowerInitializers, LeavesTheOutputsThatAPatchShares) {
  for (const Stage stage : {Stage::kVertex, Stage::kTessellationControl}) {
    const ssa::ShaderPtr shader = ssa::make_shader(stage);
    Variable& output = shader->add_global(numeric_type(ValueType::integer(32)), Storage::kOutput, "o");
    output.initializer.create(output, 1);
    EXPECT_EQ(ssa::lower_initializers(*shader), stage == Stage::kVertex);
    EXPECT_TRUE(holds(kNoInitializers, *shader));
  }
}

// With no variables left, a flag shows as a boolean phi.
ssa::ShaderPtr without_returns(std::string_view text) {
  auto shader = compile(text, {"lower_vars_to_ssa"});
  EXPECT_FALSE(holds(kNoReturns, *shader));
  EXPECT_THAT(run_checked(shader, "lower_returns"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("return")));
  return shader;
}

bool has_flag(const ssa::ShaderPtr& shader) {
  return std::ranges::any_of(ssa::collect<ssa::Phi>(shader->entry_point().blocks()),
                             [](const ssa::Phi* phi) { return phi->type().is_bool(); });
}

TEST(LowerReturns, MovesWhatFollowsIntoTheOtherArm) {
  auto shader = without_returns(R"(void main() {
    uint x = w[1];
    if ((x & 1) == 0) { w[2] = 5; return; } else { x *= 3; }
    if ((x & 2) == 0) x += 7; else return;
    w[0] = x;
  })");
  EXPECT_THAT(operations(shader), AllOf(Contains("if").Times(2), Not(Contains("loop"))));
}

TEST(LowerReturns, BreaksOutWhenBothArmsCanGoOn) {
  auto shader = without_returns(R"(void main() {
    uint x = w[1];
    if ((x & 1) == 0) { if ((x & 2) == 0) return; x = 9; }
    w[0] = x;
  })");
  EXPECT_THAT(operations(shader), Contains("loop").Times(1));
  EXPECT_FALSE(has_flag(shader));
}

TEST(LowerReturns, LeavesNestedLoopsByAFlag) {
  auto shader = without_returns(R"(void main() {
    uint sum = 0;
    for (uint i = 0; i < 3; ++i) {
      uint j = 0, last;
      while (true) {
        if (i * 3 + j == (w[1] & 15)) { w[2] = sum; return; }
        last = sum + j;
        if (++j == 3) break;
      }
      sum += last;
    }
    w[0] = sum;
  })");
  EXPECT_TRUE(has_flag(shader));
}

TEST(LowerReturns, NeedsNoFlagForALoopAtTheEnd) {
  EXPECT_FALSE(has_flag(without_returns(R"(void main() {
    for (uint i = 0; i < 4; ++i) { if (i == (w[1] & 7)) return; w[0] += i + 1; }
  })")));
}

TEST(LowerReturns, NeedsNoFlagForALoopThatOnlyReturns) {
  EXPECT_FALSE(has_flag(without_returns(R"(void main() {
    if ((w[1] & 4) == 0) { uint i = 0; for (;;) { w[0] += 3; if (++i > (w[1] & 3)) return; } }
    w[2] = 1;
  })")));
}

TEST(LowerReturns, KeepsManyEarlyReturnsShallow) {
  std::string text = "void main() {";
  for (int index = 0; index < 40; ++index) text += fmt::format("if (w[1] % 41 == {}) return; w[0] += 1;", index);
  EXPECT_LE(nesting_depth(without_returns(text + "}")->entry_point().body()), 10U);
}

TEST(LowerReturns, DropsCodeAfterAReturn) {
  auto shader = compile(R"(void main() {
    uint x = w[1];
    w[2] = x;
    if ((x & 1) == 0) x = 4;
    w[0] = x;
  })",
                        {"lower_vars_to_ssa"});
  ssa::Builder(ssa::Cursor::at_end_of(shader->entry_point().entry_block())).jump(ssa::JumpKind::kReturn);
  ssa::mend_phis(shader->entry_point());
  EXPECT_THAT(run_checked(shader, "lower_returns"), ChangedAndClean());
  EXPECT_THAT(operations(shader), AllOf(Not(Contains("if")), Contains("store").Times(1)));
}

TEST(InlineFunctions, FlattensNestedCallsAndRemovesTheCallees) {
  auto shader = compile(R"(
    uint pick(uint x) { if (x > 5) return x - 5; return x * 2; }
    void twice(inout uvec2 v[2], uint i) { v[i & 1].y += pick(i) + pick(v[0].x); }
    void main() {
      uvec2 v[2] = {uvec2(w[1], 2), uvec2(3, w[2])};
      for (uint i = 0; i < 3; ++i) twice(v, i + w[3]);
      w[0] = v[0].y ^ v[1].y;
    })",
                        {"lower_returns"});
  ASSERT_FALSE(holds(kNoCalls, *shader));
  EXPECT_THAT(run_checked(shader, "inline_functions"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("call")));
  EXPECT_EQ(shader->functions().size(), 1U);
}

TEST(InlineFunctions, KeepsTwoParametersThatAreOnePlace) {
  auto shader = compile(R"(
    void bump(inout uint a, inout uint b) { a += 1; b *= 2; w[0] = a; }
    void main() { uint x = w[1], y = w[2]; bump(x, y); })");
  ssa::Call& call = *ssa::collect<ssa::Call>(shader->entry_point().blocks()).front();
  const std::array<ssa::Path, 2> aliased = {call.derefs()[0], call.derefs()[0]};
  call.replace_with(ssa::Builder(ssa::Cursor::before(call)).with_derefs(call, aliased));
  EXPECT_THAT(run_checked(shader, "inline_functions"), ChangedAndClean());
}

TEST(InlineFunctions, CopiesPhisRegistersAndHandles) {
  auto shader = compile(R"(#version 450
    layout(binding = 0) uniform sampler2D images[2];
    layout(location = 0) out vec4 colour;
    vec4 blur(sampler2D image) {
      vec4 taps[3];
      for (int i = 0; i < 3; ++i) taps[i] = texelFetch(image, ivec2(i), 0);
      return taps[0] + taps[2];
    }
    void main() { colour = blur(images[0]) + blur(images[1]); })",
                        {"lower_vars_to_ssa", "lower_locals_to_regs"}, Stage::kFragment);
  EXPECT_THAT(run_checked(shader, "inline_functions"), ChangedAndClean());
  EXPECT_THAT(operations(shader), AllOf(Contains("image_fetch").Times(2), Not(Contains("call"))));
}

TEST(InlineFunctions, InlinesACalleeThatEndsInADiscard) {
  auto shader = compile(R"(#version 450
    layout(location = 0) flat in uint key;
    layout(location = 0) out uint colour;
    void die() { discard; }
    void main() { if (key % 3 == 1) { die(); colour = 1; } colour = key; })",
                        {}, Stage::kFragment);
  EXPECT_THAT(run_checked(shader, "inline_functions"), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("call")));
}

TEST(InlineFunctions, WaitsForReturnsToBeLowered) {
  auto shader = compile("void f() { if (w[1] > 3) return; w[0] = 1; } void main() { f(); w[2] = 2; }");
  EXPECT_THAT(run_checked(shader, "inline_functions"), UnchangedAndClean());
}

TEST(InlineFunctions, WaitsForInitializersToBeLowered) {
  auto shader = compile(kInitialized, {"lower_returns"});
  EXPECT_THAT(run_checked(shader, "inline_functions"), UnchangedAndClean());
  EXPECT_THAT(run_checked(shader, "lower_initializers"), ChangedAndClean());
  EXPECT_THAT(run_checked(shader, "inline_functions"), ChangedAndClean());
}

TEST(InlineFunctions, DeclinesExponentialGrowth) {
  std::string text = "void f0() { w[0] += 1; }";
  for (int index = 1; index <= 16; ++index) text += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}", index, index - 1);
  auto shader = compile(text + "void main() { if (w.length() == 0) f16(); w[0] = 1; }", {"lower_returns"});
  EXPECT_THAT(run_checked(shader, "inline_functions"), UnchangedAndClean());
  EXPECT_TRUE(holds(kNoCalls, *shader));
}

}  // namespace
}  // namespace shakedown::test
