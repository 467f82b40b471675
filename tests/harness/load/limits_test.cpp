// Each limit of docs/limits.md, by way of all that `check` does: past it the verdict names it, and below it all works.

#include "core/support/limits.h"

#include <fmt/core.h>

#include "harness/check_file.h"
#include "tests/harness/load/outcome.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

// Copies of `pattern`, in which {0} is the copy's number and {1} is the next.
std::string numbered(std::string_view pattern, size_t count) {
  std::string text;
  for (size_t number = 0; number < count; ++number) text += fmt::format(fmt::runtime(pattern), number, number + 1);
  return text;
}

std::string verdict_on(std::string_view path, std::string_view contents, const LoadOptions& options = {},
                       std::string_view passes = "none") {
  const CheckResult result = check_file(path, contents, options, {.passes = parse_pass_list(passes).value()});
  return fmt::format("{}: {}", name_of(result.verdict),
                     result.findings.empty() ? result.reason : result.findings[0].detail);
}

std::string verdict_on_glsl(const std::string& globals, const std::string& body, Roads roads = Roads::kBoth) {
  return verdict_on("a.comp", whole_glsl(globals + "\nvoid main() { w[0] += 1u;\n" + body + "\n}"), {.roads = roads});
}

std::string compute_module(const std::string& declarations, const std::string& code,
                           const std::string& entry_points = "") {
  return R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    )" + entry_points +
         R"(OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %true = OpConstantTrue %bool
    %t0 = OpTypeInt 32 0
    %one = OpConstant %t0 1
    )" + declarations +
         "%main = OpFunction %void None %fn\n%b0 = OpLabel\n" + code + "OpReturn\nOpFunctionEnd\n";
}

// Functions %f0 to %fN, each of which makes `calls` calls of the one before.
std::string call_tree(size_t height, size_t calls) {
  std::string pattern = "%f{1} = OpFunction %void None %fn\n%e{1} = OpLabel\n";
  pattern += numbered("%r{0}_{{0}} = OpFunctionCall %void %f{{0}}\n", calls) + "OpReturn\nOpFunctionEnd\n";
  return compute_module(
      "%f0 = OpFunction %void None %fn\n%e0 = OpLabel\nOpReturn\nOpFunctionEnd\n" + numbered(pattern, height),
      fmt::format("%r = OpFunctionCall %void %f{}\n", height));
}

std::string nested_selections(size_t depth) {
  return compute_module("",
                        numbered("OpSelectionMerge %m{1} None\nOpBranchConditional %true %b{1} %m{1}\n%m{1} = OpLabel\n"
                                 "OpReturn\n%b{1} = OpLabel\n",
                                 depth));
}

constexpr std::string_view kPasses = "pass: ";

TEST(Limits, OfTheNestingOfGlsl) {
  struct Nest {
    std::string_view before, open, middle, close, after;
    size_t limit;
  };
  for (const Nest& nest : std::to_array<Nest>({
           {"w[1] = ", "(", "w[2]", ")", ";", limits::kExpressionDepth},
           {"w[1] = ", "~", "w[2]", "", ";", limits::kExpressionDepth},
           {"w[1] = ", "", "w[2]", " + 1u", ";", limits::kExpressionDepth},
           {"w[1] = ", "uint(", "w[2]", ")", ";", limits::kExpressionDepth},
           {"", "if (w[1] == 1u) w[2] = 1u; else ", ";", "", "", limits::kExpressionDepth},
           {"#if ", "(", "1", ")", "\n#endif", limits::kExpressionDepth},
           {"", "{{", "w[1] = 1u;", "}}", "", limits::kControlFlowDepth},
           {"", "if (w[1] > 1u) ", "w[1] = 1u;", "", "", limits::kControlFlowDepth},
           {"#define M(x) x\nw[1] = ", "M(", "1u", ")", ";", limits::kMacroDepth},
           {"uint a", "[1]", "", "", ";", limits::kTypeDepth},
       })) {
    const auto verdict_at = [&](size_t depth) {
      return verdict_on_glsl("", fmt::format("{}{}{}{}{}", nest.before, numbered(nest.open, depth), nest.middle,
                                             numbered(nest.close, depth), nest.after));
    };
    EXPECT_EQ(verdict_at(nest.limit - 4), kPasses) << nest.open << nest.close;
    EXPECT_THAT(verdict_at(nest.limit + 4), Unsupported(fmt::format("more than {} d", nest.limit))) << nest.open;
  }
}

