#include "harness/own_road.h"

#include "core/spirv/writer.h"
#include "harness/pass_runner.h"
#include "harness/sampler_indices.h"

namespace shakedown {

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
  // OpenGL allows what Vulkan does not, so there the passes need only keep a valid module valid.
  const bool may_be_invalid = options.validate_output && language.flavour == glsl::Flavour::kOpenGl;
  const std::vector<uint32_t> source = may_be_invalid ? spirv::write(*shader) : std::vector<uint32_t>();
  runner.run(schedule_after_tree(options.passes), *shader);
  runner.check_copies(*shader, source);
  if (!runner.has_finding()) journey.last = std::move(shader);
  return journey;
}

}  // namespace shakedown
