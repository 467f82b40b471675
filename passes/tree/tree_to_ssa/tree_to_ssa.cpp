// Makes an SSA shader of a tree shader. Every variable stays in memory, for lower_vars_to_ssa to promote.
//
//   x = f(a) * m;   =>   store argument, (load a);  call f(argument, result);  %r = load result
//                        store x, vec2(dot(%r, load m[0]), dot(%r, load m[1]))
//
// docs/tree-to-ssa.md says what becomes of each part of the tree.

#include "core/spirv/capacity.h"
#include "passes/tree/passes.h"
#include "passes/tree/tree_to_ssa/environment.h"
#include "passes/tree/tree_to_ssa/translation.h"

namespace shakedown::tree::to_ssa {

Translation::Translation(const Shader& source, ssa::Shader& shader)
    : types(shader.types()), globals(source, shader, types, budget), shader_(shader) {
  pending_.emplace_back(instances_.emplace(Instance{&source.entry_point()}, &shader.entry_point()).first);
}

void Translation::run() {
  while (!pending_.empty()) {
    const auto& [instance, function] = *pending_.back();
    pending_.pop_back();
    FunctionTranslation(*this, instance, *function).run();
  }
}

ssa::Function& Translation::callee(const Instance& instance) {
  const auto [entry, is_new] = instances_.try_emplace(instance);
  if (is_new) {
    entry->second = &shader_.add_function(instance.function->name());
    pending_.emplace_back(entry);
  }
  return *entry->second;
}

}  // namespace shakedown::tree::to_ssa

shakedown::Expected<shakedown::ssa::ShaderPtr> shakedown::tree::tree_to_ssa(const Shader& shader) {
  ssa::ShaderPtr result = ssa::make_shader(shader.stage());
  try {
    to_ssa::Translation(shader, *result).run();
  } catch (const to_ssa::Declined& declined) {
    return unsupported(declined.why);
  }
  if (const Expected<void> fits = spirv::check_capacity(*result); !fits) return std::unexpected(fits.error());
  to_ssa::declare_environment(*result, shader.environment().execution_modes.span());
  return result;
}
