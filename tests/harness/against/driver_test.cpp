// The vulkan target: real dispatches on lavapipe, and buffers that a faulty driver might leave.

#include "harness/against/driver.h"

#include "core/spirv/reader.h"
#include "harness/against/amber.h"
#include "tests/harness/against/outside.h"

namespace shakedown::against {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kLavapipe = "vulkan:lavapipe";

// The Amber script for a driver that makes `after` of `before`, or nothing if it may.
std::string script_if_wrong(std::string_view body, const Words& before, const Words& after) {
  const Words module = load("a.comp", compute(body)).value();
  const ssa::ShaderPtr shader = spirv::read(module).value();
  const BehaviourOptions options = {.buffer = before};
  Dispatches dispatches(*shader, options);
  EXPECT_THAT(dispatches.runs, testing::ElementsAre(Buffers{before}));
  CheckResult result;
  const std::optional<Mismatch> mismatch = dispatches.judge(0, {&after, 1}, result);
  return mismatch ? amber_script(module, "main", dispatches.bindings, dispatches.runs, mismatch) : "";
}

TEST(Drivers, AreHeldToExactValues) {
  EXPECT_EQ(script_if_wrong("w[1] = w[0] * 3u;", {5, 0}, {5, 15}), "");
  EXPECT_THAT(script_if_wrong("w[1] = w[0] * 3u;", {5, 0}, {5, 14}),
              AllOf(StartsWith("#!amber"), HasSubstr("0x5 0x0"), HasSubstr("EXPECT run0_buffer0 IDX 4 EQ 15")));
  EXPECT_THAT(script_if_wrong("w[1] = w[0] * 3u;", {5, 0}, {6, 15}), HasSubstr("IDX 0 EQ 5"));
}

TEST(Drivers, HaveNoNameThatEndsTheShaderForAmber) {
  const std::string script = script_if_wrong("uint BLEND = w[0]; w[1] = BLEND;", {5, 0}, {5, 14});
  EXPECT_THAT(script.substr(0, script.find("END")), testing::EndsWith("OpFunctionEnd\n"));
}

TEST(Drivers, AreHeldToIntervals) {
  constexpr const char* kThird = "w[1] = floatBitsToUint(float(w[0]) / 3.0);";
  EXPECT_EQ(script_if_wrong(kThird, {1, 0}, {1, 0x3eaaaaaa}), "");
  EXPECT_EQ(script_if_wrong(kThird, {1, 0}, {1, 0x3eaaaaac}), "");
  EXPECT_THAT(script_if_wrong(kThird, {1, 0}, {1, 0x3eaab000}), AllOf(HasSubstr("IDX 4 GE"), HasSubstr("IDX 4 LE")));
}

TEST(Drivers, MayRearrangeFloatsAndChooseWhatIsUndefined) {
  EXPECT_EQ(script_if_wrong("w[1] = 1u << w[0];", {33, 0}, {33, 7}), "");
  EXPECT_EQ(script_if_wrong("w[1] = floatBitsToUint((float(w[0]) + 1e8) - 1e8);", {1, 0}, {1, 0x3f800000}), "");
}

TEST(Drivers, MaySumAPreciseMatrixProductInAnyOrder) {
  constexpr const char* kProduct =
      "precise vec2 v = mat3x2(1e8, 0, -1e8, 0, w[0], 0) * vec3(w[0]); w[1] = floatBitsToUint(v.x);";
  EXPECT_EQ(script_if_wrong(kProduct, {1, 0}, {1, 0x3f800000}), "");
  EXPECT_EQ(script_if_wrong(kProduct, {1, 0}, {1, 0}), "");
  EXPECT_NE(script_if_wrong(kProduct, {1, 0}, {1, 0x47800000}), "");
}

// What a small device lacks for a shader with these declarations.
std::string lack_for(std::string_view declarations, std::string_view body) {
  protocol::Device small = {};
  small.sets = small.buffers = small.storage_buffers = small.uniform_buffers = 2;
  small.uniform_bytes = small.shared_bytes = 64;
  const Words module = load("a.comp", compute(body).insert(13, declarations)).value();
  return lack_of_resources(*spirv::read(module).value(), small).value_or("");
}

TEST(Drivers, AreGivenNothingPastTheirFeaturesAndLimits) {
  EXPECT_EQ(lack_for("shared uvec4 s[4];\n", "s[0].x = w[0];"), "");
  EXPECT_THAT(lack_for("shared uint a, c; shared uvec4 b, d[2];\n", "a = c = b.x = d[0].x = w[0];"),
              HasSubstr("too little shared memory"));
  EXPECT_THAT(lack_for("#extension GL_EXT_null_initializer : require\nshared uint s = {};\n", "w[0] = s;"),
              HasSubstr("cannot initialise"));
  EXPECT_THAT(lack_for("#extension GL_EXT_shader_atomic_float : require\nshared float f;\n", "atomicExchange(f, 1.0);"),
              HasSubstr("float atomics"));
  EXPECT_THAT(lack_for("layout(binding = 1) uniform A { uint a; }; layout(binding = 2) uniform B { uint b; };\n",
                       "w[0] = a + b;"),
              HasSubstr("too few buffers"));
}

TEST(Drivers, AreGivenAUniformBufferOfItsDeclaredSize) {
  const Words module = load("a.comp",
                            "#version 450\nlayout(binding = 0) uniform U { uvec2 u; };\n"
                            "layout(binding = 1) buffer B { uint w; }; void main() { w = u.x; }")
                           .value();
  const ssa::ShaderPtr shader = spirv::read(module).value();
  for (const size_t length : {1, 20000}) {
    const BehaviourOptions options = {.buffer = Words(length, 7)};
    const Dispatches dispatches(*shader, options);
    const auto uniform = std::ranges::find(dispatches.bindings, protocol::Binding{protocol::Binding::Kind::kUniform});
    EXPECT_THAT(dispatches.runs.at(0).at(uniform - dispatches.bindings.begin()), testing::SizeIs(2));
  }
}

TEST(Lavapipe, IsGivenTheBuffersOfUnreachableCode) {
  const auto with_set = [](int set) {
    replay::Case tried = case_against(kLavapipe, fmt::format(R"(; Version: 1.3
      OpCapability Shader OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
      OpDecorate %live DescriptorSet 0 OpDecorate %live Binding 0
      OpDecorate %dead DescriptorSet {} OpDecorate %dead Binding 0
      OpDecorate %unnamed DescriptorSet 500 OpDecorate %unnamed Binding 1
      %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0
      %block = OpTypeStruct %uint %pointer = OpTypePointer StorageBuffer %block %zeros = OpConstantComposite %block %zero
      %live = OpVariable %pointer StorageBuffer
      %dead = OpVariable %pointer StorageBuffer
      %unnamed = OpVariable %pointer StorageBuffer
      %main = OpFunction %void None %signature
        %1 = OpLabel OpStore %live %zeros OpReturn
        %2 = OpLabel %3 = OpFunctionCall %void %callee OpReturn
      OpFunctionEnd
      %callee = OpFunction %void None %signature %4 = OpLabel OpStore %dead %zeros OpReturn OpFunctionEnd
      %uncalled = OpFunction %void None %signature %5 = OpLabel OpStore %unnamed %zeros OpReturn OpFunctionEnd)",
                                                             set));
    tried.extension = "spvasm";
    return told(examine(tried).result);
  };
  EXPECT_EQ(with_set(1), "pass");
  EXPECT_THAT(with_set(500), HasSubstr("a set or a binding is out of range"));
}

