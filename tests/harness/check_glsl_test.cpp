#include <fmt/core.h>

#include "core/support/faults.h"
#include "harness/check_file.h"
#include "harness/roads.h"
#include "tests/support/trees.h"

namespace shakedown {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// The verdict, with its reason or its finding.
std::string told(const CheckResult& result) {
  if (result.findings.empty()) return fmt::format("{} {}", name_of(result.verdict), result.reason);
  const Finding& finding = result.findings.front();
  return fmt::format("{} {} {} {}\n{}", finding.oracle, finding.rule, finding.pass, finding.subject, finding.detail);
}

CheckResult check_compute(std::string_view text, const CheckOptions& options = {}) {
  return check_file("a.comp", test::whole_glsl(text), {}, options);
}

std::string with_config(std::string_view expected, std::string_view text, bool check_link = false) {
  return told(
      check_file("a.vert", fmt::format("/* [config]\n * expect_result: {}\n * glsl_version: 1.20\n * check_link: {}\n"
                                       " * [end config]\n */\n#version 120\n{}",
                                       expected, check_link, text)));
}

TEST(CheckGlsl, TakesBothRoadsAndComparesThem) {
  const CheckResult result = check_compute("void main() { w[1] = w[0] * 3u; }");
  EXPECT_EQ(told(result), "pass ");
  EXPECT_THAT(result.roads, ElementsAre("own", "glslang"));
  EXPECT_GT(result.compared_across_roads, 0U);
}

TEST(CheckGlsl, TakesTheOneRoadThatIsAskedFor) {
  const std::string text = test::whole_glsl("void main() { w[1] = w[0]; }");
  EXPECT_THAT(check_file("a.comp", text, {.roads = Roads::kOwn}).roads, ElementsAre("own"));
  EXPECT_THAT(check_file("a.comp", text, {.roads = Roads::kGlslang}).roads, ElementsAre("glslang"));
}

TEST(CheckGlsl, ComparesTheRoadsOfAnOpenGlShaderByName) {
  const CheckResult result = check_file("a.frag", R"(#version 120
    uniform float unused;
    uniform vec3 tint;
    uniform sampler2D second, first;
    varying vec2 b, a;
    void main() { gl_FragColor = texture2D(first, a) + texture2D(second, b) * vec4(tint, gl_Color.a); })");
  EXPECT_EQ(told(result), "pass ");
  EXPECT_GT(result.compared_across_roads, 0U);
}

TEST(CheckGlsl, BothRoadsHaveTheSameLimits) {
  const CheckResult result = check_compute("void main() { w[0] = gl_MaxDrawBuffers; w[1] = gl_MaxVertexAttribs; }");
  EXPECT_EQ(told(result), "pass ");
  EXPECT_GT(result.compared_across_roads, 0U);
}

TEST(CheckGlsl, TheOutputsOfExtensionsGetTheirCapabilities) {
  EXPECT_EQ(told(check_file("a.vert", R"(#version 450
    #extension GL_ARB_shader_viewport_layer_array : require
    void main() { gl_Layer = 1; gl_ViewportIndex = 2; })")),
            "pass ");
  EXPECT_EQ(told(check_file("a.frag", R"(#version 450
    #extension GL_ARB_shader_stencil_export : require
    void main() { gl_FragStencilRefARB = 1; })")),
            "pass ");
}

TEST(CheckGlsl, ChecksThroughGlslangWhatOurFrontEndLacks) {
  constexpr std::string_view kText = R"(#version 450
    #extension GL_KHR_shader_subgroup_quad : require
    layout(binding = 0) buffer Data { uint w[]; };
    void main() { w[1] = w[0]; })";
  const CheckResult result = check_file("a.comp", kText);
  EXPECT_EQ(told(result), "pass ");
  EXPECT_THAT(result.roads, ElementsAre("glslang"));
  EXPECT_THAT(told(check_file("a.comp", kText, {.roads = Roads::kOwn})),
              AllOf(StartsWith("unsupported"), HasSubstr("GL_KHR_shader_subgroup_quad")));
}

TEST(CheckGlsl, GivesTheErrorOfTheFlavourThatWasMeant) {
  EXPECT_THAT(told(check_file("a.vert", "#version 450\nuniform float x;\nvoid main() { oops; }")),
              StartsWith("invalid a.vert:3:15: error: "));
  EXPECT_THAT(told(check_file("a.vert", "#version 450\nint i() { return gl_VertexIndex; }\nvoid main() { oops; }")),
              StartsWith("invalid a.vert:3:15: error: "));
}

TEST(CheckGlsl, TellsPartOfAStageFromAWrongOne) {
  EXPECT_THAT(told(check_file("a.vert", "float f() { return 1.0; }")), StartsWith("unsupported"));
  EXPECT_THAT(told(check_file("a.vert", "void f() { f(); }\nvoid main() { f(); }")), StartsWith("invalid"));
}

TEST(CheckGlsl, WantsOldSamplerIndicesConstantOnceLoopsAreUnrolled) {
  const auto loop_to = [](std::string_view bound) {
    return told(check_file("a.frag",
                           fmt::format("uniform sampler2D maps[3]; uniform int n; void main() {{ vec4 sum = vec4(0.0);"
                                       "for (int i = 0; i < {}; ++i) sum += texture2D(maps[i], vec2(0.5));"
                                       "gl_FragColor = sum; }}",
                                       bound),
                           {}, {.passes = PassList()}));
  };
  EXPECT_EQ(loop_to("3"), "pass ");
  EXPECT_THAT(loop_to("n"), AllOf(StartsWith("invalid a.frag:1:"), HasSubstr("constant")));
}

TEST(CheckGlsl, DoesNotBlameTheWriterForWhatVulkanCannotSay) {
  EXPECT_EQ(told(check_compute("uniform Grid { uint a; } cells[2][3]; void main() { w[0] = cells[1][2].a; }")),
            "pass ");
}

TEST(CheckGlsl, CountsTreeToSsaOnlyWhereItWasAskedFor) {
  EXPECT_THAT(check_compute("void main() {}", {.passes = PassList()}).passes, IsEmpty());
  EXPECT_THAT(check_compute("void main() {}", {.passes = PassList{find_pass(kTreeToSsa)}}).passes,
              ElementsAre(testing::Field(&PassCounts::pass, kTreeToSsa)));
}

TEST(Config, PassesTheResultThatItStates) {
  EXPECT_EQ(with_config("pass", "void main() { gl_Position = vec4(0); }"), "pass ");
  EXPECT_EQ(with_config("fail", "void main() { oops; }"), "pass ");
  EXPECT_EQ(with_config("pass", "void no_main() {}"), "pass ");
  EXPECT_EQ(with_config("fail", "void no_main() {}", true), "pass ");
}

TEST(Config, ReportsAnyOtherResult) {
  EXPECT_THAT(with_config("pass", "void main() { oops; }"),
              AllOf(StartsWith("conformance compile-result front_end rejected"), HasSubstr("a.vert:8:15: error: ")));
  EXPECT_THAT(with_config("fail", "void main() {}"), StartsWith("conformance compile-result front_end accepted"));
  EXPECT_THAT(with_config("pass", "void no_main() {}", true), HasSubstr("must compile and link"));
}

std::string roads_of(std::string_view ours, std::string_view theirs) {
  CheckResult result;
  compare_roads(*test::compile_tree(ours), test::module_of(theirs), {.behaviour = {.buffer = {{5, 0}}}}, result);
  return told(result);
}

TEST(Roads, ADisagreementShowsTheValueOnEach) {
  EXPECT_THAT(roads_of("void main() { w[1] = w[0] + 1u; }", "void main() { w[1] = w[0] + 2u; }"),
              AllOf(StartsWith("conformance roads-disagree roads"), HasSubstr("w[1]"),
                    testing::ContainsRegex("our own road +6.*\non glslang's road +7")));
}

TEST(Roads, EitherMayDefineWhatTheOtherDoesNot) {
  constexpr std::string_view kUndefined = "void main() { uint x; w[1] = x; }";
  EXPECT_EQ(roads_of(kUndefined, "void main() { w[1] = 1u; }"), "pass ");
  EXPECT_EQ(roads_of("void main() { w[1] = 1u; }", kUndefined), "pass ");
}

constexpr std::string_view kForTreeFaults = R"(
  layout(binding = 1, row_major) uniform Matrices { mat3x2 m; mat4 n[2]; bool flag; };
  layout(binding = 2, row_major) buffer Results { mat3x2 copy; vec4 column; uint total; float rest[]; };
  shared uint counter;
  void main() {
    const float sizes[int(length(vec2(3.0, 4.0)) + 0.5)] = float[](1.0, 2.0, 3.0, 4.0, 5.0);
    copy = m;
    column = n[w[0] & 1u][2] * smoothstep(0.0, 2.0, 1.0) * sizes[1];
    counter = 0u;
    atomicAdd(total, atomicAdd(counter, uint(rest.length())));
    for (int i = 0; i < 6; ++i) w[i] += flag ? 1u : 2u;
  })";

TEST(TreeFaults, EachIsBlamedOnItsStep) {
  const auto with = [](Fault fault) {
    const PlantedFault planted(fault);
    return told(check_compute(kForTreeFaults));
  };
  EXPECT_EQ(told(check_compute(kForTreeFaults)), "pass ");
  EXPECT_THAT(with(Fault::kStaleOwnerInBufferLowering),
              testing::ContainsRegex("^ownership [a-z-]+ lower_buffer_access"));
  EXPECT_THAT(with(Fault::kFoldIntoBuiltIn), StartsWith("ownership frozen front_end"));
  EXPECT_THAT(with(Fault::kRowMajorStrideIgnored), StartsWith("behaviour wrong-value lower_buffer_access"));
}

TEST(TreeFaults, TrialConstantsOnTheShaderAreGarbageOfTheUnroller) {
  const uint64_t usual = check_compute(kForTreeFaults).counts_of("unroll_loops").garbage_bytes;
  const PlantedFault planted(Fault::kTrialConstantsOnShader);
  CheckResult result = check_compute(kForTreeFaults);
  EXPECT_EQ(told(result), "pass ");
  EXPECT_GT(result.counts_of("unroll_loops").garbage_bytes, usual);
}

TEST(CheckGlsl, LetsEachRoadChooseAConstantThatTheLanguageLeavesOpen) {
  for (const std::string_view open :
       {"1 / 0", "-5 % 3", "1 << 33", "int(pow(-2.0, 2.0))", "int(round(2.5))", "int(1e20)"}) {
    const std::string text = fmt::format("void main() {{ int a[1 + (({}) & 7)]; w[0] = a.length(); }}", open);
    EXPECT_EQ(told(check_compute(text)), "pass ") << open;
  }
}

TEST(CheckGlsl, SparesGlslangAHugeCopy) {
  const CheckResult result = check_file("a.comp", R"(#version 450
    layout(binding = 0) buffer B { float a[20000]; };
    float b[20000];
    void main() { b = a; a[0] = b[1]; })",
                                        {}, {.passes = PassList()});
  EXPECT_EQ(told(result), "pass ");
  EXPECT_THAT(result.roads, ElementsAre("own"));
}