TEST(Limits, OfWhatMacrosMake) {
  const auto doubled = [](std::string_view first, size_t times) {
    return verdict_on_glsl(fmt::format("#define M0 {}\n{}", first, numbered("#define M{1} M{0} M{0}\n", times)),
                           fmt::format("M{}", times));
  };
  EXPECT_EQ(doubled("w[1]++;", 8), kPasses);
  EXPECT_THAT(doubled("w[1]++;", 40), Unsupported(fmt::format("more than {} tokens", limits::kTokens)));
  EXPECT_THAT(doubled("", 40), Unsupported(fmt::format("more than {} tokens", limits::kExpandedTokens)));
}

TEST(Limits, OfIncludes) {
  const std::vector<IncludedFile> files = {{"", "a.h", true, "a.h", "#include \"a.h\"\n"}};
  EXPECT_THAT(verdict_on("a.comp", whole_glsl("#include \"a.h\"\n"), {.included = files}),
              Unsupported("#include nested more than 64"));
}

TEST(Limits, OfGrowthByInlining) {
  const auto glsl_tree = [](size_t height) {
    return verdict_on_glsl("void f0() { w[1]++; }" + numbered("void f{1}() {{ f{0}(); f{0}(); }}", height),
                           fmt::format("f{}();", height));
  };
  EXPECT_EQ(glsl_tree(10), kPasses);
  EXPECT_THAT(glsl_tree(40), Unsupported("with every call inlined"));
  EXPECT_EQ(verdict_on("a.spvasm", call_tree(10, 2)), kPasses);
  EXPECT_THAT(verdict_on("a.spvasm", call_tree(40, 2)), Unsupported("with every call inlined"));
}

TEST(Limits, OfTheInstructionsThatFewTokensMake) {
  EXPECT_THAT(verdict_on_glsl("mat4 m;", numbered("m *= m * m * m * m;", 4000), Roads::kOwn),
              Unsupported(fmt::format("{} instructions", limits::kInstructions)));
}

TEST(Limits, AHugeUnrollIsDeclined) {
  const std::string text = whole_glsl("void main() { for (uint i = 0u; i < 2000000000u; ++i) w[0] += i; }");
  const CheckResult result = check_file("a.comp", text, {}, {.behaviour = {.step_budget = 1000}});
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_THAT(result.reason, testing::HasSubstr("1000 steps"));
}

TEST(Limits, OfGlslDeclarations) {
  EXPECT_THAT(verdict_on_glsl(numbered("struct S{0} {{ uint m; }};", limits::kTypes + 1), ""),
              Unsupported("array and struct types"));
  EXPECT_THAT(verdict_on_glsl("struct S {" + numbered("uint m{0};", limits::kStructMembers + 1) + "};", ""),
              Unsupported("more than 16383 members"));
  EXPECT_THAT(verdict_on_glsl("struct S0 { uint m; };" + numbered("struct S{1} {{ S{0} m, n; }};", 40), ""),
              Unsupported("more than 65536 members"));
  EXPECT_THAT(verdict_on_glsl(numbered("uint g{0};", limits::kGlobals + 1), ""), Unsupported("global variables"));
  EXPECT_THAT(verdict_on_glsl("uint a[1 << 21];", ""), Unsupported("scalars"));
}

