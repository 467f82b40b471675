// Shader text in, what it writes out.

#include <gmock/gmock.h>

#include <string>

#include "oracles/interpreter/show.h"
#include "tests/support/shaders.h"

namespace shakedown::interpreter {
namespace {

using test::compile;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string text_of(const Shown& shown) { return (shown.defined ? "" : "not defined: ") + shown.text; }

std::string words(std::string_view text, std::vector<uint32_t> buffer, test::PassNames passes = {}) {
  return text_of(show_run(*compile(text, passes), {.buffer = std::move(buffer)}));
}

std::string writes(std::string_view text, Stage stage = Stage::kCompute) {
  return text_of(show_run(*compile(text, {}, stage), {}));
}

auto IsNotDefinedBecause(const std::string& cause) { return AllOf(HasSubstr("not defined: "), HasSubstr(cause)); }

TEST(Run, FollowsBreaksContinuesAndReturnsInEveryFormOfTheIR) {
  constexpr std::string_view kText = R"(
    uint first_factor(uint n) { for (uint i = 2;; ++i) if (n % i == 0) return i; }
    void main() {
      uint a = 1, b = 2, odd[4], count = 0;
      for (uint i = 0; i < 100; ++i) {
        uint t = a; a = b; b = t;
        if (i % 2 == 0) continue;
        if (count == w[0]) break;
        odd[count++] = i;
      }
      w[1] = a * 16 + b; w[2] = odd[w[0] - 1]; w[3] = first_factor(35);
    })";
  const std::string expected = "00000003 00000012 00000005 00000005";
  EXPECT_EQ(words(kText, {3, 0, 0, 0}), expected);
  EXPECT_EQ(words(kText, {3, 0, 0, 0}, {"lower_vars_to_ssa"}), expected);
  EXPECT_EQ(words(kText, {3, 0, 0, 0}, {"lower_vars_to_ssa", "lower_locals_to_regs", "from_ssa"}), expected);
}

TEST(Run, PassesArgumentsByReferenceAndStartsEachCallAfresh) {
  EXPECT_EQ(words(R"(
    uint total = 5;
    void add(inout uint to, uint amount) { to += amount; total += amount; }
    uint stale(bool set) { uint v; if (set) v = 9; return v; }
    void main() { uint x = 1; add(x, 2); add(x, 4); w[0] = x; w[1] = total; w[2] = stale(true); w[3] = stale(false); })",
                  {0, 0, 0, 0}),
            "00000007 0000000b 00000009 ?");
}

TEST(Run, AppliesInitialisers) {
  EXPECT_EQ(words("const uint kTable[3] = {7, 8, 9}; void main() { w[0] = kTable[w[0]]; }", {2}), "00000009");
  EXPECT_EQ(writes(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %out
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %out Location 2
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %pointer = OpTypePointer Output %int
    %six = OpConstant %int 6
    %out = OpVariable %pointer Output %six
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)"),
            "(location 2) = 6 (0x00000006)");
}

TEST(Run, EscalatesToTheWholeBudgetForALongLoop) {
  EXPECT_EQ(words("void main() { uint n = 0; while (n < w[0]) ++n; w[1] = n; }", {70'000, 0}), "00011170 00011170");
}

TEST(Run, SaysWhyItIsNotDefined) {
  EXPECT_THAT(words("void main() { w[0] = 7 / w[0]; }", {0}), IsNotDefinedBecause("udiv is undefined for 7"));
  EXPECT_THAT(words("void main() { bool b; if (b) w[0] = 1; }", {0}), IsNotDefinedBecause("a condition is undefined"));
  EXPECT_THAT(words("void main() { w[2] = 1; }", {0, 0}), IsNotDefinedBecause("index 2 is out of range"));
  EXPECT_THAT(words("void main() { uint a[2][2]; a[0][w[0]] = 1; }", {2}), IsNotDefinedBecause("out of range"));
  EXPECT_THAT(words("void main() { if (sin(float(w[0])) > 0) w[0] = 1; }", {0}), IsNotDefinedBecause("inexact"));
  EXPECT_THAT(text_of(show_run(*compile("void main() { while (w[0] == w[0]) {} }"), {.step_budget = 5000})),
              IsNotDefinedBecause("no end within 5000 steps"));
}

TEST(Run, PrintsOnlyWordsWhoseBitsAreKnown) {
  EXPECT_EQ(words(R"(void main() {
    float x = uintBitsToFloat(w[0]);
    w[0] = floatBitsToUint(x + x); w[1] = floatBitsToUint(exp(x)); w[2] = floatBitsToUint(x - x);
  })",
                  {0x3f800000, 1, 1, 0xabc}),
            "40000000 ? 00000000 00000abc");
}

TEST(Buffers, FollowTheExplicitLayout) {
  EXPECT_EQ(words(R"(#version 450
    layout(std140, binding = 0, row_major) buffer Data { uint pad; mat2 m; uint a[2]; };
    void main() { m[1] = vec2(1, 2); a[1] = 3; })",
                  std::vector<uint32_t>(17)),
            "00000000 00000000 00000000 00000000 00000000 3f800000 00000000 00000000 "
            "00000000 40000000 00000000 00000000 00000000 00000000 00000000 00000000 00000003");
}

