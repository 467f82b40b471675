// What is particular to GLSL: its dialects, the reach of its generator, and crossover.

#include <gmock/gmock.h>

#include <set>
#include <string>

#include "fuzzers/languages.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz {
namespace {

constexpr Recipe kAnyDialect = {.suits_glslang = false};

CheckResult without_passes(const std::string& shader) {
  return kGlsl.check(shader, {.passes = PassList(), .behaviour = {.wanted_runs = 1}, .validate_output = false});
}

TEST(GlslGenerator, EveryDialectIsValid) {
  std::set<std::string> versions;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const std::string shader = generate_glsl(seed, kAnyDialect);
    const CheckResult result = without_passes(shader);
    EXPECT_THAT(result.verdict, testing::AnyOf(Verdict::kPass, Verdict::kInconclusive)) << result.reason << shader;
    versions.insert(shader.substr(0, shader.find('\n')));
  }
  EXPECT_THAT(versions, testing::IsSupersetOf({"#version 120", "#version 300 es", "#version 460"}));
}

TEST(GlslGenerator, ShapesOfRulesAreValidAndDefined) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const std::string shader = generate_glsl(seed, {.focus = Recipe::Focus::kAlgebra, .suits_glslang = false});
    const CheckResult result = without_passes(shader);
    EXPECT_EQ(result.verdict, Verdict::kPass) << result.reason << shader;
  }
}

TEST(GlslGenerator, CallsRareFunctionsRightly) {
  std::set<std::string> missing = {"noise",    "shadow2D",        "texture2DRect",       "sparseTexture",
                                   "ClampARB", "sparseImageLoad", "helperInvocationEXT", "memoryBarrierAtomicCounter"};
  for (uint64_t seed = 0; seed < 20000 && !missing.empty(); ++seed) {
    const std::string shader = generate_glsl(seed, kAnyDialect);
    if (std::erase_if(missing, [&](const std::string& word) { return shader.contains(word); }) == 0) continue;
    const CheckResult result = without_passes(shader);
    EXPECT_THAT(result.verdict, testing::AnyOf(Verdict::kPass, Verdict::kInconclusive)) << result.reason << shader;
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(GlslGenerator, ReachesWhatTheLoweringPassesAreFor) {
  std::set<std::string> missing = {"gl_ClipDistance", "gl_CullDistance", "gl_TessLevelOuter", "row_major",
                                   "push_constant",   "atomic_uint",     "textureGather",     "imageAtomic",
                                   "EmitVertex",      "inout",           "umulExtended",      "outerProduct"};
  for (uint64_t seed = 0; seed < 5000 && !missing.empty(); ++seed) {
    const std::string shader = generate_glsl(seed, kAnyDialect);
    std::erase_if(missing, [&](const std::string& word) { return shader.contains(word); });
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(GlslCrossover, GivesAStatementTheVariablesThatItNeeds) {
  constexpr std::string_view kHost = R"(#version 450
      layout(binding = 0) buffer Data { uint word; };
      void main() { uint sum = word; word = sum; })";
  constexpr std::string_view kDonor = R"(#version 450
      void main() { ivec2 pair = ivec2(1); int step = 2; pair.x += step * 77; })";
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const std::string child = cross_glsl(kHost, kDonor, seed).value();
    EXPECT_THAT(child, testing::HasSubstr("pair.x += step * 77;"));
    EXPECT_EQ(without_passes(child).verdict, Verdict::kPass) << child;
  }
  EXPECT_FALSE(cross_glsl("#version 110\nvoid main() { int n = 0; n++; }", kDonor, 0));
}

}  // namespace
}  // namespace shakedown::fuzz
