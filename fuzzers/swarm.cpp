#include "fuzzers/swarm.h"

#include <algorithm>
#include <array>

namespace shakedown::fuzz {
namespace {

struct Odds {
  Feature feature;
  ThemeOdds percents;
  Feature needs = Feature::kAlways;  // One from an earlier row.
};

// clang-format off
constexpr auto kOdds = std::to_array<Odds>({
    //                              none flow data calls
    {Feature::kFloats,              { 50,  10,  85,  25}},
    {Feature::kVectors,             { 60,  15,  90,  25}},
    {Feature::kSizedTypes,          { 50,  10,  30,  10}},
    {Feature::kMatrices,            { 35,   0,  75,  10}, Feature::kFloats},
    {Feature::kArrays,              { 50,  35,  65,  30}},
    {Feature::kStructs,             { 30,  10,  55,  25}},
    {Feature::kDynamicIndices,      { 60,  60,  60,  60}},
    {Feature::kGlobals,             { 35,  25,  35,  50}},
    {Feature::kIfs,                 { 75, 100,  20,  90}},
    {Feature::kLoops,               { 60,  85,  15,  25}},
    {Feature::kSwitches,            { 30,  35,   0,  10}},
    {Feature::kJumps,               { 60,  85,  10,  70}},
    {Feature::kCalls,               { 40,  45,  20, 100}},
    {Feature::kAtomics,             { 15,   5,  25,   5}},
    {Feature::kPrecise,             { 40,   0,  10,   5}, Feature::kFloats},
    {Feature::kMixedSigns,          { 40,  10,  10,  10}},
    {Feature::kSpecConstants,       { 20,   0,  10,   5}},
    {Feature::kConstantExpressions, { 60,   0,  30,  10}},
    {Feature::kUndefinedFloats,     { 30,  50,  10,  20}, Feature::kFloats},
    {Feature::kLaidOutBlocks,       { 25,   0,  90,  10}},
    {Feature::kTexels,              { 10,   0,   5,  10}},
    {Feature::kIntrinsics,          { 15,   5,   5,   5}},
    {Feature::kOddBlocks,           { 30,  30,   5,  15}},
    {Feature::kDeadCode,            { 25,  15,   5,   5}},
    {Feature::kFewOutputs,          { 15,  45,   5,  15}},
    {Feature::kDenseBranches,       {  0, 100,   0,  50}},
});
// clang-format on

}  // namespace

Theme draw_theme(Random& random) {
  using enum Theme;
  return random.one_of({kNone, kNone, kNone, kControlFlow, kControlFlow, kData, kCalls});
}

Swarm::Swarm(uint64_t seed, Theme theme, bool allow_sized_types) : Random(seed) {
  set(Feature::kAlways, true);
  for (const Odds& odds : kOdds) {
    const bool is_allowed = has(odds.needs) && (allow_sized_types || odds.feature != Feature::kSizedTypes);
    set(odds.feature, percent(odds.percents.at(std::to_underlying(theme))) && is_allowed);
  }
  const bool is_sized = has(Feature::kSizedTypes);
  for (int count = between(1, 3); count > 0; --count) {
    const unsigned size = is_sized ? one_of({8, 16, 32, 64, 64}) : 32;
    integers_.emplace_back(ValueType::integer(size), percent(60));
  }
  for (int count = between(1, 2); count > 0; --count) {
    reals_.emplace_back(ValueType::floating(is_sized ? one_of({16, 32, 64}) : 32));
  }
}

bool Swarm::has_type(ValueType type) const {
  if (!type.is_scalar() && !has(Feature::kVectors)) return false;
  if (type.is_float() && !has(Feature::kFloats)) return false;
  return has_size_of(type);
}

bool Swarm::has_size_of(ValueType type) const {
  const std::vector<Numeric>& palette = type.is_float() ? reals_ : integers_;
  return type.is_bool() || type.bits == 32 || std::ranges::count(palette, type.bits, &ValueType::bits) != 0;
}

Numeric Swarm::integer() { return pick(integers_); }

Numeric Swarm::real() { return pick(reals_); }

Numeric Swarm::numeric() {
  const unsigned count = width();
  if (percent(has(Feature::kDenseBranches) ? 25 : 10)) return kBool.wide(count);
  return (has(Feature::kFloats) && percent(45) ? real() : integer()).wide(count);
}

unsigned Swarm::width() { return has(Feature::kVectors) && percent(50) ? between(2, 4) : 1; }

Stage Swarm::stage() {
  if (percent(50)) return Stage::kCompute;
  return percent(50) ? one_of({Stage::kVertex, Stage::kFragment}) : static_cast<Stage>(below(kStageNames.size()));
}

}  // namespace shakedown::fuzz
