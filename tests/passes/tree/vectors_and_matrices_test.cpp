// lower_vec_index_to_swizzle, lower_vector_derefs, lower_vector_insert and lower_matrix_ops.

#include "tests/passes/tree/counting.h"

namespace shakedown::test {
namespace {

size_t vector_indices(const tree::ShaderPtr& shader) {
  return std::ranges::count_if(all<tree::Index>(shader),
                               [](const tree::Index* index) { return index->base().type().is_vector(); });
}

TEST(LowerVecIndexToSwizzle, TakesConstantIndicesThatAreReadOrWritten) {
  auto shader = compile_tree(R"(
    void main() {
      uvec3 v = uvec3(w[0], w[1], w[2]);
      int one = 1;
      v[one] = v[one + 1];
      w[3] = v.zy[one] + v[w[4] % 3u];
    })",
                             {"propagate_constants"});
  EXPECT_THAT(run_checked(shader, "lower_vec_index_to_swizzle"), ChangedAndClean());
  EXPECT_EQ(vector_indices(shader), 1);
}

TEST(LowerVecIndexToSwizzle, LeavesAnIndexThatIsOutOfRange) {
  auto shader = compile_tree("void main() { int i = 2; uvec2 v = uvec2(w[0]); if (w[1] == 12345u) w[2] = v[i]; }",
                             {"propagate_constants"});
  EXPECT_THAT(run_checked(shader, "lower_vec_index_to_swizzle"), UnchangedAndClean());
}

constexpr std::string_view kDynamicComponents = R"(
  uint row;
  uint next() { row ^= 1u; return 9u; }
  void main() {
    uvec3 rows[2] = uvec3[](uvec3(1, 2, 3), uvec3(4, 5, 6));
    row = w[0] & 1u;
    rows[1][row] = next();
    rows[row].zx[w[1] & 1u] += rows[0][w[2] % 3u];
    bvec2 flags;
    flags[w[1] & 1u] = true;
    w[3] = rows[0].x + rows[0].z * 16u + rows[1].x * 256u + rows[1].y * 4096u + uint(flags[w[1] & 1u]);
  })";

TEST(LowerVectorDerefs, LeavesNoIndexIntoAVector) {
  auto shader = compile_tree(kDynamicComponents);
  EXPECT_THAT(run_checked(shader, "lower_vector_derefs"), ChangedAndClean());
  EXPECT_EQ(vector_indices(shader), 0);
  EXPECT_EQ(count_of(shader, "vector_insert"), 3);
}

TEST(LowerVectorDerefs, LeavesVectorsThatOtherInvocationsWrite) {
  auto compute = compile_tree(R"(
    layout(binding = 1) buffer More { uvec4 counts; };
    shared uvec2 pair;
    void main() { pair[w[0] & 1u] = 1u; counts[w[0] & 3u] = 2u; atomicAdd(counts[w[1] & 3u], 1u); })");
  EXPECT_THAT(run_checked(compute, "lower_vector_derefs"), UnchangedAndClean());

  auto control = compile_tree(R"(#version 450
    layout(vertices = 4) out;
    layout(location = 0) patch out vec4 corners;
    void main() { corners[gl_InvocationID] = 1.0; })",
                              {}, Stage::kTessellationControl);
  EXPECT_THAT(run_checked(control, "lower_vector_derefs"), UnchangedAndClean());
}

TEST(LowerVectorInsert, LeavesNoInsertion) {
  auto shader = compile_tree(kDynamicComponents, {"lower_vector_derefs"});
  EXPECT_THAT(run_checked(shader, "lower_vector_insert"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "vector_insert"), 0);
}

TEST(LowerMatrixOps, LeavesNoArithmeticOnMatrices) {
  auto shader = compile_tree(R"(
    layout(binding = 1) buffer More { mat2x3 tall; mat3x2 wide; mat2 square; vec3 v; vec2 u; };
    void main() {
      square = wide * tall * square;
      u = v * tall + wide * v;
      tall = -(tall + tall * 2.0) - 1.0 / (tall + 100.0);
      w[0] = uint(wide == wide * float(w[0] & 1u)) + 2u * uint(mat2(w[1] & 1u) != mat2(1));
    })");
  EXPECT_THAT(run_checked(shader, "lower_matrix_ops"), ChangedAndClean());
  EXPECT_EQ(count_of(shader, "product") + count_of(shader, "equality"), 0);
  for (const tree::Operation* operation : all<tree::Operation>(shader)) EXPECT_FALSE(operation->type().is_matrix());
}

TEST(LowerMatrixOps, KeepsAProductPrecise) {
  auto shader = compile_tree(R"(
    layout(binding = 1) buffer More { mat2 m; vec2 v; };
    void main() { precise vec2 product = m * v; v = product; })");
  EXPECT_THAT(run_checked(shader, "lower_matrix_ops"), ChangedAndClean());
  EXPECT_THAT(all<tree::Operation>(shader),
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::Property(&tree::Operation::is_precise, true))));
}

}  // namespace
}  // namespace shakedown::test
