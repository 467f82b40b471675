// lower_distance and lower_tess_level.

#include "core/tree/builder.h"
#include "tests/passes/tree/translated.h"

namespace shakedown::test {
namespace {

using ::testing::UnorderedElementsAreArray;

void expect_packed(std::string_view pass, Stage stage, std::string_view text, const std::vector<std::string>& types) {
  const auto shader = compile_tree(text, {}, stage);
  EXPECT_THAT(run_checked(shader, pass), ChangedAndClean());
  std::vector<std::string> packed;
  for (const tree::Variable& global : shader->globals()) {
    if (global.packed_length != 0) packed.push_back(to_string(*global.type));
  }
  EXPECT_THAT(packed, UnorderedElementsAreArray(types));
  EXPECT_THAT(run_checked(shader, pass), UnchangedAndClean());
  EXPECT_THAT(shader, TranslatesFaithfully());
}

TEST(LowerDistance, PacksOutputsThatAreIndexedCopiedOrPassed) {
  expect_packed("lower_distance", Stage::kVertex, R"(#version 450
    out float gl_ClipDistance[6];
    out float gl_CullDistance[1];
    layout(location = 0) in vec4 position;
    layout(location = 1) in int pick;
    void negate(inout float all[6]) { for (int i = 0; i < 6; ++i) all[i] = -all[i]; }
    void main() {
      gl_ClipDistance = float[](position.x, position.y, 1, 2, position.z, position.w);
      gl_ClipDistance[4 + (pick & 1)] += gl_ClipDistance[pick & 3];
      negate(gl_ClipDistance);
      gl_CullDistance[0] = gl_ClipDistance[5].x;
    })",
                {"array<f32x4, 2>", "array<f32x4, 1>"});
}

TEST(LowerDistance, PacksEachVertexOfAnArrayedInputOrOutput) {
  expect_packed("lower_distance", Stage::kTessellationControl, R"(#version 450
    layout(vertices = 3) out;
    in gl_PerVertex { float gl_ClipDistance[5]; } gl_in[gl_MaxPatchVertices];
    out gl_PerVertex { float gl_ClipDistance[5]; } gl_out[3];
    void main() {
      gl_out[gl_InvocationID].gl_ClipDistance = gl_in[gl_InvocationID].gl_ClipDistance;
      gl_out[gl_InvocationID].gl_ClipDistance[gl_PrimitiveID + 1] = gl_in[2].gl_ClipDistance[4 - gl_InvocationID];
    })",
                {"array<array<f32x4, 2>, 32>", "array<array<f32x4, 2>, 3>"});
}

TEST(LowerDistance, PacksAnInputThatIsComparedOrInterpolated) {
  expect_packed("lower_distance", Stage::kFragment, R"(#version 450
    in float gl_ClipDistance[3];
    layout(location = 0) flat in uint pick;
    layout(location = 0) out vec3 colour;
    void main() {
      colour = vec3(gl_ClipDistance[pick % 3u], interpolateAtCentroid(gl_ClipDistance[pick & 1u]),
                    gl_ClipDistance == float[](1, 2, 3));
    })",
                {"array<f32x4, 1>"});
}

TEST(LowerDistance, LeavesPaddingThatAWholeVectorMayCover) {
  const auto shader = compile_tree(R"(#version 450
    out float gl_ClipDistance[6];
    void main() {
      gl_ClipDistance = float[](1, 2, 3, 4, 5, 6);
      gl_ClipDistance[gl_VertexIndex + 1] = 7.0;
    })",
                                   {"lower_distance"}, Stage::kVertex);
  // After each store of a float, all of its vec4 is negated.
  tree::Builder b(shader->entry_point());
  for (const tree::Assign* assign : all<tree::Assign>(shader)) {
    if (variable_of(assign->target())->packed_length == 0) continue;
    const tree::Expression& vector = assign->target().operand(0);
    b.after(*assign).assign(b.copy(vector), b.operation(ssa::Op::kFNeg, {b.copy(vector)}));
  }
  EXPECT_THAT(shader, TranslatesFaithfully());
}

TEST(LowerDistance, LeavesOtherArraysAlone) {
  const auto shader = compile_tree(R"(#version 450
    layout(location = 0) out float distances[2];
    void main() { distances = float[](1, 2); })",
                                   {}, Stage::kVertex);
  EXPECT_THAT(run_checked(shader, "lower_distance"), UnchangedAndClean());
}

TEST(LowerTessLevel, PacksTheLevelsThatAControlShaderWrites) {
  expect_packed("lower_tess_level", Stage::kTessellationControl, R"(#version 450
    layout(vertices = 4) out;
    layout(push_constant) uniform Detail { float levels[4]; };
    void fill(out float inner[2]) { inner = float[](levels[1], 2); }
    void main() {
      gl_TessLevelOuter = levels;
      fill(gl_TessLevelInner);
      gl_TessLevelOuter[gl_InvocationID] *= gl_TessLevelInner[gl_InvocationID & 1];
    })",
                {"f32x4", "f32x2"});
}

TEST(LowerTessLevel, PacksTheLevelsThatAnEvaluationShaderReads) {
  expect_packed("lower_tess_level", Stage::kTessellationEvaluation, R"(#version 450
    layout(quads) in;
    void main() {
      float outer[4] = gl_TessLevelOuter;
      gl_Position = vec4(outer[3], gl_TessLevelOuter[gl_PrimitiveID], gl_TessLevelInner[1], 1);
    })",
                {"f32x4", "f32x2"});
}

}  // namespace
}  // namespace shakedown::test
