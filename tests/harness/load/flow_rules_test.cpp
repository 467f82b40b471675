// In a function that is too large for the validator, the rules on control flow still hold.

#include "harness/load/flow_rules.h"

#include <fmt/core.h>

#include "tests/harness/load/outcome.h"

namespace shakedown::test {
namespace {

std::string after_selections(size_t count, std::string_view code) {
  std::string text = R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %int = OpTypeInt 32 1
    %pointer = OpTypePointer Function %uint
    %true = OpConstantTrue %bool
    %one = OpConstant %uint 1
    %signed = OpConstant %int 1
    %main = OpFunction %void None %fn
    %entry = OpLabel
  )";
  for (size_t index = 0; index < count; ++index) {
    text += fmt::format(
        "OpSelectionMerge %m{0} None OpBranchConditional %true %t{0} %m{0} %t{0} = OpLabel OpBranch %m{0} "
        "%m{0} = OpLabel\n",
        index);
  }
  return fmt::format("{}OpBranch %head %head = OpLabel {} OpFunctionEnd", text, code);
}

struct Breach {
  std::string code;
  std::string_view complaint;
};

const std::string kSelection =
    "OpSelectionMerge %end None OpBranchConditional %true %arm %end "
    "%arm = OpLabel %sum = OpIAdd %uint %one %one OpBranch %end %end = OpLabel ";

TEST(FlowRules, RefuseWhatTheValidatorDoes) {
  const std::vector<Breach> breaches = {
      {kSelection + "%x = OpIAdd %uint %sum %one OpReturn", "does not dominate this use"},
      {"OpSelectionMerge %end None OpBranchConditional %late %end %end %end = OpLabel "
       "%late = OpIEqual %bool %one %one OpReturn",
       "does not dominate this use"},
      {kSelection + "%x = OpPhi %uint %sum %arm %sum %head OpReturn", "does not dominate this use"},
      {kSelection + "%x = OpPhi %uint %sum %arm OpReturn", "one value for each predecessor"},
      {kSelection + "%x = OpPhi %uint %sum %arm %one %entry OpReturn", "one value for each predecessor"},
      {kSelection + "%x = OpPhi %uint %sum %arm %signed %head OpReturn", "not a value of the phi's type"},
      {"OpBranchConditional %true %a %b %a = OpLabel OpReturn %b = OpLabel OpReturn", "no OpSelectionMerge"},
      {"OpSwitch %one %a %a = OpLabel OpReturn", "no OpSelectionMerge"},
      {"OpSelectionMerge %m0 None OpBranchConditional %true %a %a %a = OpLabel OpReturn", "of two headers"},
      {"OpSelectionMerge %t0 None OpBranchConditional %true %a %a %a = OpLabel OpReturn", "header does not dominate"},
      {"OpBranch %b %a = OpLabel OpReturn %b = OpLabel OpBranch %a", "which dominates it"},
      {"OpBranch %m0", "not to the header of a loop"},
      {"OpLoopMerge %end %b None OpBranchConditional %true %a %end %a = OpLabel OpBranchConditional %true %head %b "
       "%b = OpLabel OpBranch %head %end = OpLabel OpReturn",
       "two back edges"},
      {"%late = OpVariable %pointer Function OpReturn", "not in the first block"},
      {"OpBranch %entry", "the first block"},
      {"OpBranch %one", "not a block of this function"},
  };
  for (const auto& [code, complaint] : breaches) {
    const std::string small = after_selections(1, code);
    EXPECT_THAT(outcome("a.spvasm", small), Invalid("word")) << code;
    const auto error = loading::check_flow_rules(load("a.spvasm", small, {.validate = false}).value());
    EXPECT_THAT(error.value_or(loading::ToolError()).message, testing::HasSubstr(complaint)) << code;
  }
}

TEST(FlowRules, AllowACaseThatNoBranchReachesToLeaveItsLoop) {
  const auto with_case = [](std::string_view first, std::string_view way_out, std::string_view end = "OpReturn") {
    return outcome("a.spvasm", after_selections(1, fmt::format(R"(
        OpLoopMerge %end %next None OpBranchConditional %true %body %end
        %body = OpLabel OpSelectionMerge %after None OpBranchConditional %true %next %arm
        %arm = OpLabel OpBranch {}
        %after = OpLabel OpSelectionMerge %join None OpSwitch %one %join 0 %case
        %case = OpLabel {}
        %join = OpLabel OpBranch %next
        %next = OpLabel OpBranch %head
        %end = OpLabel {})",
                                                               first, way_out, end)));
  };
  EXPECT_EQ(with_case("%next", "OpBranch %end"), "loaded");
  EXPECT_EQ(with_case("%next", "OpBranch %next"), "loaded");
  EXPECT_THAT(with_case("%next", "%x = OpIAdd %uint %true %one OpBranch %end"), Invalid("word"));
  EXPECT_THAT(with_case("%after", "OpBranch %arm"), Invalid("word"));
  EXPECT_EQ(
      with_case("%next", "OpSelectionMerge %m None OpBranchConditional %true %next %m %m = OpLabel OpBranch %join"),
      "loaded");
  EXPECT_THAT(with_case("%next", "OpBranch %end", R"(OpSelectionMerge %last None OpSwitch %one %last 0 %a 1 %b 2 %c
      %a = OpLabel OpBranch %c %b = OpLabel OpBranch %c %c = OpLabel OpBranch %last %last = OpLabel OpReturn)"),
              Invalid("ase construct"));
}

TEST(FlowRules, AreCheckedInAFunctionThatIsStraightened) {
  constexpr size_t kTooMany = 4000;
  EXPECT_EQ(
      outcome("a.spvasm", after_selections(kTooMany, kSelection + "%x = OpPhi %uint %sum %arm %one %head OpReturn")),
      "loaded");
  EXPECT_THAT(outcome("a.spvasm", after_selections(kTooMany, kSelection + "%x = OpIAdd %uint %sum %one OpReturn")),
              Invalid("does not dominate this use"));
}

}  // namespace
}  // namespace shakedown::test
