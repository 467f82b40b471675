// Generated and mutated shaders are valid, defined and repeatable, and reach what they are meant to.

#include "fuzzers/shaders.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "core/spirv/reader.h"
#include "core/ssa/ops.h"
#include "fuzzers/glsl/outline.h"
#include "fuzzers/languages.h"
#include "fuzzers/outside.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/load/load.h"
#include "tests/support/shaders.h"

namespace shakedown::fuzz {
namespace {

using testing::ElementsAre;

// Says why a shader is not valid, or has no defined run.
std::string flaw_of(const Language& language, const std::string& shader) {
  if (const Expected<Words> words = load(fmt::format("shader.{}", campaign::extension_for(shader)), shader); !words) {
    return words.error().message;
  }
  const CheckResult result = language.check(
      shader, {.passes = PassList(), .behaviour = {.wanted_runs = 1, .step_budget = 20'000}, .validate_output = false});
  return result.findings.empty() ? result.reason : result.findings[0].report("");
}

constexpr std::string_view kUsersShader = R"(#version 450
#define SCALE 3
layout(binding = 0) buffer Data { int words[8]; };
layout(binding = 1) uniform Settings { int count; float gain; };
/* Sums some words. */
int sum(int limit, out int steps) {
  steps = 0;
  int total = 1, index = 0;
  while (index < limit) {
    total += words[index] / 2 + (total << 1);
    index++;
  }
  return total * SCALE;
}
void main() {
  const int table[] = {1, 2, 3, 4};
  int steps;
  int total = sum(count & 7, steps);
  if (total > 10) total -= table[count & 3]; else total = -total;
  words[0] = total + steps;
})";

class EachLanguage : public testing::TestWithParam<const Language*> {
 protected:
  const Language& language = *GetParam();
};

INSTANTIATE_TEST_SUITE_P(, EachLanguage, testing::Values(&kSpirv, &kGlsl),
                         [](const auto& row) { return std::string(row.param->name); });

TEST_P(EachLanguage, GeneratesValidDefinedShaders) {
  for (uint64_t seed = 0; seed < 100; ++seed) EXPECT_EQ(flaw_of(language, language.generate(seed, {})), "") << seed;
}

TEST_P(EachLanguage, GeneratesValidDefinedShadersOfManyExpressions) {
  const Recipe recipe = {.stage = Stage::kCompute, .focus = Recipe::Focus::kExpressions, .is_for_vulkan = true};
  for (uint64_t seed = 0; seed < 40; ++seed) EXPECT_EQ(flaw_of(language, language.generate(seed, recipe)), "") << seed;
}

TEST(OutsideTargets, OnlySpirvOptWithNoFlagsVaries) {
  const auto names_for = [](std::string_view target) {
    std::set<std::string> names;
    for (int input = 0; input < 40; ++input) {
      names.insert(outside_target_for(against::parse_target(target).value(), std::to_string(input)).name());
    }
    return names;
  };
  EXPECT_THAT(names_for("spirv-opt:--ccp"), ElementsAre("spirv-opt:--ccp"));
  EXPECT_THAT(names_for("spirv-opt"),
              testing::AllOf(testing::Contains("spirv-opt:-O"), testing::SizeIs(testing::Gt(10))));
}

TEST_P(EachLanguage, MutantsStayValidAndDefined) {
  std::vector<std::string> flaws;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const std::string original = language.generate(seed, {});
    std::string shader = original;
    for (uint64_t step = 0; step < 5; ++step) shader = language.mutate(shader, (seed * 5) + step).value_or(shader);
    EXPECT_NE(shader, original) << seed;
    if (const std::string flaw = flaw_of(language, shader); !flaw.empty()) flaws.push_back(flaw);
  }
  EXPECT_THAT(flaws, testing::SizeIs(testing::Le(2)));
}

TEST_P(EachLanguage, MutatesAShaderThatItDidNotMake) {
  std::string original(kUsersShader);
  if (&language == &kSpirv) {
    const Words words = test::module_of(original);
    original.assign(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  }
  std::set<std::string> mutants;
  std::vector<std::string> flaws;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const std::optional<std::string> mutant = language.mutate(original, seed);
    ASSERT_TRUE(mutant) << seed;
    if (const std::string flaw = flaw_of(language, *mutant); !flaw.empty()) flaws.push_back(flaw);
    mutants.insert(*mutant);
  }
  EXPECT_GE(mutants.size(), 30U);
  // A mutator cannot see that the caller's mask bounds the callee's index.
  EXPECT_THAT(flaws, testing::SizeIs(testing::Le(3)));
}

TEST_P(EachLanguage, TheSeedDecides) {
  const std::string shader = language.generate(7, {});
  EXPECT_EQ(shader, language.generate(7, {}));
  EXPECT_NE(shader, language.generate(8, {}));
  EXPECT_EQ(language.mutate(shader, 1), language.mutate(shader, 1));
  EXPECT_NE(language.mutate(shader, 1), language.mutate(shader, 2));
}

TEST_P(EachLanguage, TheMutatorTakesBrokenInput) {
  EXPECT_FALSE(language.mutate("", 0));
  Random random(1);
  unsigned mutated = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::string shader = language.generate(seed, {});
    for (int count = 0; count < 6; ++count) random.pick(shader) = random.pick(shader);
    if (random.percent(30)) shader.resize(random.below(shader.size()));
    if (language.mutate(shader, seed)) ++mutated;
  }
  EXPECT_GT(mutated, 100U);
}

TEST(Generators, MakeTheStageThatIsAskedFor) {
  for (const std::string_view name : kStageNames) {
    const Stage stage = find_stage(name).value();
    EXPECT_EQ(spirv::read(generate_spirv(1, {.stage = stage})).value()->stage(), stage);
    const std::string text = generate_glsl(1, {.stage = stage});
    EXPECT_EQ(campaign::extension_for(text), name);
    EXPECT_EQ(flaw_of(kGlsl, text), "");
  }
}

TEST(SpirvGenerator, ReachesEveryOperationAndConstruct) {
  std::set<std::string> missing = {"phi", "if", "loop", "call"};
  for (const ssa::OpInfo& op : ssa::all_ops()) missing.emplace(op.name);
  for (uint64_t seed = 0; seed < 5000 && !missing.empty(); ++seed) {
    for (const std::string& name : test::operations(spirv::read(generate_spirv(seed)).value())) missing.erase(name);
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(Outline, LeavesGuardsAlone) {
  const glsl::Outline outline("void main() { x = a[i & 3] / (d | 1) + 5; for (int n = 0; n < 4; ++n) y <<= 2; }");
  std::string free_tokens;
  for (const glsl::Token& token : outline.tokens) free_tokens += token.is_free ? token.text : "";
  EXPECT_EQ(free_tokens, "{x=a/+5;y<<=}");
}

TEST(Outline, KnowsWhatIsInScopeAndWhatSteersALoop) {
  const glsl::Outline outline(R"(
      layout(location = 0) in vec2 uv;
      layout(location = 0) out vec4 colour;
      void main() { int n = 0; { float gone = 1.0; } uint sum = 0u; while (n < 3) { HERE; } float later = 0.0; })");
  const auto here = std::ranges::find(outline.tokens, "HERE", &glsl::Token::text);
  std::vector<std::string> scope;
  for (const glsl::Place& place : outline.scope_at(here - outline.tokens.begin())) {
    scope.push_back(fmt::format("{}{} {}", place.is_writable() ? "" : "const ", place.type.name, place.text));
  }
  EXPECT_THAT(scope, ElementsAre("const vec2 uv", "const int n", "uint sum"));
}

}  // namespace
}  // namespace shakedown::fuzz
