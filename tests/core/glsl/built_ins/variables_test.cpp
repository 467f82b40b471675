// Which built-in variables each stage and language has, and how they are described.

#include "core/glsl/built_ins/variables.h"

#include <gmock/gmock.h>

#include <utility>

#include "core/glsl/built_ins/types.h"

namespace shakedown::glsl {
namespace {

class BuiltInVariables : public testing::Test {
 protected:
  static Language desktop(Stage stage, uint16_t version) {
    return {.stage = stage, .is_compatibility = version < 140, .version = version};
  }

  static Language es(Stage stage, uint16_t version) {
    return {.stage = stage, .is_es = true, .is_compatibility = false, .version = version};
  }

  static Language vulkan(Stage stage) {
    return {.stage = stage, .flavour = Flavour::kVulkan, .is_compatibility = false, .version = 450};
  }

  std::optional<BuiltInVariable> find(std::string_view name, const Language& language) {
    return find_built_in_variable(name, language, *types_);
  }

  // As in "output vec4", or "none".
  std::string summary(std::string_view name, const Language& language) {
    const auto variable = find(name, language);
    return variable ? std::string(name_of(variable->storage)) + " " + type_name(*variable->type) : "none";
  }

  std::vector<std::string_view> members_of_gl_in(const Language& language) {
    std::vector<std::string_view> names;
    for (const Member& member : find("gl_in", language)->type->element->members) names.push_back(member.name.view());
    return names;
  }

  alloc::Root<TypeTable> types_ = alloc::make_root<TypeTable>(alloc::Site::current());
};

TEST_F(BuiltInVariables, OneNameMayBeAnInputHereAndAnOutputThere) {
  EXPECT_EQ(summary("gl_TessLevelOuter", desktop(Stage::kTessellationControl, 400)), "output float[4]");
  EXPECT_EQ(summary("gl_TessLevelOuter", desktop(Stage::kTessellationEvaluation, 400)), "input float[4]");
  EXPECT_EQ(summary("gl_ClipDistance", desktop(Stage::kVertex, 130)), "output float[]");
  EXPECT_EQ(summary("gl_ClipDistance", desktop(Stage::kFragment, 130)), "input float[]");
  EXPECT_EQ(summary("gl_Position", desktop(Stage::kFragment, 460)), "none");
  EXPECT_EQ(summary("gl_Position", desktop(Stage::kTessellationControl, 460)), "none");
}

TEST_F(BuiltInVariables, ComeAndGoWithVersions) {
  EXPECT_EQ(summary("gl_ClipDistance", desktop(Stage::kVertex, 120)), "none");
  EXPECT_EQ(summary("gl_Vertex", desktop(Stage::kVertex, 130)), "input vec4");
  EXPECT_EQ(summary("gl_Vertex", desktop(Stage::kVertex, 140)), "none");
  EXPECT_EQ(summary("gl_FragData", desktop(Stage::kFragment, 410)), "output vec4[8]");
  EXPECT_EQ(summary("gl_FragData", desktop(Stage::kFragment, 420)), "none");
  EXPECT_EQ(summary("gl_FragColor", es(Stage::kFragment, 100)), "output vec4");
  EXPECT_EQ(summary("gl_FragColor", es(Stage::kFragment, 300)), "none");
  EXPECT_EQ(summary("gl_FragDepth", es(Stage::kFragment, 100)), "none");
}

TEST_F(BuiltInVariables, ComeWithExtensions) {
  Language language = desktop(Stage::kFragment, 130);
  EXPECT_EQ(summary("gl_SampleID", language), "none");
  language.extensions.set(std::to_underlying(Extension::ARB_sample_shading));
  EXPECT_EQ(summary("gl_SampleID", language), "input int");
}

TEST_F(BuiltInVariables, VulkanHasItsOwnIndicesAndNoState) {
  EXPECT_EQ(summary("gl_VertexIndex", vulkan(Stage::kVertex)), "input int");
  EXPECT_EQ(summary("gl_VertexIndex", desktop(Stage::kVertex, 450)), "none");
  EXPECT_EQ(summary("gl_VertexID", vulkan(Stage::kVertex)), "none");
  EXPECT_EQ(summary("gl_DepthRange", vulkan(Stage::kVertex)), "none");
  EXPECT_EQ(summary("gl_FragColor", vulkan(Stage::kFragment)), "none");
}

TEST_F(BuiltInVariables, HaveTheDecorationsThatVulkanWants) {
  const auto has = [&](std::string_view name, Stage stage, spv::Decoration kind) {
    return find_decoration(find(name, desktop(stage, 400))->decorations, kind);
  };
  EXPECT_EQ(has("gl_Position", Stage::kVertex, spv::Decoration::BuiltIn), std::to_underlying(spv::BuiltIn::Position));
  EXPECT_TRUE(has("gl_TessLevelInner", Stage::kTessellationControl, spv::Decoration::Patch));
  EXPECT_TRUE(has("gl_PrimitiveID", Stage::kFragment, spv::Decoration::Flat));
  EXPECT_FALSE(has("gl_PrimitiveID", Stage::kGeometry, spv::Decoration::Flat));
  EXPECT_EQ(has("gl_FragColor", Stage::kFragment, spv::Decoration::Location), 0);
}

TEST_F(BuiltInVariables, ThePerVertexBlockHasTheMembersOfItsLanguage) {
  EXPECT_THAT(members_of_gl_in(es(Stage::kGeometry, 320)), testing::ElementsAre("gl_Position"));
  Language language = desktop(Stage::kGeometry, 150);
  EXPECT_THAT(members_of_gl_in(language), testing::ElementsAre("gl_Position", "gl_PointSize", "gl_ClipDistance"));
  language.is_compatibility = true;
  EXPECT_THAT(members_of_gl_in(language), testing::Contains("gl_TexCoord"));
  EXPECT_TRUE(find("gl_TexCoord", language)->is_per_vertex);
  EXPECT_FALSE(find("gl_Layer", language)->is_per_vertex);
}

TEST_F(BuiltInVariables, ArraysTakeTheirBoundsFromTheConstants) {
  const Language old = desktop(Stage::kVertex, 110);
  EXPECT_EQ(find("gl_LightSource", old)->type->length, find("gl_MaxLights", old)->value[0]);
  EXPECT_TRUE(find("gl_TexCoord", old)->type->is_runtime_array());
}

TEST_F(BuiltInVariables, TwoOfOneStructHaveOneType) {
  EXPECT_EQ(find("gl_FrontMaterial", {})->type, find("gl_BackMaterial", {})->type);
}

TEST_F(BuiltInVariables, ConstantsHaveValuesInEveryStage) {
  EXPECT_THAT(find("gl_MaxComputeWorkGroupCount", es(Stage::kVertex, 310))->value,
              testing::ElementsAre(65535, 65535, 65535));
  EXPECT_LT(sign_extend(find("gl_MinProgramTexelOffset", es(Stage::kFragment, 300))->value[0], 32), -7);
  EXPECT_EQ(summary("gl_MaxVaryingVectors", es(Stage::kVertex, 100)), "private int");
  EXPECT_EQ(summary("gl_MaxVaryingVectors", es(Stage::kVertex, 300)), "none");
  EXPECT_EQ(summary("gl_MaxLights", desktop(Stage::kVertex, 140)), "none");
}

}  // namespace
}  // namespace shakedown::glsl