TEST(CheckGlsl, DoesNotBlameThePassesForABlockThatOverlapsOnceItIsSpecialised) {
  const std::string text = R"(#version 450
    layout(constant_id = 0) const int n = 2;
    layout(binding = 0) buffer B { int a[n * 2]; int b; };
    void main() { b = a[3]; })";
  EXPECT_EQ(told(check_file("a.comp", text)), "pass ");
  EXPECT_THAT(check_file("a.comp", text, {.roads = Roads::kGlslang}).findings, IsEmpty());
}

TEST(Roads, MayDifferWhereGlslLeavesTheChoice) {
  for (const std::string_view statement : {
           "w[0] = -5 % 3; w[1] = 1u;",
           "double d = 0.1; uvec2 halves = unpackDouble2x32(d); w[0] = halves.x; w[1] = 1u;",
           "precise float f = 1.0 - 0.999; w[0] = floatBitsToUint(f); w[1] = 1u;",
           "w[0] = uint(0.1 == 0.100000001); w[1] = uint(16777217.0); w[2] = 1u;",
       }) {
    EXPECT_EQ(told(check_compute(fmt::format("void main() {{ {} }}", statement))), "pass ") << statement;
  }
}

TEST(Roads, MayDifferInThePrecisionOfAHalfLiteral) {
  EXPECT_EQ(told(check_file("a.comp", R"(#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer B { float f; };
    void main() { f = 0.1hf; })")),
            "pass ");
}

TEST(Roads, MayNotDifferByMoreThanThat) {
  EXPECT_THAT(roads_of("void main() { w[1] = uint(0.1 * 1005.0); }", "void main() { w[1] = 101u; }"),
              StartsWith("conformance roads-disagree"));
  EXPECT_THAT(roads_of("void main() { w[1] = int(w[0]) % 3; }", "void main() { w[1] = 1u; }"),
              StartsWith("conformance roads-disagree"));
}

TEST(CheckGlsl, AllowsForThePrecisionOfTheHost) {
  for (const char* text : {"void main() { w[0] = 1.00000001 > 1.0 ? 1u : 2u; }",
                           "void main() { const float x = 0.99999999; w[0] = uint(x); }",
                           "void main() { w[0] = 1u;\n#if 0xFFFFFFFF == -1\nw[0] = 2u;\n#endif\n}"}) {
    const CheckResult result = check_compute(text);
    EXPECT_EQ(told(result), "pass ") << text;
    EXPECT_THAT(result.roads, ElementsAre("own", "glslang"));
    EXPECT_THAT(result.roads_excused, StartsWith("they agree"));
  }
}

TEST(CheckGlsl, ReadsTheSubgroupInstructionsOfTheArbExtensions) {
  const CheckResult result = check_file("a.comp", R"(#version 450
    #extension GL_ARB_shader_group_vote : require
    #extension GL_ARB_shader_ballot : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Data { uint w[8]; };
    void main() {
      w[1] = uint(anyInvocationARB(w[0] > 1u)) + uint(allInvocationsARB(w[0] > 2u)) + uint(allInvocationsEqualARB(true));
      w[2] = uint(ballotARB(w[0] > 3u)) + readInvocationARB(w[3], 0u) + readFirstInvocationARB(w[4]);
    })");
  EXPECT_EQ(told(result), "pass ");
}

TEST(CheckGlsl, GivesGlslangNothingThatIsPastALimit) {
  std::string sum = "w[0]";
  for (int term = 0; term < 50000; ++term) sum += " + w[0]";
  EXPECT_THAT(told(check_compute("void main() { w[1] = " + sum + "; }")),
              AllOf(StartsWith("unsupported"), HasSubstr("more than 1000 deep")));
}

}  // namespace
}  // namespace shakedown