TEST(Buffers, ThatShareABindingSeeEachOtherAtEverySize) {
  EXPECT_EQ(words(R"(
    layout(std430, binding = 0) buffer Halves { uint16_t h[]; };
    layout(std430, binding = 0) buffer Longs { uint64_t l[]; };
    void main() { h[1] = uint16_t(0xbeef); l[1] = l[0] + 1; w[1] = uint(h[5]) + h.length(); })",
                  {0x11112222, 0x33334444, 0, 0}),
            "beef2222 0000bef7 beef2223 33334444");
}

TEST(Buffers, HaveAnEndIfTheyAreGiven) {
  EXPECT_THAT(words("#version 450\nlayout(binding = 0) buffer Data { uint a, b; }; void main() { a = b; }", {1}),
              IsNotDefinedBecause("past the end"));
}

TEST(Buffers, CanBeReachedByAddress) {
  EXPECT_THAT(writes(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node { uint value; };
    layout(binding = 0) buffer Data { Node node; uint seen; };
    void main() { node.value = 77; seen = node.value; })"),
              AllOf(HasSubstr("*0x"), HasSubstr("seen = 77")));
}

TEST(Buffers, AreNamedAsTheAuthorNamedThem) {
  EXPECT_EQ(writes(R"(#version 450
    struct Light { float power; ivec3 at; };
    layout(std430, binding = 3) buffer Scene { uint count; Light lights[]; } scenes[2];
    void main() { scenes[1].lights[5].at.z = -1; })"),
            "scenes[1].lights[5].at.z = -1 (0xffffffff)");
}

TEST(Atomics, GiveTheOldValueAndLeaveTheNew) {
  EXPECT_EQ(words(R"(void main() {
    w[1] = atomicAdd(w[0], 3); atomicMax(w[0], 6); atomicCompSwap(w[0], 1, 2); w[2] = atomicCompSwap(w[0], 8, 0x20);
    atomicOr(w[0], 1);
  })",
                  {5, 0, 0}),
            "00000021 00000005 00000008");
}

TEST(SharedMemory, IsUndefinedUntilOthersHaveHadTheChanceToWriteIt) {
  EXPECT_EQ(words("shared uint s[2]; void main() { s[0] = 9; w[0] = s[1]; barrier(); w[1] = s[1] & 0; w[2] = s[0]; }",
                  {1, 1, 1}),
            "? 00000000 00000009");
}

TEST(Tessellation, ControlOutputsOfOtherInvocationsCanBeReadAfterABarrier) {
  EXPECT_THAT(writes(R"(#version 450
    layout(vertices = 2) out;
    layout(location = 0) out int corner[];
    layout(location = 1) patch out int early;
    layout(location = 2) patch out int late;
    void main() { early = corner[1] & 0; barrier(); late = corner[1] & 0; })",
                     Stage::kTessellationControl),
              AllOf(HasSubstr("early = undefined"), HasSubstr("late = 0")));
}

TEST(Geometry, OutputsCountWhenTheyAreEmittedAndAreThenUndefined) {
  EXPECT_EQ(writes(R"(#version 450
    layout(points) in;
    layout(points, max_vertices = 2) out;
    layout(location = 0) out int id;
    void main() { id = 4; EmitVertex(); id += 1; EmitVertex(); EndPrimitive(); id = 6; })",
                   Stage::kGeometry),
            "id of vertex 0 = 4 (0x00000004)\n(emission 0) = a vertex on stream 0\n"
            "id of vertex 1 = undefined\n(emission 1) = a vertex on stream 0\n"
            "(emission 2) = the end of a primitive on stream 0");
}

TEST(Geometry, MayOvershootItsVerticesButNotWithoutEnd) {
  const auto emitting = [](const std::string& condition) {
    return writes(
        "#version 450\nlayout(points) in; layout(points, max_vertices = 2) out;"
        "void main() { for (int i = 0; " +
            condition + "; ++i) EmitVertex(); }",
        Stage::kGeometry);
  };
  EXPECT_THAT(emitting("i < 4096"), Not(HasSubstr("not defined")));
  EXPECT_THAT(emitting("true"), IsNotDefinedBecause("the limit of 4096 vertices"));
}

