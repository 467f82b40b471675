// Binaries, assembly, validation and linking.

#include <algorithm>
#include <cstring>

#include "harness/load/link.h"
#include "tests/harness/load/outcome.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

// The parts of a compute shader that tests fill in.
struct Assembly {
  std::string requirements = {};
  std::string interface = {};
  std::string modes = "OpExecutionMode %main LocalSize 1 1 1";
  std::string annotations = {};
  std::string declarations = {};
  std::string code = {};

  std::string text() const {
    return "OpCapability Shader\n" + requirements + "\nOpMemoryModel Logical GLSL450\n" +
           "OpEntryPoint GLCompute %main \"main\" " + interface + "\n" + modes + "\n" + annotations +
           "\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n" +
           declarations + "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n" + code +
           "\nOpReturn\nOpFunctionEnd\n";
  }

  Words words() const { return load("a.spvasm", text(), {.validate = false}).value(); }
};

std::string bytes_of(const Words& words) {
  std::string bytes(words.size() * sizeof(uint32_t), '\0');
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

std::string outcome_of(const Words& words) { return outcome("a.spv", bytes_of(words)); }
std::string outcome_of(const Assembly& assembly) { return outcome("a.spvasm", assembly.text()); }

constexpr size_t kFirstCapability = 6;

TEST(Binary, LoadsInEitherByteOrderAndUnderAnyName) {
  const Words words = Assembly().words();
  Words swapped = words;
  for (uint32_t& word : swapped) word = std::byteswap(word);
  EXPECT_EQ(load("a.spv", bytes_of(words)).value(), words);
  EXPECT_EQ(load("a.SPV", bytes_of(swapped)).value(), words);
  EXPECT_EQ(load("crash-1234", bytes_of(words)).value(), words);
}

TEST(Binary, EveryTruncationIsInvalidWithAnOffset) {
  const std::string bytes = bytes_of(Assembly().words());
  EXPECT_THAT(outcome("a.spv", ""), Invalid("word 0: the file is empty"));
  for (size_t size = 1; size < bytes.size(); ++size) {
    EXPECT_THAT(outcome("a.spv", bytes.substr(0, size)), AllOf(Invalid("word "), HasSubstr("truncated"))) << size;
  }
}

TEST(Binary, OtherFilesAndBrokenHeadersAreInvalid) {
  EXPECT_THAT(outcome("a.spv", "#version 450\n"), Invalid("word 0: not SPIR-V"));
  Words words = Assembly().words();
  words[5] = 0;
  EXPECT_THAT(outcome_of(words), Invalid("word 5: the instruction's word count is 0"));
  EXPECT_THAT(outcome("a.spv", bytes_of(words), {.validate = false}), Invalid("word 5"));
  words[1] = 0xdeadbeef;
  EXPECT_THAT(outcome_of(words), Invalid("word 1"));
}

TEST(Binary, AGeometryShaderMayDeclareTheLayerCapabilitiesTooEarly) {
  Words words = load("a.spvasm", R"(
    OpCapability Geometry
    OpCapability ShaderLayer
    OpCapability ShaderViewportIndex
    OpMemoryModel Logical GLSL450
    OpEntryPoint Geometry %main "main" %layer %viewport
    OpExecutionMode %main Triangles
    OpExecutionMode %main OutputPoints
    OpExecutionMode %main OutputVertices 1
    OpDecorate %layer BuiltIn Layer
    OpDecorate %viewport BuiltIn ViewportIndex
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %one = OpConstant %int 1
    %output = OpTypePointer Output %int
    %layer = OpVariable %output Output
    %viewport = OpVariable %output Output
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpStore %layer %one
    OpStore %viewport %one
    OpEmitVertex
    OpReturn
    OpFunctionEnd)")
                    .value();
  EXPECT_EQ(load("a.spv", bytes_of(words)).value(), words);

  words[1] = 0x00010400;
  EXPECT_THAT(validation_error(words), Optional(HasSubstr("requires SPIR-V version 1.5")));
  EXPECT_EQ(validation_error(load("a.spv", bytes_of(words)).value()), std::nullopt);

  Words compute = Assembly{.requirements = "OpCapability ShaderLayer"}.words();
  compute[1] = 0x00010400;
  EXPECT_THAT(outcome_of(compute), Invalid("requires SPIR-V version 1.5"));
}

TEST(Assembly, AnErrorHasItsFileLineAndColumn) {
  EXPECT_THAT(outcome("a.spvasm", "OpCapability Shader\r\n  OpMemoryModel Logicl GLSL450"), Invalid("a.spvasm:2:17: "));
}

TEST(Assembly, TakesTheLowestVersionThatWorksWhateverTheCommentSays) {
  const auto loaded = [](const Assembly& assembly) {
    return loaded_text("a.spvasm", "; Version: 1.5\n" + assembly.text());
  };
  EXPECT_THAT(loaded({}), HasSubstr("Version: 1.3"));
  EXPECT_THAT(
      loaded({.interface = "%v", .declarations = "%p = OpTypePointer Private %uint\n%v = OpVariable %p Private"}),
      HasSubstr("Version: 1.4"));
  EXPECT_THAT(loaded({.requirements = "OpCapability ShaderNonUniform"}), HasSubstr("Version: 1.5"));
  EXPECT_THAT(loaded({.requirements = "OpCapability DotProduct"}), HasSubstr("Version: 1.6"));
}

TEST(Assembly, TheComplaintIsNotAboutAVersionThatWasOnlyTried) {
  EXPECT_THAT(outcome_of({.requirements = "OpCapability ShaderNonUniform", .code = "%x = OpFAdd %uint %one %one"}),
              Invalid("FAdd"));
}

TEST(Validation, GivesTheOffsetOfTheInstruction) {
  const Words words = Assembly{.requirements = "%set = OpExtInstImport \"NonSemantic.Anything\"",
                               .code = "%note = OpExtInst %void %set 1\n%x = OpFAdd %uint %one %one"}
                          .words();
  constexpr uint32_t kFAdd = (5U << 16) | 129;
  const auto offset = std::ranges::find(words, kFAdd) - words.begin();
  EXPECT_THAT(validation_error(words), Optional(testing::StartsWith("word " + std::to_string(offset) + ": ")));
  EXPECT_EQ(validation_error(Assembly().words()), std::nullopt);
}

TEST(Validation, AllowsOptionalDeviceFeatures) {
  EXPECT_EQ(outcome_of({.modes = "OpExecutionModeId %main LocalSizeId %one %one %one"}), "loaded");
  EXPECT_EQ(outcome("a.comp", R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    layout(scalar) uniform Packed { float a; vec3 b[2]; vec4 c; };
    void main() { vec4 x = c; })"),
            "loaded");
}

TEST(Validation, PassesOverWhatIsOnlyNewer) {
  Words words = Assembly().words();
  words[1] = 0x00010700;
  EXPECT_EQ(outcome_of(words), "loaded");

  const Assembly slang = {.annotations = "OpSource Slang 1"};
  EXPECT_EQ(outcome_of(slang), "loaded");
  EXPECT_EQ(outcome_of(Assembly{.annotations = "OpSource !11 1"}.words()), "loaded");

  Assembly debug = {.requirements =
                        "OpExtension \"SPV_KHR_non_semantic_info\"\n"
                        "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"",
                    .code = "%note = OpExtInst %void %set DebugOfTomorrow %one"};
  EXPECT_EQ(outcome_of(debug), "loaded");
  debug.code = "%note = OpExtInst %void %set !999 %one";
  EXPECT_EQ(outcome_of(debug.words()), "loaded");
  EXPECT_EQ(outcome_of({.requirements = "OpExtension \"SPV_KHR_tomorrow\""}), "loaded");
}

TEST(Validation, WhatTheValidatorDoesNotKnowIsUnsupported) {
  Words words = Assembly().words();
  words[kFirstCapability] = 60000;
  EXPECT_THAT(outcome_of(words), Unsupported("word 5: capability 60000"));
  EXPECT_THAT(outcome_of(Assembly{.code = "!0x0001ea60"}.words()), Unsupported("opcode 60000"));
  EXPECT_THAT(outcome_of({.requirements = "OpCapability Tomorrow"}), Unsupported("capability 'Tomorrow'"));

  Assembly extended = {.requirements = "OpExtension \"SPV_KHR_tomorrow\"", .annotations = "OpDecorate %one !60000"};
  EXPECT_THAT(outcome_of(extended.words()), Unsupported("extension SPV_KHR_tomorrow"));
  extended.annotations = "OpDecorate %one Tomorrow";
  EXPECT_THAT(outcome_of(extended), Unsupported("extension SPV_KHR_tomorrow"));
}

TEST(Validation, AKnownExtensionExcusesNothing) {
  EXPECT_THAT(
      outcome_of({.requirements = "OpExtension \"SPV_KHR_8bit_storage\"", .annotations = "OpDecorate %one !60000"}),
      Invalid("60000"));
}

TEST(Validation, AModuleForAnotherApiIsUnsupported) {
  EXPECT_THAT(outcome_of({.requirements = "OpCapability AtomicStorage"}), Unsupported("OpenGL"));
  EXPECT_THAT(outcome("a.spvasm", "OpCapability Kernel OpCapability Linkage OpMemoryModel Logical OpenCL"),
              Unsupported("OpenCL"));
}

TEST(Linking, JoinsEntryPoints) {
  const std::string text = "#version 450\nlayout(binding = 0) buffer B { int a; };\nvoid main() { int b = a; }";
  const std::vector<Words> modules = {load("a.vert", text).value(), load("a.comp", text).value()};
  const Words linked = link_modules(modules).value();
  EXPECT_EQ(validation_error(linked), std::nullopt);
  EXPECT_THAT(disassemble(linked), AllOf(HasSubstr("OpEntryPoint Vertex"), HasSubstr("OpEntryPoint GLCompute")));
  EXPECT_EQ(link_modules(std::span(modules).first(1)).value(), modules[0]);
}

TEST(Linking, RefusesOneEntryPointTwice) {
  const std::vector<Words> modules(2, Assembly().words());
  EXPECT_THAT(link_modules(modules).error().message, HasSubstr("main"));
}

}  // namespace
}  // namespace shakedown::test
