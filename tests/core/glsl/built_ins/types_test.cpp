// The names of the built-in types, both ways.

#include "core/glsl/built_ins/types.h"

#include <gtest/gtest.h>

namespace shakedown::glsl {
namespace {

class BuiltInTypes : public testing::Test {
 protected:
  const Type* find(std::string_view name, const Language& language = {.version = 460}) {
    return find_built_in_type(name, language, *types_);
  }

  alloc::Root<TypeTable> types_ = alloc::make_root<TypeTable>(alloc::Site::current());
};

TEST_F(BuiltInTypes, AreNamedAsTheyWereFound) {
  Language all{.flavour = Flavour::kVulkan, .version = 460};
  all.extensions.set();
  for (const char* name :
       {"void", "bool", "bvec3", "uint", "ivec2", "dmat4", "mat2x3", "i8vec4", "uint16_t", "f16mat3x2", "u64vec2",
        "atomic_uint", "sampler", "sampler1DArrayShadow", "isampler2DMSArray", "usamplerBuffer", "textureCubeArray",
        "iimage2DRect", "usubpassInputMS"}) {
    const Type* type = find(name, all);
    ASSERT_NE(type, nullptr) << name;
    EXPECT_EQ(type_name(*type), name);
  }
  EXPECT_EQ(find("mat3x3"), find("mat3"));
  EXPECT_EQ(find("f32vec2", all), find("vec2"));
}

TEST_F(BuiltInTypes, AMatrixNamesItsColumnsFirst) {
  EXPECT_EQ(find("mat2x3")->length, 2);
  EXPECT_EQ(find("mat2x3")->element, &float_type(3));
}

TEST_F(BuiltInTypes, AnArrayNamesItsOutermostSizeFirst) {
  EXPECT_EQ(type_name(types_->array(types_->array(int_type(), 3), 0)), "int[][3]");
}

TEST_F(BuiltInTypes, ASamplerIsASampledTexture) {
  const Language vulkan{.flavour = Flavour::kVulkan, .version = 450};
  EXPECT_EQ(find("sampler2D")->element, find("texture2D", vulkan));
  EXPECT_EQ(find("sampler2DShadow")->element->image.depth, 1);
  EXPECT_EQ(find("uimage3D")->image.sampled, 2);
  EXPECT_EQ(find("uimage3D")->element, &uint_type());
}

TEST_F(BuiltInTypes, ExistOnlyInTheirLanguages) {
  for (const char* name : {"texture2D", "sampler", "int64_t", "sampler3DShadow", "isampler2DShadow", "imat2", "vec5"}) {
    EXPECT_EQ(find(name), nullptr) << name;
  }
  EXPECT_EQ(find("uint", {.version = 120}), nullptr);
  EXPECT_EQ(find("sampler1D", {.is_es = true, .version = 320}), nullptr);
  EXPECT_EQ(find("samplerCubeArray", {.is_es = true, .version = 310}), nullptr);
  EXPECT_NE(find("samplerCubeArray", {.is_es = true, .version = 320}), nullptr);
}

TEST_F(BuiltInTypes, TheStructsOfOldStateLeaveWithIt) {
  const Language core{.is_compatibility = false, .version = 140};
  EXPECT_EQ(find("gl_FogParameters", {})->length, 5);
  EXPECT_EQ(find("gl_FogParameters", core), nullptr);
  EXPECT_NE(find("gl_DepthRangeParameters", core), nullptr);
}

}  // namespace
}  // namespace shakedown::glsl
