// Swarm testing: each case draws a subset of the features, types and operations, and uses only those. Leaving most
// things out makes the rest meet each other often, which is what finds bugs (Groce et al., ISSTA 2012).

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/types/stage.h"
#include "fuzzers/numbers.h"
#include "fuzzers/random.h"

namespace shakedown::fuzz {

enum class Feature : uint8_t {
  kAlways,
  kFloats,
  kVectors,
  kSizedTypes,  // Of 8, 16 and 64 bits.
  kMatrices,
  kArrays,
  kStructs,
  kDynamicIndices,
  kGlobals,
  kIfs,
  kLoops,
  kSwitches,
  kJumps,
  kCalls,
  kAtomics,
  kPrecise,
  kMixedSigns,
  kSpecConstants,
  kConstantExpressions,
  kUndefinedFloats,  // Variables that start undefined. A float steers nothing, so the run is still defined.
  kLaidOutBlocks,    // SPIR-V: aggregates in buffers, run-time arrays and addresses.
  kTexels,           // SPIR-V: images and samplers.
  kIntrinsics,       // SPIR-V: built-ins, derivatives, barriers and subgroups.
  kOddBlocks,        // SPIR-V: blocks that are unreachable, or out of order.
  kDeadCode,         // Code that no run reaches, though no pass can tell. It needs no guards.
  kFewOutputs,       // Much of what is computed is not shown, so that passes have code to remove.
  kDenseBranches,    // Many branches and jumps, with the least of expressions between them.

  // These are drawn only for GLSL.
  kRuleShapes,
  kConstantStores,  // Half of the assignments store a constant, for the passes that follow one to its uses.
  kSideEffects,     // Inside expressions.
  kImplicitConversions,
  kBlocks,
  kVaryings,
  kBuiltInVariables,
  kDistances,  // Clip and cull distances, and tessellation levels.
  kTextures,
  kImages,
  kNeighbours,  // Derivatives and interpolation.
  kSharedMemory,
  kMacros,
};

// Independent draws seldom turn on all that one kind of pass works on, and turn off the rest. A theme does.
enum class Theme : uint8_t { kNone, kControlFlow, kData, kCalls };

// The chance that a feature is on, in percent, for each theme.
using ThemeOdds = std::array<unsigned, 4>;

Theme draw_theme(Random& random);

// A row in a generator's table of the things that it can make.
template <class Action>
struct Choice {
  unsigned weight;
  Feature feature;
  Action action;
};

class Swarm : public Random {
 public:
  // A mutator may be given a shader that cannot have sized types.
  explicit Swarm(uint64_t seed, Theme theme = Theme::kNone, bool allow_sized_types = true);

  bool has(Feature feature) const { return ((features_ >> static_cast<unsigned>(feature)) & 1) != 0; }

  // For a language or a stage that lacks a feature, or a case that is about one.
  void set(Feature feature, bool is_on) {
    const uint64_t bit = uint64_t{1} << static_cast<unsigned>(feature);
    features_ = is_on ? features_ | bit : features_ & ~bit;
  }
  void set_types(std::vector<Numeric> integers, std::vector<Numeric> reals) {
    integers_ = std::move(integers);
    reals_ = std::move(reals);
  }

  // Whether this case uses a row of a table of operations.
  bool has_operation(size_t row) const { return hash_combine(operation_seed_, row) % 100 < operation_percent_; }

  // Whether this case uses values of that base type and size, and vectors if it is one.
  bool has_type(ValueType type) const;
  bool has_size_of(ValueType type) const;  // Even without floats, the shape of a rule may call for one.

  Numeric integer();  // A scalar.
  Numeric real();     // A scalar.
  Numeric numeric();
  unsigned width();

  // The depth to give an expression for which `most` was asked.
  int depth_within(int most) { return has(Feature::kDenseBranches) ? std::min(most, between(0, 1)) : most; }

  Stage stage();

  // By weight, from the rows whose feature is on.
  template <class Action, size_t kCount>
  Action choose(const std::array<Choice<Action>, kCount>& table) {
    const auto weight_of = [&](const Choice<Action>& row) { return has(row.feature) ? row.weight : 0; };
    unsigned total = 0;
    for (const Choice<Action>& row : table) total += weight_of(row);
    const Choice<Action>* row = table.data();
    for (unsigned ticket = below(total); ticket >= weight_of(*row); ++row) ticket -= weight_of(*row);
    return row->action;
  }

 private:
  uint64_t features_ = 0;
  uint64_t operation_seed_ = bits();
  unsigned operation_percent_ = one_of({15U, 40U, 100U});
  std::vector<Numeric> integers_;
  std::vector<Numeric> reals_;
};

}  // namespace shakedown::fuzz
