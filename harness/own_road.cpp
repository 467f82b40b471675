#include "harness/own_road.h"

#include "core/spirv/writer.h"
#include "harness/load/load.h"
#include "harness/pass_runner.h"
#include "harness/sampler_indices.h"

namespace shakedown {
namespace {

// glslang spells out a copy or a comparison part by part, in a time that grows with the square of its size.
constexpr uint64_t kMostScalarsForGlslang = 1U << 14;

// GLSL allows what Vulkan's SPIR-V does not, such as arrays of arrays of blocks. So what we write must be valid only if
// the shader was valid before the SSA passes, or if glslang shows that Vulkan's flavour of it can be.
Words module_to_live_up_to(const ssa::Shader& shader, const tree::Shader& first, std::span<const glsl::Source> units,
                           const glsl::ParseOptions& language) {
  Words ours = spirv::write(shader);
  if (language.flavour == glsl::Flavour::kOpenGl || units.size() > 1 || !validation_error(ours)) return ours;
  if (is_too_large_for_glslang(first)) return ours;
  return load({Input::Kind::kGlsl, units[0].path, units[0].text, language.stage}, {.macros = language.macros})
      .value_or(std::move(ours));
}

}  // namespace

bool is_too_large_for_glslang(const tree::Shader& shader) {
  bool is_too_large = false;
  for (const tree::Function& function : shader.functions()) {
    tree::for_each<tree::Expression>(function.body(), [&](const tree::Expression& value) {
      const tree::Node& user = *value.parent();
      if (value.type().scalar_count <= kMostScalarsForGlslang || user.is<tree::Index>() || user.is<tree::Field>())
        return;
      const tree::Variable* variable = tree::variable_of(value);
      const bool has_layout =
          variable != nullptr && (variable->storage == Storage::kBuffer || variable->storage == Storage::kUniform);
      is_too_large = is_too_large || user.is<tree::Equality>() || (has_layout && !user.is<tree::ArrayLength>());
    });
  }
  return is_too_large;
}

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
  const Words source =
      options.validate_output ? module_to_live_up_to(*shader, *journey.first, units, language) : Words();
  runner.run(schedule_after_tree(options.passes), *shader);
  runner.check_copies(*shader, source);
  if (!runner.has_finding()) journey.last = std::move(shader);
  return journey;
}

}  // namespace shakedown
