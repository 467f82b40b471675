// Draws the features that only GLSL has, and takes away those that the dialect lacks.

#include "fuzzers/glsl/context.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace shakedown::fuzz::glsl {
namespace {

struct FeatureOdds {
  Feature feature;
  ThemeOdds percents;
  Since since = kSince110;
};

// The swarm has drawn these.
constexpr auto kLateFeatures = std::to_array<std::pair<Feature, Since>>({
    {Feature::kArrays, kSince120},
    {Feature::kSwitches, kSince130},
    {Feature::kPrecise, {400, 320}},
    {Feature::kAtomics, kSince430},
    {Feature::kDeadCode, kSince130},
});

// clang-format off
constexpr auto kFeatureOdds = std::to_array<FeatureOdds>({
    //                              none flow data calls
    {Feature::kRuleShapes,          { 50,  12,  10,  10}, kSince450},
    {Feature::kConstantStores,      { 25,  15,  25,  60}},
    {Feature::kSideEffects,         { 30,   8,  25,  30}},
    {Feature::kImplicitConversions, { 25,   6,  10,  25}, kDesktop120},
    {Feature::kBlocks,              { 40,  10, 100,  10}},
    {Feature::kVaryings,            { 40,  10,  20,  10}},
    {Feature::kBuiltInVariables,    { 30,   8,  10,   8}},
    {Feature::kDistances,           { 45,  10,  35,  25}, kDesktop130},
    {Feature::kTextures,            { 15,   4,   0,  10}},
    {Feature::kImages,              {  8,   2,   0,   2}, kSince430},
    {Feature::kNeighbours,          { 30,   8,   5,   5}, {110, 300}},
    {Feature::kSharedMemory,        { 25,   6,  40,  10}},
    {Feature::kMacros,              { 10,   3,   3,   5}},
});
// clang-format on

}  // namespace

Context::Context(uint64_t seed, const Dialect& written_in, Theme theme)
    : Swarm(seed, theme, written_in.allows_sized_types), dialect(written_in) {
  for (const FeatureOdds& odds : kFeatureOdds) {
    set(odds.feature, percent(odds.percents.at(std::to_underlying(theme))) && offers(odds.since));
  }
  const auto keep_if = [&](Feature feature, bool is_possible) { set(feature, has(feature) && is_possible); };
  for (const auto& [feature, since] : kLateFeatures) keep_if(feature, offers(since));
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
  return Type::matrix(column, offers(kSince120) && percent(65) ? between(2, 4) : column.components);
}

Type Context::any_type() { return !types.empty() && percent(50) ? pick(types) : Type::of(numeric()); }

}  // namespace shakedown::fuzz::glsl