TEST(Lavapipe, IsToldOfVariablesAtOneBinding) {
  const std::string twice = compute("uint x = w[0]; v[0] = x + 5u; w[1] = w[0] + other;")
                                .insert(13,
                                        "layout(binding = 0) restrict buffer Again { uint v[]; };\n"
                                        "layout(set = 1, binding = 0) buffer Apart { uint other; };\n");
  const Outcome outcome = examine(case_against(kLavapipe, twice));
  EXPECT_EQ(told(outcome.result), "pass");
  EXPECT_EQ(validation_error(outcome.given), std::nullopt);
  EXPECT_THAT(disassemble(outcome.given), testing::Not(HasSubstr("Restrict")));
  const ssa::ShaderPtr shader = spirv::read(outcome.given).value();
  for (const Variable& buffer : shader->globals()) {
    EXPECT_EQ(buffer.decoration(spv::Decoration::Aliased).has_value(),
              buffer.decoration(spv::Decoration::DescriptorSet) == 0);
  }
}

TEST(Lavapipe, IsGivenAsMuchSharedMemoryAsItHas) {
  const auto with_words = [](int count) {
    return checked(
        kLavapipe,
        compute("s[w[0] & 7] = 3; w[1] = s[w[0] & 7];").insert(13, fmt::format("shared uint s[{}];\n", count)));
  };
  EXPECT_EQ(with_words(5000), "pass");
  EXPECT_THAT(with_words(50000), HasSubstr("shared memory"));
}

