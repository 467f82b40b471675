#include "harness/road_excuses.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/glsl/settled_text.h"
#include "harness/load/glsl_source.h"
#include "harness/pass_runner.h"
#include "harness/roads.h"
#include "oracles/open_constants.h"

namespace shakedown {
namespace {

glsl::ParseOptions language_at(const RoadsOrigin& origin) {
  return parse_options(origin.input.stage, origin.flavour, origin.load_options);
}

bool declares_an_open_constant(const RoadsOrigin& origin) {
  const glsl::ast::UnitPtr unit = glsl::parse({origin.input.path, origin.input.contents}, language_at(origin)).value();
  const std::array<const glsl::ast::Unit*, 1> units = {unit.get()};
  return evaluates_an_open_constant([&] { SHAKEDOWN_ASSERT(glsl::compile(units).has_value()); });
}

// Gives glslang a text with our choices in it, and compares again. `first` stands if the shader leaves no choice.
CheckResult with_choices_settled(const RoadsOrigin& origin, const tree::Shader& ours, const CheckOptions& options,
                                 CheckResult first) {
  const Input& input = origin.input;
  glsl::SettledText settled = glsl::settle_text({input.path, input.contents}, language_at(origin)).value();
  if (settled.choices.empty()) return first;
  const std::string choices = fmt::format("{}", fmt::join(settled.choices, ", and "));

  options.announce(kLoadStep);
  const Expected<Words> theirs =
      load({input.kind, input.path, std::move(settled.text), input.stage}, {.validate = origin.load_options.validate});
  CheckResult second;
  if (theirs) compare_roads(ours, *theirs, options, second);
  if (!second.findings.empty()) {
    second.findings.front().detail.insert(0, fmt::format("With {} the same on both roads:\n", choices));
  } else if (second.compared_across_roads > 0) {
    second.roads_excused = fmt::format("they agree once glslang is given our choice of {}", choices);
  } else {
    second.roads_excused = fmt::format("they may differ in {}, and cannot be compared without that", choices);
  }
  return second;
}

}  // namespace

void compare_roads_with_excuses(const RoadsOrigin& origin, const tree::Shader& ours, std::span<const uint32_t> theirs,
                                const CheckOptions& options, CheckResult& result) {
  CheckResult comparison;
  compare_roads(ours, theirs, options, comparison);
  if (!comparison.findings.empty()) comparison = with_choices_settled(origin, ours, options, std::move(comparison));
  if (!comparison.findings.empty() && declares_an_open_constant(origin)) {
    comparison = {.roads_excused = "the shader has a constant whose value GLSL leaves open"};
  }
  result.absorb(std::move(comparison));
}

}  // namespace shakedown
