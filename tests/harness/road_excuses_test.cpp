#include "harness/road_excuses.h"

#include <gmock/gmock.h>

#include <string>

#include "harness/load/glsl_source.h"

namespace shakedown {
namespace {

// Our road is given `body`, and glslang's the same. `mistake` stands for a bug of our front end's.
CheckResult roads_after(const std::string& body, const std::string& mistake = "", const std::string& globals = "",
                        glsl::Flavour flavour = glsl::Flavour::kVulkan) {
  const auto text = [&](const std::string& more) {
    return "#version 450\n#extension GL_ARB_gpu_shader5 : enable // why\nlayout(local_size_x = 1) in;\n"
           "layout(std430, binding = 0) buffer B { uint w[4]; };" +
           globals + "void main() {\n" + body + "\n" + more + "}\n";
  };
  const glsl::ast::UnitPtr unit =
      glsl::parse({"a.comp", text(mistake)}, parse_options(Stage::kCompute, flavour, {})).value();
  const std::array<const glsl::ast::Unit*, 1> units = {unit.get()};
  const Input input = identify("a.comp", text("")).value();
  CheckResult result;
  compare_roads_with_excuses({input, {}, flavour}, *glsl::compile(units)->shader, load(input).value(), {}, result);
  return result;
}

TEST(RoadExcuses, CoverAChoiceOfTheImplementationAndNothingElse) {
  struct Choice {
    std::string name, body, globals = {};
    glsl::Flavour flavour = glsl::Flavour::kVulkan;
  };
  for (const auto& [name, body, globals, flavour] : std::to_array<Choice>({
           {"precision of a literal", "w[0] = 1.00000001 > 1.0 ? 1u : 2u;"},
           {"precision of a literal", "const float x = 0.99999999f; w[0] = uint(x);"},
           {"directive's arithmetic", "w[0] = 1u;\n#if 0xFFFFFFFF == -1\nw[0] = 2u;\n#endif"},
           {"predefined", "w[0] = 1u;\n#ifdef GL_KHR_shader_subgroup_basic\nw[0] = 2u;\n#endif"},
           {"predefined", "w[0] = u;\n#ifdef VULKAN\nw[0]++;\n#endif", "uniform uint u;", glsl::Flavour::kOpenGl},
           {"layout of a buffer", "w[0] = a[1] + u;", "uniform uint u; layout(binding = 1) buffer C { uint a[4]; };",
            glsl::Flavour::kOpenGl},
       })) {
    SCOPED_TRACE(body);
    const CheckResult excused = roads_after(body, "", globals, flavour);
    EXPECT_THAT(excused.findings, testing::IsEmpty());
    EXPECT_THAT(excused.roads_excused, testing::AllOf(testing::StartsWith("they agree"), testing::HasSubstr(name)));

    const CheckResult wrong = roads_after(body, "w[1] += 1u;", globals, flavour);
    ASSERT_THAT(wrong.findings, testing::SizeIs(1));
    EXPECT_THAT(wrong.findings[0].detail, testing::HasSubstr("w[1]"));
    EXPECT_EQ(wrong.roads_excused, "");
  }
}

TEST(RoadExcuses, AreNotGivenWhereTheRoadsAgreeOrThereIsNoChoice) {
  EXPECT_EQ(roads_after("w[0] = uint(1.00000001);").roads_excused, "");
  EXPECT_THAT(roads_after("w[0] = 1u;", "w[1] += 1u;").findings, testing::SizeIs(1));
}

TEST(RoadExcuses, SayWhenGlslangCannotTakeOurChoice) {
  const CheckResult result = roads_after("#ifdef VULKAN\nw[0] = 1u;\n#else\nw[0] = 2u + uint(noise1(1.0));\n#endif", "",
                                         "uniform uint u;", glsl::Flavour::kOpenGl);
  EXPECT_THAT(result.findings, testing::IsEmpty());
  EXPECT_THAT(result.roads_excused, testing::HasSubstr("cannot be compared"));
}

TEST(RoadExcuses, AnOpenConstantIsNamed) {
  const CheckResult result = roads_after("int a[1 + ((1 / 0) & 7)]; w[0] = a.length();");
  EXPECT_THAT(result.findings, testing::IsEmpty());
  EXPECT_THAT(result.roads_excused, testing::HasSubstr("leaves open"));
}

}  // namespace
}  // namespace shakedown
