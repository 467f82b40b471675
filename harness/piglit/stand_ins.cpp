#include "harness/piglit/stand_ins.h"

namespace shakedown::piglit {
namespace {

std::optional<std::string_view> stand_in_under(const tree::Node& node) {
  if (node.is<tree::ImageAccess>()) return "a texture or an image";
  const auto* intrinsic = node.as<tree::Intrinsic>();
  if (intrinsic != nullptr && intrinsic->info().effect == ssa::Effect::kConvergent) return intrinsic->info().name;
  const auto* call = node.as<tree::Call>();
  if (call != nullptr && call->callee().is_built_in() && stand_in_under(call->callee().body())) {
    return call->callee().name();
  }
  for (const tree::Node& child : node.children()) {
    if (const auto name = stand_in_under(child)) return name;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> find_stand_in(const tree::Shader& shader) {
  for (const tree::Function& function : shader.functions()) {
    if (const auto name = stand_in_under(function.body())) return name;
  }
  return std::nullopt;
}

}  // namespace shakedown::piglit
