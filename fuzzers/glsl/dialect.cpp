// The versions that shaders are generated in, and how often.

#include "fuzzers/glsl/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "fuzzers/glsl/types.h"

namespace shakedown::fuzz::glsl {
namespace {

using front_end::Flavour;

struct Version {
  unsigned weight;
  Flavour flavour;
  uint16_t number;
  bool is_es = false;
  bool is_compatibility = false;
};

constexpr bool kEs = true;

constexpr auto kVersions = std::to_array<Version>({
    {40, Flavour::kVulkan, 450},
    {20, Flavour::kVulkan, 460},
    {10, Flavour::kOpenGl, 460},
    {4, Flavour::kOpenGl, 450, !kEs, true},
    {2, Flavour::kOpenGl, 430},
    {3, Flavour::kOpenGl, 400},
    {2, Flavour::kOpenGl, 330},
    {2, Flavour::kOpenGl, 150},
    {2, Flavour::kOpenGl, 130, !kEs, true},
    {3, Flavour::kOpenGl, 120, !kEs, true},
    {2, Flavour::kOpenGl, 110, !kEs, true},
    {3, Flavour::kOpenGl, 320, kEs},
    {2, Flavour::kOpenGl, 310, kEs},
    {3, Flavour::kOpenGl, 300, kEs},
    {2, Flavour::kOpenGl, 100, kEs},
});

// In the order of Stage.
constexpr auto kStageVersions =
    std::to_array<Since>({kSince110, {400, 320}, {400, 320}, {150, 320}, kSince110, kSince430});

}  // namespace

std::string Dialect::version_line() const {
  if (is_es && version >= 300) return fmt::format("#version {} es\n", version);
  return fmt::format("#version {}{}\n", version, is_compatibility && version >= 150 ? " compatibility" : "");
}

Dialect draw_dialect(Random& random, const Recipe& recipe) {
  const Stage stage = recipe.stage.value_or(static_cast<Stage>(random.one_of({0, 0, 1, 2, 3, 4, 4, 5, 5, 5})));
  // Only there does GLSL ES have rules of its own for literals.
  if (recipe.is_for_vulkan && recipe.focus == Recipe::Focus::kExpressions && random.percent(8)) {
    return {{stage, Flavour::kVulkan, kEs, false, 310}, /*allows_sized_types=*/false, recipe.suits_glslang};
  }
  Dialect chosen;
  unsigned total = 0;
  for (const Version& row : kVersions) {
    const Dialect dialect = {{stage, row.flavour, row.is_es, row.is_compatibility, row.number},
                             /*allows_sized_types=*/row.number >= 450,
                             recipe.suits_glslang};
    if (!dialect.offers(kStageVersions[std::to_underlying(stage)])) continue;
    if ((recipe.suits_glslang || recipe.is_for_vulkan) && !dialect.is_vulkan()) continue;
    if (recipe.focus == Recipe::Focus::kAlgebra && !dialect.offers(kSince450)) continue;
    total += row.weight;
    if (random.below(total) < row.weight) chosen = dialect;
  }
  return chosen;
}

Dialect dialect_of(std::string_view text) {
  Dialect dialect;
  dialect.allows_sized_types = text.contains(std::string(kSizedTypesExtension) + " ");
  if (const size_t directive = text.find("#version"); directive != std::string_view::npos) {
    std::string_view line = text.substr(directive, text.find('\n', directive) - directive);
    line.remove_prefix(std::min(line.find_first_of("1234"), line.size()));
    std::from_chars(line.begin(), line.end(), dialect.version);
    dialect.is_es = dialect.version == 100 || line.contains(" es");
  }
  return dialect;
}

}  // namespace shakedown::fuzz::glsl
