#include "harness/sampler_indices.h"

#include "core/tree/clone.h"
#include "harness/pipeline.h"

namespace shakedown {
namespace {

std::optional<glsl::LinkError> first_dynamic_index(const tree::Shader& shader) {
  std::optional<glsl::LinkError> error;
  for (const tree::Function& function : shader.functions()) {
    tree::for_each<tree::Index>(function.body(), [&](const tree::Index& index) {
      const std::string_view message = index.error_unless_constant.view();
      if (!error && !message.empty() && !index.index().is<tree::Constant>()) error = {std::string(message)};
    });
  }
  return error;
}

}  // namespace

std::optional<glsl::LinkError> sampler_index_error(const tree::Shader& shader) {
  if (!first_dynamic_index(shader)) return std::nullopt;
  const tree::ShaderPtr unrolled = tree::clone(shader);
  run_unchecked(tree_schedule(std::nullopt), *unrolled);
  return first_dynamic_index(*unrolled);
}

}  // namespace shakedown
