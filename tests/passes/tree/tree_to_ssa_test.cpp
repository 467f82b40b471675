#include <algorithm>

#include "tests/passes/tree/translated.h"

namespace shakedown::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

size_t functions_named(const ssa::ShaderPtr& shader, std::string_view name) {
  return std::ranges::count(shader->functions(), name, &ssa::Function::name);
}

std::vector<spv::Capability> capabilities_of(const tree::ShaderPtr& shader) {
  const ssa::ShaderPtr result = translated(shader);
  return {result->environment().capabilities.begin(), result->environment().capabilities.end()};
}

TEST(TreeToSsa, RunsALoopsStepBeforeEachContinue) {
  EXPECT_THAT(compile_tree(R"(
    void main() {
      for (uint i = 0u; i < 5u; ++i) {
        if (w[i] == 1u) continue;
        uint n = w[i] & 3u;
        do { if (n == 2u) continue; w[8u + i] += n; } while (n-- > 0u);
        if (w[i] == 7u) return;
      }
    })"),
              TranslatesFaithfully());
}

TEST(TreeToSsa, PassesValuesByCopyAndGivesResultsOfAnyType) {
  EXPECT_THAT(compile_tree(R"(
    struct S { uint a[2]; mat2 m; };
    S global;
    S bump(S s, inout uint count, out vec2 column) {
      global.a[0] = 9u;
      s.a[1] += s.a[0] + count++;
      column = s.m[1];
      if (count > 3u) return s;
      return S(uint[](s.a[1], s.a[0]), s.m * s.m);
    }
    void main() {
      global = S(uint[](w[0], w[1]), mat2(w[2] & 7u));
      vec2 column;
      S s = bump(global, w[3], column);
      w[4] = s.a[0] + s.a[1] + global.a[1] + uint(column.y + s.m[0][0]);
    })"),
              TranslatesFaithfully());
}

TEST(TreeToSsa, ReadsAllOfAValueBeforeItWritesAnyOfTheTarget) {
  EXPECT_THAT(compile_tree(R"(
    struct S { uint a, b; };
    layout(binding = 1) buffer Low { uint low[3]; };
    layout(binding = 1) buffer High { uint skipped; uint high[3]; };
    void main() {
      S s = S(w[0], w[1]);
      s = S(s.b, s.a);
      mat2 m = mat2(w[2] & 3u, 1, 2, 3);
      m = mat2(m[1], m[0]);
      uvec2 v = uvec2(w[3], 5);
      v.yx = v;
      high = low;
      w[0] = s.a; w[1] = s.b; w[2] = uint(m[1][0]); w[3] = v.x; w[4] = v.y;
    })"),
              TranslatesFaithfully());
}

TEST(TreeToSsa, ConstructsAndConvertsEveryKindOfNumber) {
  EXPECT_THAT(compile_tree(R"(
    layout(binding = 1) buffer Out { mat3x4 grown; dmat2 cut; mat4x2 diagonal; vec4 flat_; int64_t wide; bvec3 truth; };
    void main() {
      mat2x3 m = mat2x3(w[0] & 7u, int(w[1] & 7u) - 4, w[2] > 2u, vec4(w[3] & 3u));
      grown = mat3x4(m);
      cut = dmat2(m);
      diagonal = mat4x2(m[0][1]);
      flat_ = vec4(m);
      wide = int64_t(int8_t(w[4])) + int64_t(uint16_t(w[5])) + int64_t(float16_t(m[0][1]));
      truth = bvec3(m[0].xy, w[6]);
      w[7] = uint(vec2(w[7] & 3u, 1e30));  // The spare component would not fit.
    })"),
              TranslatesFaithfully());
}

TEST(TreeToSsa, IndexesComputedValuesAndByNarrowUnsignedIntegers) {
  EXPECT_THAT(compile_tree(R"(
    const uint kTable[] = uint[](3, 1, 4, 1);
    void main() {
      uint i = w[0] & 1u;
      mat2 m = mat2(w[1] & 3u, 1, 2, 3);
      uvec3 v = uvec3(4, 5, 6);
      v.zx[i] = kTable[i + 1u];
      w[2] = uint((m * m)[i][1] + (m + m)[1][i]) + (v * v)[i] + v.zy[i] + uint[](w[1], 2)[i];
      uint many[256];
      many[uint8_t(200u + i)] = 7u;
      w[3] = many[200u + i];
    })"),
              TranslatesFaithfully());
}

TEST(TreeToSsa, KeepsBooleansInBlocksAsIntegersAndLoopsOverLongArrays) {
  const auto shader = compile_tree(R"(
    struct Flags { bool one; bvec2 many[300]; };
    layout(binding = 1) uniform In { Flags given; };
    layout(binding = 2) buffer Out { Flags kept; };
    void main() {
      Flags copy = given;
      copy.many[w[0] & 7u].y = !copy.one;
      kept = copy;
      w[1] = uint(kept == given) + 2u * uint(kept != copy);
    })");
  EXPECT_THAT(shader, TranslatesFaithfully());
  EXPECT_LT(operations(translated(shader)).size(), 300);
}