TEST(Limits, OfWhatOneInstructionCanHold) {
  const auto table = [](size_t length) {
    const std::string text = "const uint t[] = {" + numbered("7u,", length) + "}; void main() { w[1] = t[w[2] & 7u]; }";
    return verdict_on("a.comp", whole_glsl(text), {}, "fold_constants,promote_constant_variables");
  };
  EXPECT_EQ(table(limits::kConstantElements), kPasses);
  EXPECT_THAT(table(limits::kConstantElements + 1), Unsupported("elements in a constant array"));

  const auto call = [](size_t count) {
    return verdict_on_glsl("void f(" + numbered("uint p{0}, ", count - 1) + "uint p) { w[1] = p; }",
                           "f(" + numbered("1u, ", count - 1) + "2u);", Roads::kOwn);
  };
  EXPECT_EQ(call(limits::kParameters), kPasses);
  EXPECT_THAT(call(limits::kParameters + 1), Unsupported("parameters of one function"));

  const std::string returns = numbered(
      "OpSelectionMerge %b{1} None\nOpBranchConditional %true %r{1} %b{1}\n%r{1} = OpLabel\nOpReturn\n%b{1} = "
      "OpLabel\n",
      limits::kJumps + 1);
  EXPECT_THAT(verdict_on("a.spvasm", compute_module("", returns), {.validate = false}),
              Unsupported("jumps in one function"));

  const std::string name(300'000, 'n');
  EXPECT_EQ(verdict_on_glsl("shared uint " + name + ";", name + " = 1u; w[1] = " + name + ";"), kPasses);
}

TEST(Limits, GuardGlslangWhereOurFrontEndGivesUp) {
  const auto with_clock = [](const std::string& body) {
    return verdict_on("a.comp", "#version 450\n#extension GL_ARB_shader_clock : require\n#define M0 a++;\n" +
                                    numbered("#define M{1} M{0} M{0}\n", 40) + "void main() { uint a;" + body + "}");
  };
  EXPECT_THAT(with_clock("M40"), Unsupported("with its macros expanded"));
  EXPECT_THAT(with_clock("M17"), Unsupported("tokens for glslang"));
  EXPECT_THAT(with_clock("a = a" + numbered(" + a", 50'000) + ";"), Unsupported("operators in one statement"));
  EXPECT_THAT(with_clock(numbered("a = {0}u;", 13'000)), Unsupported("different numbers"));
  EXPECT_THAT(with_clock(numbered("f{0}();", 5000)), Unsupported("functions for glslang"));
  EXPECT_THAT(
      verdict_on_glsl("", "w[1] = " + numbered("(", 20'000) + "1u" + numbered(")", 20'000) + ";", Roads::kGlslang),
      Unsupported("memory exhausted"));
}

TEST(Limits, OfAModuleComeBeforeTheValidator) {
  const auto on_types = [](const std::string& types) { return outcome("a.spvasm", compute_module(types, "")); };
  EXPECT_EQ(on_types(numbered("%t{1} = OpTypeStruct %t{0}\n", limits::kTypeDepth)), "loaded");
  EXPECT_THAT(on_types(numbered("%t{1} = OpTypeStruct %t{0}\n", 300)), Unsupported("types nest"));
  EXPECT_THAT(on_types(numbered("%t{1} = OpTypeStruct %t{0} %t{0}\n", 60)), Unsupported("members"));
  EXPECT_THAT(on_types(numbered("%t{1} = OpTypeArray %t0 %one\n", limits::kTypes + 1)),
              Unsupported("array and struct"));

  EXPECT_EQ(verdict_on("a.spvasm", call_tree(limits::kCallDepth - 2, 1)), kPasses);
  EXPECT_THAT(outcome("a.spvasm", call_tree(limits::kCallDepth - 1, 1)), Unsupported("calls nest"));
  EXPECT_EQ(verdict_on("a.spvasm", nested_selections(limits::kControlFlowDepth)), kPasses);
  EXPECT_THAT(outcome("a.spvasm", nested_selections(2000)), Unsupported("control flow nests"));
  EXPECT_THAT(
      outcome("a.spvasm",
              compute_module("", "", numbered("OpEntryPoint GLCompute %main \"m{0}\"\n", limits::kEntryPoints))),
      Unsupported("entry points"));
}

TEST(Limits, OfABinarysHeaderAndLength) {
  const auto on_words = [](const Words& words) {
    return outcome("a.spv", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
  };
  Words words = load("a.spvasm", compute_module("", "")).value();
  words[3] = limits::kIdBound;
  EXPECT_EQ(on_words(words), "loaded");
  words[3] = limits::kIdBound + 1;
  EXPECT_THAT(on_words(words), Unsupported("id bound"));

  constexpr uint32_t kNop = 1U << 16;
  words[3] = limits::kIdBound;
  words.insert(words.end() - 2, limits::kInstructions, kNop);
  EXPECT_THAT(on_words(words), Unsupported("instructions"));
}

TEST(Limits, TheValidatorStillSeesTheInstructionsOfAHugeFunction) {
  const std::string row = numbered("OpBranch %b{1}\n%b{1} = OpLabel\n%p{1} = OpPhi %t0 %one %b{0}\n", 20'000);
  EXPECT_EQ(outcome("a.spvasm", compute_module("", row + "%sum = OpIAdd %t0 %p7 %one\n")), "loaded");
  EXPECT_THAT(outcome("a.spvasm", compute_module("", row + "%sum = OpFAdd %t0 %p7 %one\n")), Invalid("OpFAdd"));
}

TEST(Limits, OfAScript) {
  const std::string shader = "[compute shader]\n#version 430\nlayout(local_size_x = 1) in; void main() {}\n";
  EXPECT_THAT(verdict_on("a.shader_test", shader + "[test]\ncompute 65535 65535 1\n"), Unsupported("work groups"));
  EXPECT_THAT(verdict_on("a.shader_test", shader + "[test]\nssbo 0 4000000000\n"), Unsupported("a buffer of over"));
  EXPECT_THAT(verdict_on("a.shader_test", numbered("[vertex shader]\nvoid f{0}() {{}}\n", 65)),
              Unsupported("64 shaders"));
}

TEST(Limits, OfAllTheShadersOfAScript) {
  const auto three_of = [](std::string_view first, size_t doublings) {
    const std::string unit = fmt::format("[vertex shader]\n#define M0 {}\n{}M{}\n", first,
                                         numbered("#define M{1} M{0} M{0}\n", doublings), doublings);
    return verdict_on("a.shader_test", unit + "void main() { gl_Position = vec4(0.0); }\n" + unit + ";\n" + unit +
                                           ";\n[test]\nlink success\n");
  };
  EXPECT_EQ(three_of(";", 10), kPasses);
  EXPECT_THAT(three_of(";", 18), Unsupported("together are over the limit of 524288 tokens"));
  EXPECT_THAT(three_of("", 20), Unsupported("together are over the limit of 4194304 tokens"));
}

TEST(Limits, OfTypesGuardGlslangToo) {
  const auto with_clock = [](std::string_view pattern, size_t levels) {
    return verdict_on("a.comp", fmt::format("#version 450\n#extension GL_ARB_shader_clock : require\n"
                                            "struct S0 {{ uint m; }};{} S{} s; void main() {{ s = s; }}",
                                            numbered(pattern, levels), levels));
  };
  EXPECT_EQ(with_clock("struct S{1} {{ S{0} m, n; }};", 10), kPasses);
  for (const char* doubling : {"struct S{1} {{ S{0} m, n; }};", "struct S{1} {{ S{0}[1] m; S{0} n[1]; }};",
                               "struct S{1} {{ struct {{ S{0} x; }} m, n; }};"}) {
    EXPECT_THAT(with_clock(doubling, 30), Unsupported("members in one type for glslang")) << doubling;
  }
  EXPECT_THAT(with_clock("struct S{1} {{ S{0} m; }};", 5000), Unsupported("levels of structs for glslang"));
}

TEST(Limits, OfAChainOfSpecialisationConstantsGuardGlslang) {
  const auto chain = [](size_t length, Roads roads) {
    return verdict_on_glsl(
        "layout(constant_id = 0) const uint c0 = 1u;" + numbered("const uint c{1} = c{0} + 1u;", length),
        fmt::format("w[1] = c{};", length), roads);
  };
  EXPECT_EQ(chain(1000, Roads::kGlslang), kPasses);
  EXPECT_THAT(chain(10'000, Roads::kGlslang), Unsupported("specialisation constant for glslang"));
  EXPECT_EQ(chain(10'000, Roads::kBoth), kPasses);
}

TEST(Limits, OfCommasAndSubscriptsGuardGlslang) {
  const auto alone = [](const std::string& body) { return verdict_on_glsl("void f() {}", body, Roads::kGlslang); };
  const auto too_long = Unsupported("operators in one statement");
  EXPECT_THAT(alone("f()" + numbered(", f()", 60'000) + ";"), too_long);
  EXPECT_THAT(alone("w[1] = uint((1u" + numbered(", 1u", 60'000) + "));"), too_long);
  EXPECT_THAT(alone("uint a" + numbered("[1]", 30'000) + "; a" + numbered("[0]", 30'000) + " = 1u;"), too_long);
  EXPECT_EQ(alone("const uint t[] = uint[](1u" + numbered(", 1u", 5000) + "); w[1] = t[w[2] & 7u];"), kPasses);
  EXPECT_EQ(alone("const uint t[] = {1u" + numbered(", 1u", 5000) + "}; w[1] = t[w[2] & 7u];"), kPasses);
}

// What we write of arrays of arrays of blocks is not valid for Vulkan, which is when glslang is asked for its module.
TEST(Limits, AHugeComparisonIsKeptFromGlslangWhenOurModuleIsNotValid) {
  const std::string text = whole_glsl(R"(
    layout(binding = 1) buffer Grid { uint cell; } grid[2][2];
    layout(std430, binding = 2) buffer Pair { uint x[1000000]; uint y[1000000]; };
    void main() { w[1] = grid[1][1].cell + uint(x == y); })");
  const CheckResult result = check_file("a.comp", text, {}, {.passes = PassList(), .behaviour = {.step_budget = 1000}});
  EXPECT_THAT(result.findings, testing::IsEmpty());
  EXPECT_THAT(result.roads, testing::ElementsAre("own"));
}

TEST(Limits, GuardGlslangPastAMacroThatMakesAString) {
  const std::string macros = "#define S(x) #x\n#define M0 w[1]++;\n" + numbered("#define M{1} M{0} M{0}\n", 40);
  EXPECT_THAT(verdict_on_glsl(macros, "M40", Roads::kGlslang), Unsupported("with its macros expanded"));
}

TEST(Limits, OfInstructionsComesBeforeTheAssembler) {
  const std::string nops = numbered(" OpNop", limits::kInstructions + 1);
  EXPECT_THAT(outcome("a.spvasm", "nonsense" + nops), Unsupported("instructions are over the limit"));
  EXPECT_THAT(outcome("a.spvasm", "nonsense \"\\\"" + nops + "\""), Invalid("nonsense"));
  EXPECT_EQ(outcome("a.spvasm", compute_module(";" + nops + "\n", "")), "loaded");
}

// Which of time, memory and the stack runs out first depends on the machine.
auto StopsGlslang() { return testing::AllOf(Unsupported("is over the limit of "), testing::EndsWith(" for glslang")); }

TEST(Limits, OfValuesHoldWhereGlslangIsAlone) {
  const auto doubled = [](size_t times) {
    return "struct S0 { uint m; }; const S0 c0 = S0(1u);" +
           numbered("struct S{1} {{ S{0} m[2]; }}; const S{1} c{1} = S{1}(S{0}[2](c{0}, c{0}));", times);
  };
  EXPECT_EQ(verdict_on_glsl(doubled(4), "", Roads::kGlslang), kPasses);
  EXPECT_THAT(verdict_on_glsl(doubled(30), "", Roads::kGlslang), StopsGlslang());
  EXPECT_THAT(verdict_on("a.comp", R"(#version 450
    #extension GL_ARB_shader_clock : require
    layout(std430, binding = 0) buffer Pair { bool is_same; uint x[100000000]; uint y[100000000]; };
    void main() { is_same = x == y; })"),
              StopsGlslang());
}

TEST(Limits, HoldForTextThatOnlyGlslangSees) {
  const std::string macros = "#define M0 w[1]++;\n" + numbered("#define M{1} M{0} M{0}\n", 40);
  const auto after_error = [&](const std::string& body) {
    return verdict_on_glsl("#ifndef GL_EXT_shader_realtime_clock\n#error\n#endif\n" + macros, body, Roads::kGlslang);
  };
  EXPECT_EQ(after_error("M3"), kPasses);
  EXPECT_THAT(after_error("nonsense;"), Invalid("nonsense"));
  EXPECT_THAT(after_error("M40"), StopsGlslang());
  EXPECT_THAT(after_error("#if " + std::string(1'000'000, '(') + "\n#endif"), StopsGlslang());
  EXPECT_EQ(verdict_on_glsl(macros, "#ifdef GL_EXT_shader_realtime_clock\nM40\n#endif"), kPasses);
}

TEST(Limits, OfTheLengthOfAScript) {
  EXPECT_THAT(verdict_on("a.shader_test", "[test]\n" + numbered("clear\n", 300'000)), Unsupported("262144 commands"));
  EXPECT_THAT(verdict_on("a.shader_test", numbered("[test]\n", 5000)), Unsupported("4096 sections"));
}

}  // namespace
}  // namespace shakedown::test
