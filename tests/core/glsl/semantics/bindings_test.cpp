#include "core/glsl/semantics/bindings.h"

#include <map>

#include "tests/support/trees.h"

namespace shakedown::test {
namespace {

using Operands = std::map<std::string, uint32_t>;

Operands operands_by_name(const tree::ShaderPtr& shader, spv::Decoration kind) {
  Operands operands;
  for (const tree::Variable& variable : shader->globals()) {
    if (const auto operand = variable.decoration(kind)) operands[std::string(variable.name.view())] = *operand;
  }
  return operands;
}

TEST(Bindings, FitsLocationsAroundTheDeclaredOnes) {
  const tree::ShaderPtr shader = compile_tree(R"(#version 450
    out mat2 pair;
    layout(location = 1) out float fixed_one;
    out dvec3 wide;
    out float gap;
    in vec4 first;
    void main() {})",
                                              {}, Stage::kVertex);
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Location),
            (Operands{{"pair", 2}, {"fixed_one", 1}, {"wide", 4}, {"gap", 0}, {"first", 0}}));
}

TEST(Bindings, DoesNotCountTheDimensionOverVertices) {
  const tree::ShaderPtr shader = compile_tree(R"(#version 450
    layout(vertices = 3) out;
    out vec4 each[];
    patch out vec4 shared_by_all[3];
    out vec4 last[];
    void main() {})",
                                              {}, Stage::kTessellationControl);
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Location),
            (Operands{{"each", 0}, {"shared_by_all", 1}, {"last", 4}}));
}

TEST(Bindings, KeepsOpenGlsKindsOfResourceApart) {
  const tree::ShaderPtr shader = compile_tree(R"(#version 450
    uniform float loose;
    uniform vec3 aligned;
    uniform Block { float a; } block;
    buffer Free { float b; } unbound;
    layout(binding = 0) buffer Bound { float c; } bound;
    layout(binding = 1) uniform sampler2D map;
    layout(r32f) uniform image2D picture;
    void main() {})",
                                              {}, Stage::kFragment);
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Offset), (Operands{{"loose", 0}, {"aligned", 16}}));
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Binding), (Operands{{"loose", 0},
                                                                          {"aligned", 0},
                                                                          {"block", glsl::kFirstUniformBlockBinding},
                                                                          {"unbound", 1},
                                                                          {"bound", 0},
                                                                          {"map", glsl::kFirstSamplerBinding + 1},
                                                                          {"picture", glsl::kFirstImageBinding}}));
}

TEST(Bindings, NumbersThousandsOfVariablesInOrder) {
  std::string text =
      "#version 450\nlayout(location = 5) out float placed; layout(binding = 5) uniform sampler2D bound;";
  for (int number = 0; number < 15'000; ++number) {
    text += "out float o" + std::to_string(number) + "; uniform sampler2D s" + std::to_string(number) + ";";
  }
  const tree::ShaderPtr shader = compile_tree(text + "void main() {}", {}, Stage::kVertex);
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Location).at("o14999"), 15'000U);
  EXPECT_EQ(operands_by_name(shader, spv::Decoration::Binding).at("s14999"), 15'000U);
}

}  // namespace
}  // namespace shakedown::test
