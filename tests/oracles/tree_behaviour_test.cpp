// The behaviour oracle across the two IRs. The SSA form comes from glslang, so it shares nothing with the tree's.

#include <gmock/gmock.h>

#include <string>

#include "oracles/behaviour.h"
#include "tests/support/trees.h"

namespace shakedown::tree {
namespace {

std::string verdict_on(ShaderView first, ShaderView second) {
  BehaviourOracle oracle(first, {});
  if (const auto finding = oracle.check(second)) return finding->rule + ": " + finding->detail;
  return oracle.compared() > 0 ? "agree" : "nothing compared; " + oracle.inconclusive_reason();
}

std::string against_glslang(const std::string& text, Stage stage = Stage::kCompute) {
  return verdict_on(*test::compile_tree(text, {}, stage), *test::compile(text, {}, stage));
}

std::string after_lowering(const std::string& text, std::string_view pass, Stage stage = Stage::kCompute) {
  return verdict_on(*test::compile_tree(text, {}, stage), *test::compile_tree(text, {pass}, stage));
}

std::string between_trees(const std::string& first, const std::string& second) {
  return verdict_on(*test::compile_tree(first), *test::compile_tree(second));
}

TEST(TreeBehaviour, EveryRuleFires) {
  const std::string original = "void main() { w[1] = w[0] + 1; }";
  EXPECT_THAT(between_trees(original, "void main() { w[1] = w[0] + 2; }"), testing::StartsWith("wrong-value: w[1]"));
  EXPECT_THAT(between_trees(original, "void main() { uint u; w[1] = u; }"), testing::StartsWith("less-defined"));
  EXPECT_THAT(between_trees(original, "void main() { w[1] = w[0] / (w[0] & 0); }"), testing::HasSubstr("at `udiv("));
  EXPECT_THAT(between_trees(original, "void main() { for (;;) {} }"), testing::StartsWith("no-end"));
}

TEST(TreeBehaviour, AllowsRearrangedFloatsUnlessTheyArePrecise) {
  const auto sum = [](const std::string& qualifier, const std::string& terms) {
    return "layout(binding = 1) buffer F { float x, y; }; void main() { " + qualifier + " float sum = " + terms +
           "; y = sum; w[0] = 1; }";
  };
  EXPECT_EQ(between_trees(sum("", "x + 1e9 - 1e9 + 500"), sum("", "x + 900")), "agree");
  EXPECT_THAT(between_trees(sum("precise", "x + 1e9 - 1e9 + 500"), sum("precise", "x + 900")),
              testing::StartsWith("wrong-value"));
}

class EveryLayout : public testing::TestWithParam<const char*> {};

TEST_P(EveryLayout, PutsEachScalarWhereGlslangDoes) {
  const std::string text = std::string(R"(
    #extension GL_EXT_scalar_block_layout : require
    struct Inner { double d; ivec3 i; mat2x3 m[2]; float16_t h; };
    struct All { uint8_t small; vec3 v; float f; Inner inner[2]; int16_t after; dvec3 wide; uint grid[2][3]; mat3x2 m; };
    layout(binding = 1, )") +
                           GetParam() + R"() buffer Block {
      bool flag;
      bvec3 flags;
      All from;
      layout(row_major) All to;
      layout(align = 256) float aligned;
      layout(offset = 4096) vec2 placed;
      Inner rest[];
    } b;
    void main() {
      b.to = b.from; b.aligned = b.rest[1].m[1][1].z; b.placed = b.to.m[w[0] % 3]; w[1] = b.rest.length();
      b.flags = bvec3(b.flag, b.flags.zx);
    })";
  EXPECT_EQ(against_glslang(text), "agree");
  EXPECT_EQ(after_lowering(text, "lower_buffer_access"), "agree");
}

INSTANTIATE_TEST_SUITE_P(TreeBehaviour, EveryLayout, testing::Values("std140", "std430", "scalar"));

TEST(TreeBehaviour, AnyWordButZeroIsTrue) {
  const std::string block = "struct S { bool b[8]; }; layout(binding = 1) buffer B { S from, to; };";
  EXPECT_EQ(against_glslang(block + "void main() { to = from; }"), "agree");
  EXPECT_EQ(between_trees(block + "void main() { to = to; }", block + "void main() {}"), "agree");
  EXPECT_THAT(between_trees(block + "void main() { to.b[3] = true; }", block + "void main() { to.b[3] = false; }"),
              testing::StartsWith("wrong-value: to.b[3]"));
}

TEST(TreeBehaviour, WhatOthersLeftInSharedMemorySurvivesANewLayout) {
  const std::string text = R"(
    struct S { bool b; vec3 v; uint n; };
    shared S s[3];
    void main() { s[0].n = 5; barrier(); w[0] = s[0].n + s[2].n + uint(s[1].b); w[1] = floatBitsToUint(s[1].v.z); })";
  EXPECT_EQ(after_lowering(text, "lower_buffer_access"), "agree");
}

TEST(TreeBehaviour, PackedBuiltInsKeepTheirPlaces) {
  const std::string text = R"(#version 450
    layout(vertices = 3) out;
    in gl_PerVertex { float gl_ClipDistance[6]; } gl_in[];
    out gl_PerVertex { float gl_ClipDistance[6]; } gl_out[];
    void main() {
      gl_out[gl_InvocationID].gl_ClipDistance = gl_in[2 - gl_InvocationID].gl_ClipDistance;
      gl_TessLevelInner[gl_InvocationID & 1] = gl_in[1].gl_ClipDistance[5];
    })";
  EXPECT_EQ(against_glslang(text, Stage::kTessellationControl), "agree");
  EXPECT_EQ(after_lowering(text, "lower_distance", Stage::kTessellationControl), "agree");
  EXPECT_EQ(after_lowering(text, "lower_tess_level", Stage::kTessellationControl), "agree");
}

TEST(TreeBehaviour, TexturesImagesAndInterpolationAreTheSameFunctions) {
  EXPECT_EQ(against_glslang(R"(#version 450
    layout(location = 0) in vec4 uv;
    layout(location = 0) out vec4 colour;
    layout(binding = 0) uniform texture2D pictures[2];
    layout(binding = 1) uniform sampler near;
    layout(binding = 2, r32ui) uniform uimage2D counts;
    vec4 look(texture2D picture, vec2 at) { return textureOffset(sampler2D(picture, near), at, ivec2(1, 2)); }
    void main() {
      colour = look(pictures[1], interpolateAtSample(uv, 1).wx) + dFdx(uv);
      colour.xy += vec2(textureSize(sampler2D(pictures[0], near), 1));
      colour += texelFetch(sampler2D(pictures[0], near), ivec2(1), 0);
      imageStore(counts, ivec2(1, 2), uvec4(imageAtomicAdd(counts, ivec2(gl_FragCoord), 3)));
      if (uv.x > 0.5) discard;
    })",
                            Stage::kFragment),
            "agree");
}

TEST(TreeBehaviour, VerticesAreEmittedAlike) {
  EXPECT_EQ(against_glslang(R"(#version 450
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in Corner { mat2 turn; vec2 uv; } corners[];
    layout(location = 0) out vec2 uv;
    void main() {
      for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; uv = corners[i].turn * corners[i].uv; EmitVertex(); }
      EndPrimitive();
    })",
                            Stage::kGeometry),
            "agree");
}

}  // namespace
}  // namespace shakedown::tree