TEST(Fragments, ThatAreDiscardedKeepOnlyTheirEarlierBufferWrites) {
  for (const std::string discard : {"discard", "demote"}) {
    EXPECT_EQ(writes(R"(#version 450
      #extension GL_EXT_demote_to_helper_invocation : require
      layout(location = 0) out int colour;
      layout(binding = 0) buffer Data { int early, late; };
      void main() { colour = 1; early = 2; if (gl_FragCoord.x > 0) )" +
                         discard + "; late = 3; }",
                     Stage::kFragment),
              "early = 2 (0x00000002)\n(discarded) = true");
  }
}

TEST(Images, KeepWhatIsWrittenToThem) {
  EXPECT_THAT(writes(R"(
    layout(binding = 1, r32ui) uniform uimage2D counts;
    void main() {
      imageStore(counts, ivec2(4, 2), uvec4(40));
      imageAtomicAdd(counts, ivec2(4, 2), 2);
      w[0] = imageLoad(counts, ivec2(4, 2)).x;
      w[1] = imageLoad(counts, ivec2(2, 4)).x;
    })"),
              AllOf(HasSubstr("counts(4, 2).x = 42"), HasSubstr("w[0] = 42"), Not(HasSubstr("w[1] = 42"))));
}

TEST(Images, AreAFunctionOfEveryOperand) {
  EXPECT_EQ(words(R"(
    layout(binding = 1) uniform texture2D pictures[2];
    layout(binding = 2) uniform sampler near;
    layout(binding = 3) uniform sampler far;
    #define AT(n, s, x, y, lod, offset) textureLodOffset(sampler2D(pictures[n], s), vec2(x, y), lod, ivec2(offset))
    #define DIFFERS(texel) uint(AT(0, near, 0.25, 0.5, 0, 0) != texel)
    void main() {
      w[0] = DIFFERS(AT(0, near, 0.25, 0.5, 0, 0));
      w[1] = DIFFERS(AT(1, near, 0.25, 0.5, 0, 0)) + DIFFERS(AT(0, far, 0.25, 0.5, 0, 0)) +
             DIFFERS(AT(0, near, 0.5, 0.25, 0, 0)) + DIFFERS(AT(0, near, 0.25, 0.5, 1, 0)) +
             DIFFERS(AT(0, near, 0.25, 0.5, 0, 1));
    })",
                  {9, 9}),
            "00000000 00000005");
}

TEST(Subgroups, HaveOneActiveInvocation) {
  EXPECT_EQ(words(R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    void main() {
      w[0] = subgroupAdd(w[0]); w[1] = subgroupExclusiveMin(w[1]); w[2] = uint(subgroupElect());
      w[3] = subgroupBallotBitCount(subgroupBallot(w[3] == 4));
    })",
                  {7, 2, 3, 4}),
            "00000007 ffffffff 00000001 00000001");
}

TEST(Subgroups, HaveNoValueInALaneThatIsNotThere) {
  constexpr std::string_view kText = R"(
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_shuffle_relative : require
    #extension GL_KHR_shader_subgroup_quad : require
    void main() {
      uint n = w[0];
      w[0] = subgroupShuffle(5u, n); w[1] = subgroupShuffleXor(5u, n); w[2] = subgroupShuffleDown(5u, n);
      w[3] = subgroupShuffleUp(5u, n - 31); w[4] = uint(subgroupBallotBitExtract(uvec4(~0u), n));
      w[5] = n == 31 ? subgroupQuadBroadcast(5u, 3) : subgroupQuadBroadcast(5u, 4);
    })";
  EXPECT_EQ(words(kText, {31, 0, 0, 0, 0, 0}), "00000005 00000005 00000005 00000005 00000001 00000005");
  EXPECT_EQ(words(kText, {32, 0, 0, 0, 0, 0}), "? ? ? ? ? ?");
}

TEST(Subgroups, HaveNoClusterLargerThanThemselves) {
  constexpr std::string_view kText = R"(
    #extension GL_KHR_shader_subgroup_clustered : require
    void main() { w[0] = w[0] == 1 ? subgroupClusteredAdd(5u, 32) : subgroupClusteredAdd(5u, 64); })";
  EXPECT_EQ(words(kText, {1}), "00000005");
  EXPECT_THAT(words(kText, {2}), IsNotDefinedBecause("a cluster is larger"));
}

TEST(Subgroups, DoArithmeticOnFloats) {
  constexpr std::string_view kText = R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_vote : require
    void main() {
      float x = uintBitsToFloat(w[0]);
      w[0] = floatBitsToUint(subgroupMin(x)); w[1] = floatBitsToUint(subgroupAdd(x)); w[2] = uint(subgroupAllEqual(x));
    })";
  EXPECT_EQ(words(kText, {0x3fc00000, 0, 0}), "3fc00000 3fc00000 00000001");
  EXPECT_EQ(words(kText, {0x7fc00001, 0, 0}), "? ? ?");
  EXPECT_EQ(words(kText, {1, 0, 0}), "? ? 00000001");
}

}  // namespace
}  // namespace shakedown::interpreter