TEST(Lavapipe, RunsEveryKindOfBuffer) {
  const CheckResult result = examine(case_against(kLavapipe, R"(#version 450
layout(set = 1, binding = 3) uniform U { ivec3 a; mat2 m; };
layout(push_constant) uniform P { int b; };
layout(binding = 1) buffer B { vec2 column; int length; ivec3 w[]; };
void main() { w[b & 1] = a + b; column = m[1]; length = w.length() + int(gl_NumWorkGroups.y + gl_WorkGroupID.x); }
)"))
                                 .result;
  EXPECT_EQ(told(result), "pass");
  EXPECT_GE(result.compared_exactly, 12);
}

TEST(Lavapipe, IsNotHeldToTheRemainderOfANegativeNumber) {
  replay::Case remainder = case_against(kLavapipe, compute("w[1] = uint(int(w[0]) % 3);"));
  remainder.options.behaviour.buffer = {static_cast<uint32_t>(-7), 0};
  EXPECT_EQ(examine(remainder).result.compared, 0);
}

TEST(Lavapipe, RunsTheFirstInvocationOfALargerWorkgroup) {
  const std::string crowd =
      compute("w[0] += gl_WorkGroupSize.x + gl_LocalInvocationIndex;").insert(13, "layout(local_size_x = 64) in;\n");
  const Outcome outcome = examine(case_against(kLavapipe, crowd));
  EXPECT_EQ(told(outcome.result), "pass");
  EXPECT_GT(outcome.result.compared_exactly, 0);
  EXPECT_THAT(disassemble(outcome.given), AllOf(HasSubstr("LocalSize 1 1 1"), testing::Not(HasSubstr("LocalSize 64")),
                                                testing::Not(HasSubstr("BuiltIn WorkgroupSize"))));
}

TEST(Lavapipe, IsGivenOnlyWhatOneInvocationDecides) {
  const std::string vote =
      compute("w[0] = uint(subgroupElect());").insert(13, "#extension GL_KHR_shader_subgroup_basic : require\n");
  EXPECT_THAT(checked(kLavapipe, vote), AllOf(StartsWith("unsupported"), HasSubstr("capability GroupNonUniform,")));
  const Target target = parse_target(kLavapipe).value();
  EXPECT_FALSE(suits(target, "a.vert", compute("w[0] = 1u;")));
  EXPECT_TRUE(suits(target, "a.comp", compute("w[0] = 1u;")));
}

TEST(Lavapipe, IsStartedAgainAfterAFailure) {
  const Target target = parse_target(kLavapipe).value();
  Driver* driver = shared_driver(target, {}).value();
  EXPECT_EQ(shared_driver(target, {}).value(), driver);
  EXPECT_EQ(driver->ask({}, {}).error().rule, "error");
  EXPECT_FALSE(driver->is_open());
  EXPECT_EQ(checked(kLavapipe, compute("w[0] = 1u;")), "pass");
}

TEST(Lavapipe, IsListedWhenAnotherDeviceIsMissing) {
  EXPECT_THAT(probe("vulkan:no such device").error(), AllOf(HasSubstr("install"), HasSubstr("lavapipe")));
}

}  // namespace
}  // namespace shakedown::against
