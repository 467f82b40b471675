// The built-in functions that become a node at the call. The interpreter's textures and derivatives depend on every
// operand, so agreement with glslang's road shows that each argument has gone to its right place.

#include <fmt/core.h>

#include "harness/check_file.h"
#include "tests/support/trees.h"

namespace shakedown::glsl {
namespace {

using testing::HasSubstr;

// Empty if both roads took it and agreed.
std::string disagreement(std::string_view path, const std::string& text) {
  const CheckResult result = check_file(std::string(path), text, {}, {.passes = PassList()});
  if (!result.findings.empty()) return result.findings.front().report(std::string(path));
  if (result.verdict != Verdict::kPass) return result.reason;
  return result.compared_across_roads > 0 ? "" : "the roads were not compared";
}

// `call` may use the handle s, the floats p, the integers n, and `texel`.
std::string lookup(std::string_view handle, std::string_view call) {
  return fmt::format(R"(#version 450
    #extension GL_ARB_sparse_texture2 : enable
    #extension GL_ARB_sparse_texture_clamp : enable
    #extension GL_EXT_samplerless_texture_functions : enable
    layout(binding = 0) uniform {} s;
    layout(binding = 1) uniform sampler filtering;
    layout(binding = 2) uniform Numbers {{ ivec4 n; }};
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 result;
    void main() {{ vec4 texel = vec4(0); vec4 value = vec4({}); result = value + texel; }})",
                     handle, call);
}

using Calls = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST(TextureFunctions, AgreeWithGlslang) {
  for (const auto& [handle, call] : Calls{
           {"sampler2D", "texture(s, p.xy, p.z)"},
           {"isampler2DArray", "textureLodOffset(s, p.xyz, p.w, ivec2(1, -2))"},
           {"sampler1D", "textureProj(s, p)"},
           {"sampler2D", "textureProj(s, p.xyz) + textureProjLod(s, p, 1.0)"},
           {"sampler3D", "textureProjGradOffset(s, p, p.xyz, p.wzy, ivec3(1))"},
           {"sampler1DShadow", "texture(s, p.xyz) + textureProj(s, p * 2.0)"},
           {"sampler2DShadow", "textureProjOffset(s, p, ivec2(3), 0.5)"},
           {"samplerCubeShadow", "textureGrad(s, p, p.xyz, p.yzw)"},
           {"samplerCubeArrayShadow", "texture(s, p, 0.5)"},
           {"sampler2D", "textureGather(s, p.xy) + textureGatherOffset(s, p.xy, n.xy, 2)"},
           {"sampler2DShadow",
            "textureGatherOffsets(s, p.xy, p.z, ivec2[](ivec2(1), ivec2(2), ivec2(3), ivec2(4, 5)))"},
           {"sampler2D", "texelFetchOffset(s, n.xy, n.z, ivec2(1))"},
           {"sampler2DMSArray", "texelFetch(s, n.xyz, n.w) + textureSamples(s)"},
           {"sampler2DRect", "texelFetch(s, n.xy) + textureSize(s).y"},
           {"samplerCubeArray", "textureSize(s, 1), textureQueryLevels(s)"},
           {"sampler2DArray", "textureQueryLod(s, p.xy).xyxy"},
           {"texture2D", "texture(sampler2D(s, filtering), p.xy) + texelFetch(s, n.xy, 0)"},
           {"sampler2D", "sparseTextureOffsetClampARB(s, p.xy + 1.0, ivec2(1), p.z, texel, p.w)"},
           {"sampler2D", "sparseTexelsResidentARB(sparseTextureGatherARB(s, p.xy, texel, 1))"},
           {"layout(rgba8) imageCubeArray", "imageLoad(s, ivec3(1, 2, 3)) + imageSize(s).z"},
           {"layout(rgba8) image2DMS", "sparseImageLoadARB(s, ivec2(1, 2), 3, texel) + imageSamples(s)"},
           {"layout(input_attachment_index = 0) subpassInputMS", "subpassLoad(s, 1)"},
           {"sampler2D", "dFdx(p) + fwidthCoarse(p.x) + dFdy(2.0)"},
           {"sampler2D",
            "interpolateAtOffset(p.zx, vec2(0.25)), interpolateAtSample(p.y, n.x), interpolateAtCentroid(p[3])"},
       }) {
    EXPECT_EQ(disagreement("a.frag", lookup(handle, call)), "") << call;
  }
}

TEST(TextureFunctions, TakeLevelZeroOutsideFragmentShaders) {
  EXPECT_EQ(disagreement("a.vert", lookup("sampler2D", "textureOffset(s, p.xy, ivec2(1))")), "");
  EXPECT_NE(test::error_of(lookup("sampler2D", "texture(s, p.xy, 1.0)"), Stage::kVertex), "");
  EXPECT_NE(test::error_of(lookup("sampler2D", "textureQueryLod(s, p.xy).x"), Stage::kVertex), "");
}

TEST(TextureFunctions, RefuseHandlesThatTheSpecificationLeavesOut) {
  for (const auto& [handle, call] : Calls{
           {"samplerCube", "textureOffset(s, p.xyz, ivec3(0))"},
           {"sampler2DArray", "textureProj(s, p)"},
           {"sampler2DRect", "textureLod(s, p.xy, 0.0)"},
           {"sampler2DArrayShadow", "texture(s, p, 1.0)"},
           {"samplerCubeShadow", "textureLod(s, p, 0.0)"},
           {"sampler2DShadow", "texelFetch(s, n.xy, 0)"},
           {"sampler3D", "textureGather(s, p.xyz)"},
           {"samplerBuffer", "texture(s, p.x)"},
           {"sampler2D", "textureSamples(s)"},
           {"sampler2D", "imageLoad(s, n.xy)"},
           {"texture2D", "texture(s, p.xy)"},
           {"layout(r32f) image2D", "imageAtomicAdd(s, n.xy, 1.0)"},
       }) {
    EXPECT_THAT(test::error_of(lookup(handle, call), Stage::kFragment), HasSubstr(call.substr(0, call.find('('))));
  }
}

TEST(TextureFunctions, CheckTheirConstants) {
  const auto error_of = [](std::string_view handle, std::string_view call) {
    return test::error_of(lookup(handle, call), Stage::kFragment);
  };
  EXPECT_THAT(error_of("sampler2D", "textureOffset(s, p.xy, n.xy)"), HasSubstr("constant"));
  EXPECT_THAT(error_of("sampler2D", "textureOffset(s, p.xy, ivec2(0, -99))"), HasSubstr("offset of -99 is not"));
  EXPECT_THAT(error_of("sampler2D", "textureGather(s, p.xy, 4)"), HasSubstr("component of 4 is not between 0 and 3"));
  EXPECT_THAT(error_of("layout(rgba8i) iimage2D", "imageAtomicOr(s, n.xy, 1)"), HasSubstr("r32i"));
}

TEST(TextureFunctions, KeepTheirOldNamesWhereTheLanguageDoes) {
  const auto shader = [](std::string_view version, std::string_view handle, std::string_view call) {
    return fmt::format("#version {}\nuniform {} s;\nvoid main() {{ {}; }}\n", version, handle, call);
  };
  const auto compiles = [&](std::string_view version, std::string_view handle, std::string_view call) {
    return test::error_of(shader(version, handle, call), Stage::kFragment).empty();
  };
  EXPECT_EQ(disagreement("a.frag", shader("120", "sampler1D", "gl_FragColor = texture1DProj(s, gl_Color)")), "");
  EXPECT_TRUE(compiles("120", "sampler2DShadow", "gl_FragColor = shadow2DProj(s, gl_Color)"));
  EXPECT_TRUE(compiles("100", "sampler2D", "texture2D(s, vec2(0))"));
  EXPECT_FALSE(compiles("300 es", "sampler2D", "texture2D(s, vec2(0))"));
  EXPECT_FALSE(compiles("450", "sampler2D", "texture2D(s, vec2(0))"));
  EXPECT_TRUE(compiles("450 compatibility", "sampler2D", "texture2D(s, vec2(0))"));
  EXPECT_FALSE(compiles("130", "isampler2D", "texture2D(s, vec2(0))"));
  EXPECT_FALSE(compiles("120", "sampler2D", "texture2DLod(s, vec2(0), 0.0)"));
  EXPECT_TRUE(
      compiles("120\n#extension GL_ARB_shader_texture_lod : enable", "sampler2D", "texture2DLod(s, vec2(0), 0.0)"));
}

TEST(AtomicFunctions, AgreeWithGlslang) {
  EXPECT_EQ(disagreement("a.comp", test::whole_glsl(R"(
    layout(binding = 1, r32i) uniform iimage2DMS image;
    shared int least;
    void main() {
      least = 1;
      barrier();
      atomicMin(least, -5);
      imageStore(image, ivec2(1, 2), 3, ivec4(least));
      memoryBarrierImage();
      w[0] = imageAtomicCompSwap(image, ivec2(1, 2), 3, -5, 9) + imageAtomicMax(image, ivec2(1, 2), 3, -1);
      w[1] = 7u;
      w[2] = atomicCompSwap(w[1], 7u, 8u);
      atomicMax(w[3], 0x80000000u);
    })")),
            "");
}

TEST(AtomicFunctions, OnCountersGiveTheOldValueExceptForADecrement) {
  const tree::ShaderPtr shader = test::compile_tree(R"(#version 460
    layout(local_size_x = 1) in;
    layout(binding = 0) uniform atomic_uint counter;
    layout(binding = 0, std430) buffer Data { uint w[4]; };
    void main() {
      atomicCounterExchange(counter, 10u);
      w[0] = atomicCounterIncrement(counter);
      w[1] = atomicCounterDecrement(counter);
      w[2] = atomicCounterSubtract(counter, 3u);
      w[3] = atomicCounter(counter);
    })");
  EXPECT_THAT(test::words_after(shader, {0, 0, 0, 0}), HasSubstr("0000000a 0000000a 0000000a 00000007"));
}

TEST(GeometryFunctions, EmitToAStreamThatExists) {
  const auto shader = [](int stream) {
    return fmt::format(R"(#version 450
      layout(points) in;
      layout(points, max_vertices = 2) out;
      void main() {{ gl_Position = vec4(1); EmitStreamVertex({0}); EndStreamPrimitive({0}); }})",
                       stream);
  };
  EXPECT_EQ(disagreement("a.geom", shader(0)), "");
  EXPECT_THAT(test::error_of(shader(4), Stage::kGeometry), HasSubstr("stream 4"));
  EXPECT_NE(test::error_of("void main() { EmitVertex(); }"), "");
}

}  // namespace
}  // namespace shakedown::glsl
