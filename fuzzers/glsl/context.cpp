// Draws the features that only GLSL has, and takes away those that the dialect lacks.

#include "fuzzers/glsl/context.h"

#include <fmt/core.h>

#include <array>

namespace shakedown::fuzz::glsl {
namespace {

struct FeatureOdds {
  Feature feature;
  unsigned percent;  // If 0, the swarm has drawn it.
  Since since = kSince110;
};

constexpr auto kFeatureOdds = std::to_array<FeatureOdds>({
    {Feature::kArrays, 0, kSince120},
    {Feature::kSwitches, 0, kSince130},
    {Feature::kPrecise, 0, {400, 320}},
    {Feature::kAtomics, 0, kSince430},
    {Feature::kDeadCode, 0, kSince130},
    {Feature::kRuleShapes, 50, kSince450},
    {Feature::kSideEffects, 30},
    {Feature::kImplicitConversions, 25, kDesktop120},
    {Feature::kBlocks, 40},
    {Feature::kVaryings, 40},
    {Feature::kBuiltInVariables, 30},
    {Feature::kDistances, 45, kDesktop130},
    {Feature::kTextures, 15},
    {Feature::kImages, 8, kSince430},
    {Feature::kNeighbours, 30, {110, 300}},
    {Feature::kSharedMemory, 25},
    {Feature::kMacros, 10},
});

}  // namespace

Context::Context(uint64_t seed, const Dialect& written_in, Theme theme)
    : Swarm(seed, theme, written_in.allows_sized_types), dialect(written_in) {
  for (const FeatureOdds& odds : kFeatureOdds) {
    const unsigned chance = theme == Theme::kNone ? odds.percent : odds.percent / 4;
    set(odds.feature, (odds.percent == 0 ? has(odds.feature) : percent(chance)) && offers(odds.since));
  }
  const auto keep_if = [&](Feature feature, bool is_possible) { set(feature, has(feature) && is_possible); };
  keep_if(Feature::kSpecConstants, dialect.is_vulkan());
  keep_if(Feature::kNeighbours, is_in(Stage::kFragment));
  keep_if(Feature::kSharedMemory, is_in(Stage::kCompute));
  keep_if(Feature::kVaryings, !is_in(Stage::kCompute));
  keep_if(Feature::kDistances, !is_in(Stage::kCompute));

  // Following a member of a struct back from a precise result, glslang 12 looks for it in every constructor that it
  // meets, and crashes in one of a shorter struct.
  if (dialect.suits_glslang && has(Feature::kPrecise) && has(Feature::kStructs)) {
    set(one_of({Feature::kPrecise, Feature::kStructs}), false);
  }
  if (has(Feature::kDistances) || has(Feature::kNeighbours) || !offers(kSince130)) set(Feature::kFloats, true);
  if (has(Feature::kFloats) && percent(20)) set(Feature::kMatrices, true);
  if (has(Feature::kMatrices)) set(Feature::kVectors, true);

  if (!offers(kSince130)) {
    set_types({kInt}, {kFloat});
  } else if (!has(Feature::kSizedTypes) && offers(kDesktop400) && percent(15)) {
    set_types({kInt, kUint}, {kFloat, ValueType::floating(64)});
  }
}

std::string Context::new_name(char initial) { return fmt::format("{}{}", initial, next_name++); }

Type Context::matrix() {
  const Numeric column = real().wide(between(2, 4));
  return Type::matrix(column, offers(kSince120) ? between(2, 4) : column.components);
}

Type Context::any_type() { return !types.empty() && percent(50) ? pick(types) : Type::of(numeric()); }

}  // namespace shakedown::fuzz::glsl
