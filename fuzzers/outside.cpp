#include "fuzzers/outside.h"

#include <array>

namespace shakedown::fuzz {
namespace {

constexpr unsigned kExpressionsPercent = 55;

// The passes that keep a shader's meaning and its interface, and that every release since 2023.1 has.
constexpr auto kOptimizerPasses = std::to_array<std::string_view>({
    "--ccp",
    "--cfg-cleanup",
    "--code-sink",
    "--combine-access-chains",
    "--compact-ids",
    "--convert-local-access-chains",
    "--copy-propagate-arrays",
    "--eliminate-dead-branches",
    "--eliminate-dead-code-aggressive",
    "--eliminate-dead-const",
    "--eliminate-dead-functions",
    "--eliminate-dead-inserts",
    "--eliminate-dead-variables",
    "--eliminate-local-single-block",
    "--eliminate-local-single-store",
    "--fold-spec-const-op-composite",
    "--freeze-spec-const",
    "--if-conversion",
    "--inline-entry-points-exhaustive",
    "--local-redundancy-elimination",
    "--loop-fission=4",
    "--loop-fusion=32",
    "--loop-invariant-code-motion",
    "--loop-peeling",
    "--loop-unroll",
    "--loop-unroll-partial=2",
    "--loop-unswitch",
    "--merge-blocks",
    "--private-to-local",
    "--reduce-load-size",
    "--redundancy-elimination",
    "--remove-duplicates",
    "--scalar-replacement=0",
    "--simplify-instructions",
    "--ssa-rewrite",
    "--strength-reduction",
    "--unify-const",
    "--vector-dce",
    "--wrap-opkill",
});

}  // namespace

Recipe draw_outside_recipe(Random& random, const against::Target& target, Recipe::Focus focus) {
  Recipe recipe = {.focus = focus};
  if (focus == Recipe::Focus::kConstants ||
      (focus == Recipe::Focus::kAnything && random.percent(kExpressionsPercent))) {
    recipe.focus = Recipe::Focus::kExpressions;
  }
  if (recipe.focus != Recipe::Focus::kAnything || target.kind == against::Target::Kind::kVulkan) {
    recipe.stage = Stage::kCompute;
  }
  // Where a front end is the prey, some shaders go where glslang is known to be weak. For the other targets, it is the
  // linked glslang that must make a module.
  recipe.suits_glslang =
      !target.compiles_glsl() || random.percent(recipe.focus == Recipe::Focus::kExpressions ? 50 : 70);
  recipe.is_for_vulkan = true;
  return recipe;
}

against::Target outside_target_for(const against::Target& target, std::string_view input) {
  if (target.kind != against::Target::Kind::kSpirvOpt || !target.words.empty()) return target;
  Random random(hash_text(input));
  if (random.percent(45)) return {target.kind, {random.one_of({"-O", "-O", "-Os"})}};

  // Most passes find little to do before calls are inlined and variables are values.
  against::CommandLine flags;
  if (random.percent(40)) flags = {"--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive"};
  if (random.percent(70)) flags.emplace_back("--ssa-rewrite");
  for (int count = random.between(2, 12); count > 0; --count) flags.emplace_back(random.pick(kOptimizerPasses));
  return {target.kind, flags};
}

}  // namespace shakedown::fuzz