TEST(TreeToSsa, GathersLooseUniformsAndCountersIntoBlocks) {
  const auto shader = compile_tree(R"(#version 430
    layout(local_size_x = 1) in;
    struct Light { bool on; mat3 frame; };
    uniform float scale[2];
    uniform Light light;
    layout(binding = 1, offset = 8) uniform atomic_uint late[2];
    layout(binding = 1, offset = 0) uniform atomic_uint early;
    layout(std430, binding = 0) buffer Out { vec3 v; uint n; };
    uint take(atomic_uint counters[2]) { return atomicCounterIncrement(counters[n & 1u]); }
    void main() {
      v = light.on ? light.frame[1] * scale[1] : vec3(scale[0]);
      n = take(late) + atomicCounterDecrement(early);
    })");
  EXPECT_THAT(shader, TranslatesFaithfully());
  EXPECT_EQ(translated(shader)->globals().size(), 3);
}

TEST(TreeToSsa, TranslatesAFunctionOnceForEachImageFormat) {
  const auto shader = compile_tree(R"(
    layout(binding = 1, rgba8) uniform writeonly image2D narrow[2];
    layout(binding = 2, rg32f) uniform writeonly image2D wide;
    void mark(writeonly image2D image) { imageStore(image, ivec2(w[0] & 3u), vec4(1)); }
    void main() { mark(narrow[0]); mark(narrow[1]); mark(wide); })");
  EXPECT_THAT(shader, TranslatesFaithfully());
  EXPECT_EQ(functions_named(translated(shader), "mark"), 2);
}

TEST(TreeToSsa, MakesABuiltInFunctionAsPreciseAsItsCall) {
  const ssa::ShaderPtr shader = translated(compile_tree(R"(
    layout(binding = 1) buffer B { vec3 a, b, c; };
    void main() { precise vec3 exact = cross(a, b); c = cross(b, c); a = exact; })"));
  std::vector<bool> precise;
  for (const ssa::Function& function : shader->functions()) {
    if (function.name() != "cross") continue;
    precise.push_back(std::ranges::any_of(ssa::collect<ssa::Alu>(function.blocks()), &ssa::Alu::is_precise));
  }
  EXPECT_THAT(precise, ::testing::UnorderedElementsAre(true, false));
}

TEST(TreeToSsa, SamplesInterpolatesAndDiscards) {
  const auto shader = compile_tree(R"(#version 450
    layout(binding = 0) uniform texture2D image;
    layout(binding = 1) uniform sampler filters[2];
    layout(binding = 2) uniform samplerCubeArray sky;
    layout(binding = 3) uniform sampler1D ramp;
    layout(location = 0) in Varyings { vec4 uv; flat int pick; } from;
    layout(location = 0) out vec4 colour;
    void main() {
      if (from.pick == 3) discard;
      vec2 uv = interpolateAtCentroid(from.uv.wy) + interpolateAtSample(from.uv[from.pick & 3], gl_SampleID);
      colour = textureOffset(sampler2D(image, filters[1]), uv, ivec2(1, -1)) + texture(sky, from.uv);
      gl_FragDepth = texture(ramp, dFdx(uv.x)).x + float(gl_PrimitiveID);
    })",
                                   {}, Stage::kFragment);
  EXPECT_THAT(shader, TranslatesFaithfully());
  using enum spv::Capability;
  EXPECT_THAT(capabilities_of(shader), IsSupersetOf({SampledCubeArray, Sampled1D, SampleRateShading, Geometry}));
}

TEST(TreeToSsa, MakesAnOldFragmentShaderValidForVulkan) {
  EXPECT_THAT(compile_tree(R"(#version 120
    uniform sampler2D image;
    uniform float fade = 0.5;
    void main() { gl_FragColor = texture2D(image, gl_TexCoord[1].xy) * gl_Color * fade + gl_FragCoord; })",
                           {}, Stage::kFragment),
              TranslatesFaithfully());
}

TEST(TreeToSsa, AsksForNarrowStorageOnlyWhereItIsUsed) {
  const auto shader = compile_tree(R"(
    layout(push_constant) uniform Push { uint16_t small; };
    layout(binding = 1) buffer Bytes { uint8_t bytes[]; };
    void main() { bytes[1] = uint8_t(small); })");
  EXPECT_THAT(shader, TranslatesFaithfully());
  using enum spv::Capability;
  EXPECT_THAT(capabilities_of(shader),
              ::testing::UnorderedElementsAre(Shader, StoragePushConstant16, StorageBuffer8BitAccess));
}

TEST(TreeToSsa, EmitsVertices) {
  const auto shader = compile_tree(R"(#version 450
    layout(triangles) in;
    layout(points, max_vertices = 3) out;
    layout(location = 0, stream = 1) out float size;
    void main() {
      for (int i = 0; i < gl_in.length(); ++i) { size = gl_in[i].gl_PointSize; EmitStreamVertex(1); }
    })",
                                   {}, Stage::kGeometry);
  EXPECT_THAT(shader, TranslatesFaithfully());
  EXPECT_THAT(capabilities_of(shader), Contains(spv::Capability::GeometryPointSize));
}

TEST(TreeToSsa, DeclinesAShaderThatExpandsPastTheLimit) {
  const auto shader = compile_tree("uint a[1 << 20], b[1 << 20]; void main() { w[0] = a[w[1]] + b[w[2]]; }");
  for (tree::Variable& global : shader->globals()) {
    if (global.storage == Storage::kPrivate) global.initializer.create(global, global.type->scalar_count);
  }
  const Expected<ssa::ShaderPtr> result = tree::tree_to_ssa(*shader);
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message, HasSubstr("limit"));
}

}  // namespace
}  // namespace shakedown::test
