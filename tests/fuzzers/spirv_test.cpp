// The SPIR-V generator keeps Vulkan's rules, and reaches what it is there for.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/spirv/reader.h"
#include "fuzzers/shaders.h"
#include "harness/load/flow_rules.h"
#include "passes/rules.h"
#include "passes/ssa/passes.h"
#include "tests/support/shaders.h"

namespace shakedown::fuzz {
namespace {

using testing::IsEmpty;

std::string vulkan_complaint(const std::vector<uint32_t>& words) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([&](auto, auto, auto, const char* message) { complaint += message; });
  if (!tools.Validate(words)) return complaint;
  return loading::check_flow_rules(words).value_or(loading::ToolError()).message;  // These must never say more.
}

std::set<spv::Op> opcodes_in(const std::vector<uint32_t>& words) {
  std::set<spv::Op> opcodes;
  for (size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    opcodes.insert(static_cast<spv::Op>(words[at] & spv::OpCodeMask));
  }
  return opcodes;
}

TEST(SpirvGenerator, KeepsTheRulesOfVulkan) {
  for (uint64_t seed = 0; seed < 150; ++seed) EXPECT_EQ(vulkan_complaint(generate_spirv(seed)), "") << seed;
}

TEST(SpirvGenerator, KeepsThemInInventedPatterns) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    EXPECT_EQ(vulkan_complaint(generate_spirv(seed, {.focus = Recipe::Focus::kAlgebra})), "") << seed;
  }
}

TEST(SpirvGenerator, WritesWhatGlslangDoesNot) {
  using enum spv::Op;
  std::set missing = {OpUndef,    OpUnreachable, OpSpecConstantOp, OpCopyMemory,     OpCopyLogical,
                      OpSwitch,   OpImageGather, OpArrayLength,    OpPtrAccessChain, OpImageTexelPointer,
                      OpDPdxFine, OpEmitVertex,  OpSUDot,          OpControlBarrier, OpAtomicCompareExchange};
  for (uint64_t seed = 0; seed < 5000 && !missing.empty(); ++seed) {
    for (const spv::Op opcode : opcodes_in(generate_spirv(seed))) missing.erase(opcode);
  }
  EXPECT_THAT(missing, IsEmpty());
}

TEST(SpirvGenerator, FiresEveryAlgebraicRule) {
  const std::span<uint64_t> firings = rule_firings().last(ssa::algebraic::rule_texts().size());
  std::ranges::fill(firings, 0);
  for (uint64_t seed = 0; seed < 20'000 && std::ranges::count(firings, 0) != 0; ++seed) {
    ssa::opt_algebraic(*spirv::read(generate_spirv(seed, {.focus = Recipe::Focus::kAlgebra})).value());
  }
  for (size_t row = 0; row < firings.size(); ++row)
    EXPECT_NE(firings[row], 0U) << ssa::algebraic::rule_texts()[row].pattern;
}

TEST(SpirvGenerator, FocusesOnConstants) {
  unsigned specialised = 0;
  unsigned constant = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const std::vector<uint32_t> words = generate_spirv(seed, {.focus = Recipe::Focus::kConstants});
    EXPECT_EQ(vulkan_complaint(words), "") << seed;
    const auto opcodes = opcodes_in(words);
    // Only the test that guards dead code reads an input.
    EXPECT_TRUE(!opcodes.contains(spv::Op::OpLoad) || opcodes.contains(spv::Op::OpBranchConditional)) << seed;
    constant += opcodes.contains(spv::Op::OpLoad) ? 0 : 1;
    specialised += opcodes.count(spv::Op::OpSpecConstantOp);
  }
  EXPECT_GT(constant, 25U);
  EXPECT_GT(specialised, 0U);
}

TEST(SpirvMutator, KeepsThePartsOfAnUnusedConstantWhoseIdIsALiteral) {
  const std::string_view text = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %1 "main"
      OpExecutionMode %1 LocalSize 1 1 1
      %2 = OpTypeVoid
      %3 = OpTypeFunction %2
      %4 = OpTypeInt 32 0
      %5 = OpTypeVector %4 2
      %6 = OpConstant %4 8
      %7 = OpConstant %4 1000
      %8 = OpConstantComposite %5 %7 %7
      %9 = OpTypePointer Function %4
      %1 = OpFunction %2 None %3
      %10 = OpLabel
      %11 = OpVariable %9 Function %6
      OpStore %11 %6
      OpReturn
      OpFunctionEnd)";
  std::vector<uint32_t> module;
  ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Assemble(text.data(), text.size(), &module));
  for (uint64_t seed = 0; seed < 10; ++seed)
    EXPECT_EQ(vulkan_complaint(mutate_spirv(module, seed).value_or(module)), "");
}

TEST(SpirvCrossover, BringsTheDonorsOperationsIntoAValidModule) {
  const auto host = test::module_of(R"(#version 450
      layout(binding = 0) buffer Data { uint a, b; };
      void main() { a = a + b; })");
  const auto donor = test::module_of(R"(#version 450
      layout(binding = 0) buffer Data { int x, y; };
      void main() { x = x / ((y & 5) | 1); })");
  unsigned divisions = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const std::vector<uint32_t> child = cross_spirv(host, donor, seed).value();
    EXPECT_EQ(vulkan_complaint(child), "") << seed;
    if (!opcodes_in(child).contains(spv::Op::OpSDiv)) continue;
    ++divisions;
    EXPECT_TRUE(opcodes_in(child).contains(spv::Op::OpBitwiseOr)) << "the guard is lost: " << seed;
  }
  EXPECT_GT(divisions, 0U);
}

TEST(SpirvCrossover, KeepsGeneratedModulesValid) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const auto child = cross_spirv(generate_spirv(seed), generate_spirv(seed + 1), seed);
    if (child) EXPECT_EQ(vulkan_complaint(*child), "") << seed;
  }
}

}  // namespace
}  // namespace shakedown::fuzz
