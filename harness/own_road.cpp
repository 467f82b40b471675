#include "harness/own_road.h"

#include "core/spirv/writer.h"
#include "harness/load/load.h"
#include "harness/pass_runner.h"
#include "harness/sampler_indices.h"

namespace shakedown {
namespace {

// GLSL allows what Vulkan's SPIR-V does not, such as arrays of arrays of blocks. So what we write must be valid only if
// the shader was valid before the SSA passes, or if glslang shows that Vulkan's flavour of it can be.
Words module_to_live_up_to(const ssa::Shader& shader, std::span<const glsl::Source> units,
                           const glsl::ParseOptions& language) {
  Words ours = spirv::write(shader);
  if (language.flavour == glsl::Flavour::kOpenGl || units.size() > 1 || !validation_error(ours)) return ours;
  return load({Input::Kind::kGlsl, units[0].path, units[0].text, language.stage}, {.macros = language.macros})
      .value_or(std::move(ours));
}

}  // namespace

Expected<Journey> check_own_road(std::span<const glsl::Source> units, const glsl::ParseOptions& language,
                                 const CheckOptions& options, CheckResult& result) {
  PassRunner runner(options, result);
  Expected<glsl::Compiled> compiled = runner.compile(units, language);
  if (!compiled) return std::unexpected(std::move(compiled.error()));
  if (!compiled->shader) return Journey{std::move(compiled->link_error), nullptr, nullptr};
  tree::Shader& tree = *compiled->shader;

  Journey journey = {std::nullopt, runner.checked_clone(tree), nullptr, compiled->language};
  runner.run(tree_schedule(options.passes), tree);
  // After the passes, so that a fault of theirs is first met with the oracles on.
  if (!runner.has_finding()) journey.link_error = sampler_index_error(*journey.first);
  if (journey.link_error) return Journey{std::move(journey.link_error), nullptr, nullptr};

  ssa::ShaderPtr shader = runner.tree_to_ssa(tree);
  if (!shader) return journey;
  const Words source = options.validate_output ? module_to_live_up_to(*shader, units, language) : Words();
  runner.run(schedule_after_tree(options.passes), *shader);
  runner.check_copies(*shader, source);
  if (!runner.has_finding()) journey.last = std::move(shader);
  return journey;
}

}  // namespace shakedown
