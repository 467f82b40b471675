#include "harness/compile_file.h"

#include "core/spirv/reader.h"
#include "harness/load/glsl_source.h"
#include "harness/sampler_indices.h"
#include "passes/tree/passes.h"

namespace shakedown {
namespace {

using Shaders = std::vector<ssa::ShaderPtr>;

Expected<Shaders> by_way_of_spirv(const Input& input, const LoadOptions& options,
                                  const std::optional<PassList>& passes) {
  const Expected<Words> words = load(input, options);
  const auto names = words ? spirv::entry_point_names(*words) : std::unexpected(words.error());
  if (!names) return std::unexpected(names.error());
  Shaders shaders;
  while (shaders.size() < names->size()) {
    Expected<ssa::ShaderPtr> shader = spirv::read(*words, shaders.size());
    if (!shader) return std::unexpected(shader.error());
    run_unchecked(spirv_schedule(passes), **shader);
    shaders.push_back(std::move(*shader));
  }
  return shaders;
}

Expected<Shaders> by_way_of_tree(const Input& input, const LoadOptions& options,
                                 const std::optional<PassList>& passes) {
  const Expected<tree::ShaderPtr> tree = compile_to_tree(input, options, passes);
  if (!tree) return std::unexpected(tree.error());
  Expected<ssa::ShaderPtr> shader = tree::tree_to_ssa(**tree);
  if (!shader) return std::unexpected(shader.error());
  run_unchecked(schedule_after_tree(passes), **shader);
  Shaders shaders;
  shaders.push_back(std::move(*shader));
  return shaders;
}

}  // namespace

Expected<tree::ShaderPtr> compile_to_tree(const Input& input, const LoadOptions& options,
                                          const std::optional<PassList>& passes) {
  Expected<glsl::Compiled> compiled = in_either_flavour([&](glsl::Flavour flavour) {
    const auto unit = glsl::parse({input.path, input.contents}, parse_options(input.stage, flavour, options));
    return unit ? glsl::compile(std::vector<const glsl::ast::Unit*>{unit->get()}) : std::unexpected(unit.error());
  });
  if (!compiled) return std::unexpected(compiled.error());
  const auto error = compiled->shader ? sampler_index_error(*compiled->shader) : compiled->link_error;
  if (error) return std::unexpected(rejection_of(*error));
  run_unchecked(tree_schedule(passes), *compiled->shader);
  return std::move(compiled->shader);
}

Expected<Shaders> compile_to_ssa(const Input& input, const LoadOptions& options,
                                 const std::optional<PassList>& passes) {
  if (input.kind != Input::Kind::kGlsl || options.roads == Roads::kGlslang) {
    return by_way_of_spirv(input, options, passes);
  }
  Expected<Shaders> ours = by_way_of_tree(input, options, passes);
  if (ours || ours.error().kind == Rejection::Kind::kInvalid || options.roads == Roads::kOwn) return ours;
  if (is_past_a_limit(ours.error())) return ours;
  Expected<Shaders> theirs = by_way_of_spirv(input, for_glslang_alone(options), passes);
  const bool says_more = theirs || theirs.error().kind == Rejection::Kind::kInvalid || names_a_limit(theirs.error());
  return says_more ? std::move(theirs) : std::move(ours);
}

}  // namespace shakedown
