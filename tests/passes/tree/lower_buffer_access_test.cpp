#include <fmt/core.h>

#include <algorithm>

#include "core/support/faults.h"
#include "tests/passes/tree/counting.h"
#include "tests/passes/tree/translated.h"

namespace shakedown::test {
namespace {

// Uses of buffers and shared variables that still go by member or by element.
size_t structured_accesses(const tree::ShaderPtr& shader) {
  return std::ranges::count_if(all<tree::Reference>(shader), [](const tree::Reference* reference) {
    const Storage storage = reference->variable().storage;
    if (storage != Storage::kUniform && storage != Storage::kBuffer && storage != Storage::kShared) return false;
    const tree::Node* place = reference;
    while (place->parent()->is<tree::Index>() && place->previous() == nullptr) place = place->parent();
    const bool names_buffer = place->parent()->is<tree::BufferAccess>() || place->parent()->is<tree::BufferSize>();
    return !names_buffer || place->previous() != nullptr;
  });
}

tree::ShaderPtr expect_lowered(std::string_view text) {
  tree::ShaderPtr shader = compile_tree(text);
  EXPECT_THAT(run_checked(shader, "lower_buffer_access"), ChangedAndClean());
  EXPECT_EQ(structured_accesses(shader), 0);
  EXPECT_THAT(run_checked(shader, "lower_buffer_access"), UnchangedAndClean());
  return shader;
}

void expect_lowered_and_translated(std::string_view text) { EXPECT_THAT(expect_lowered(text), TranslatesFaithfully()); }

TEST(LowerBufferAccess, FollowsEveryLayoutThroughStructsArraysAndMatrices) {
  for (const std::string_view packing : {"std140", "std430", "scalar"}) {
    for (const std::string_view order : {"row_major", "column_major"}) {
      SCOPED_TRACE(fmt::format("{}, {}", packing, order));
      expect_lowered_and_translated(fmt::format(R"(
        #extension GL_EXT_scalar_block_layout : require
        struct Inner {{ bool on; mat2x3 m[2]; float16_t h; }};
        struct Outer {{ uint8_t tag; Inner inner[2][2]; dvec3 d; dmat3x2 dm; }};
        layout(binding = 1, {0}, {1}) uniform In {{ float first; Outer from[2]; }};
        layout(binding = 2, {0}, {1}) buffer Out {{ vec3 v; Outer to; }};
        void main() {{
          uint i = w[0] & 1u, j = w[1] & 1u;
          to = from[i];
          to.inner[i][1].m[j][i] = from[j].inner[1][j].m[i][j];
          to.dm[2][j] = from[1].dm[i][1];
          v = from[0].inner[j][i].m[1] * vec2(first, 2);
        }})",
                                                packing, order));
    }
  }
}

TEST(LowerBufferAccess, PutsARowMajorColumnOneRowApart) {
  const auto shader = expect_lowered(R"(#version 450
    layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer B { layout(row_major) mat2 m; layout(offset = 24) bool on; };
    void main() { m[1] = uintBitsToFloat(uvec2(0x3f800000, 0x40000000)); on = !on; })");
  EXPECT_EQ(words_after(shader, {0, 0, 0, 0, 0, 0, 0}),
            "00000000 3f800000 00000000 40000000 00000000 00000000 00000001");
}

TEST(LowerBufferAccess, WritesOnlyTheComponentsThatAreNamed) {
  expect_lowered_and_translated(R"(
    layout(binding = 1) buffer B { uvec4 v; bvec4 flags; layout(row_major) mat3 m; float f; };
    void main() {
      uint i = w[0] % 3u;
      v.wx = v.xy;
      v.yz = uvec2(w[1]);
      v.wxz[i] += v.zyx[i];
      flags.zx = bvec2(i, w[2]);
      flags[i] = !flags.w;
      m[i].zx = f.xx;
      m[1].zyx[i] = 2.0;
    })");
}

TEST(LowerBufferAccess, IndexesArraysOfBlocksAndFollowsDeclaredOffsets) {
  expect_lowered_and_translated(R"(
    layout(binding = 1) uniform In { layout(offset = 20) int pick; layout(align = 64) vec2 v; } from[3];
    layout(binding = 2) buffer Out { layout(offset = 12) int pick; vec2 v[]; } to[2];
    void main() {
      to[from[2].pick & 1].v[to[0].pick & 3] = from[w[0] % 3u].v;
      w[1] = to[w[0] & 1u].v.length();
    })");
}

TEST(LowerBufferAccess, ComputesLengthsFromTheBuffersSize) {
  const auto shader = expect_lowered(R"(#version 450
    layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer B { int count; uvec2 pairs[]; };
    void main() { count = pairs.length(); })");
  EXPECT_EQ(words_after(shader, {9, 9, 9, 9, 9}).substr(0, 8), "00000001");
  EXPECT_EQ(words_after(shader, {9}).substr(0, 8), "00000000");
  expect_lowered_and_translated(R"(
    layout(binding = 1) buffer B { uint8_t first; uint16_t rest[]; };
    void main() { w[0] = rest.length(); rest[1] = first; })");
}

TEST(LowerBufferAccess, LowersAtomicsAndSharedVariables) {
  expect_lowered_and_translated(R"(
    struct Cell { bool seen; ivec3 counts; mat2 m; };
    shared Cell cells[2];
    shared uint total;
    void main() {
      uint i = w[0] & 1u;
      total = 0u;
      cells[i] = Cell(true, ivec3(w[1]), mat2(3));
      cells[1u - i] = cells[i];
      atomicMin(cells[0].counts[i], -1);
      atomicAdd(total, atomicCompSwap(w[2], w[3], 5u));
      w[4] = total + cells[0].counts.y + uint(cells[1].seen) + uint(cells[1].m[i].y);
    })");
}

TEST(LowerBufferAccess, LowersUniformsThatHaveNoBlock) {
  expect_lowered_and_translated(R"(#version 430
    layout(local_size_x = 1) in;
    uniform int pick;
    uniform mat3 frames[2];
    uniform bvec2 flags;
    uniform dvec3 wide;
    layout(std430, binding = 0) buffer Out { vec3 v; double d; };
    void main() { v = flags[pick & 1] ? frames[pick & 1][2] : vec3(1); d = wide[pick & 1]; })");
}

TEST(LowerBufferAccess, CopiesALongArrayInALoop) {
  const auto shader = expect_lowered(R"(
    layout(binding = 1) uniform In { vec2 from[500]; };
    layout(binding = 2) buffer Out { vec2 to[500]; };
    float second(vec2 all[500]) { return all[1].y; }
    void main() { to = from; to[0].x = second(from); })");
  EXPECT_LT(operations(shader).size(), 200);
  EXPECT_THAT(shader, TranslatesFaithfully());
}

TEST(LowerBufferAccess, KeepsTheOrderOfReadsAndWrites) {
  expect_lowered_and_translated(R"(
    struct Link { uint next; uint value; };
    layout(binding = 1) buffer Low { Link links[4]; uint low[3]; };
    layout(binding = 1) buffer High { layout(offset = 36) uint high[3]; };
    void main() {
      links[links[0].next & 3u] = links[links[1].next & 3u];
      Link link = links[0];
      link = links[link.next & 3u];
      high = low;
      w[w[0] & 3u] = link.value;
    })");
}

TEST(LowerBufferAccess, LeavesPushConstantsAlone) {
  const auto shader = compile_tree(R"(#version 450
    layout(push_constant) uniform Push { vec4 v; };
    void main() { gl_Position = v; })",
                                   {}, Stage::kVertex);
  EXPECT_THAT(run_checked(shader, "lower_buffer_access"), UnchangedAndClean());
}

TEST(LowerBufferAccess, ItsStaleOwnerIsAnOwnershipFinding) {
  const auto shader = compile_tree("void main() { w[0] = 1u; w[1] = w[w[2] & 3u]; }");
  const PlantedFault fault(Fault::kStaleOwnerInBufferLowering);
  const Checked checked = run_checked(shader, "lower_buffer_access");
  ASSERT_TRUE(checked.finding);
  EXPECT_EQ(checked.finding->rule, "wrong-owner");
}

TEST(LowerBufferAccess, ItsIgnoredRowMajorStrideIsABehaviourFinding) {
  const auto shader =
      compile_tree("layout(binding = 1, row_major) buffer B { mat2 m; vec2 v; }; void main() { v = m[0]; }");
  const PlantedFault fault(Fault::kRowMajorStrideIgnored);
  const Checked checked = run_checked(shader, "lower_buffer_access");
  ASSERT_TRUE(checked.finding);
  EXPECT_EQ(checked.finding->rule, "wrong-value");
}

}  // namespace
}  // namespace shakedown::test
