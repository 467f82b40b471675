// The expected numbers are worked out from OpenGL 4.6 section 7.6.2.2.

#include "core/tree/layout.h"

#include <fmt/core.h>

#include "tests/support/trees.h"

namespace shakedown::test {
namespace {

using ::testing::ElementsAre;

class LaidOut {
 public:
  LaidOut(std::string_view qualifiers, std::string_view members)
      : shader_(compile_tree(fmt::format(R"(#version 450
          #extension GL_EXT_shader_explicit_arithmetic_types : require
          #extension GL_EXT_scalar_block_layout : require
          layout(local_size_x = 1) in;
          struct Pair {{ vec2 a; float b; }};
          struct Turn {{ mat2x3 m; }};
          layout(binding = 0, {}) buffer B {{ {} }} b;
          void main() {{}})",
                                         qualifiers, members))) {
    for (const tree::Variable& global : shader_->globals()) {
      if (global.storage == Storage::kBuffer) block_ = {global.type, global.packing};
    }
  }

  const tree::Layout* operator->() const { return &block_; }

 private:
  tree::ShaderPtr shader_;
  tree::Layout block_{};
};

TEST(Layout, AlignsAVec3AsAVec4ButLetsAScalarFollowIt) {
  constexpr std::string_view kMembers = "float a; vec3 b; bool c; dvec3 d; f16vec2 e; uint8_t f; bvec2 g;";
  EXPECT_THAT(LaidOut("std140", kMembers)->member_offsets(), ElementsAre(0, 16, 28, 32, 56, 60, 64));
  EXPECT_THAT(LaidOut("std430", kMembers)->member_offsets(), ElementsAre(0, 16, 28, 32, 56, 60, 64));
  EXPECT_THAT(LaidOut("scalar", kMembers)->member_offsets(), ElementsAre(0, 4, 16, 24, 48, 52, 56));
}

TEST(Layout, RoundsArraysAndStructsUpToAVec4OnlyUnderStd140) {
  constexpr std::string_view kMembers = "float a; float b[2][3]; Pair c; float d; vec3 e[];";
  const LaidOut std140("std140", kMembers);
  EXPECT_THAT(std140->member_offsets(), ElementsAre(0, 16, 112, 128, 144));
  EXPECT_EQ(std140->child(1).stride(), 48);
  EXPECT_EQ(std140->size(), 144);

  const LaidOut std430("std430", kMembers);
  EXPECT_THAT(std430->member_offsets(), ElementsAre(0, 4, 32, 48, 64));
  EXPECT_EQ(std430->child(2).alignment(), 8);
  EXPECT_EQ(std430->child(4).stride(), 16);

  const LaidOut scalar("scalar", kMembers);
  EXPECT_THAT(scalar->member_offsets(), ElementsAre(0, 4, 28, 40, 44));
  EXPECT_EQ(scalar->child(4).stride(), 12);
}

TEST(Layout, TakesARowMajorMatrixAsItsRowsAtAnyDepth) {
  const LaidOut block("std430", "mat2x3 a; layout(row_major) mat2x3 b; layout(row_major) Turn c[2]; Turn d;");
  EXPECT_THAT(block->member_offsets(), ElementsAre(0, 32, 56, 112));
  EXPECT_EQ(block->child(0).stride(), 16);
  EXPECT_EQ(block->child(1).stride(), 8);
  EXPECT_EQ(block->child(2).child(0).child(0).size(), 24);
  EXPECT_EQ(block->child(3).child(0).size(), 32);
}

TEST(Layout, AppliesADeclaredAlignmentAfterADeclaredOffset) {
  const LaidOut block("std140", R"(layout(offset = 8) float a; float b; layout(align = 32) float c;
                                   layout(offset = 44, align = 8) float d; layout(align = 4) vec4 e;)");
  EXPECT_THAT(block->member_offsets(), ElementsAre(8, 12, 32, 48, 64));
}

TEST(Layout, DoesNotLetAHugeSizeWrap) {
  const tree::ShaderPtr shader = tree::make_shader(Stage::kCompute);
  const Type* type = &float_type(4);
  for (int level = 0; level < 4; ++level) type = &shader->types().array(*type, 1U << 16);
  EXPECT_GT(tree::Layout{type}.size(), uint64_t{1} << 32);
}

}  // namespace
}  // namespace shakedown::test
