// What tree_to_ssa makes of a shader, and what the SPIR-V validator says of that.

#pragma once

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>
#include <string>

#include "core/spirv/writer.h"
#include "passes/tree/passes.h"
#include "tests/support/trees.h"

namespace shakedown::test {

inline ssa::ShaderPtr translated(const tree::ShaderPtr& shader) {
  Expected<ssa::ShaderPtr> result = tree::tree_to_ssa(*shader);
  if (!result) throw std::invalid_argument(result.error().message);
  return std::move(*result);
}

// Empty if the module is valid for Vulkan 1.0, with none of the relaxed block layouts.
inline std::string vulkan_errors(const tree::ShaderPtr& shader) {
  std::string errors;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { errors += message; });
  return tools.Validate(spirv::write(*translated(shader))) ? "" : "invalid: " + errors;
}

MATCHER(TranslatesFaithfully, "becomes an SSA shader that behaves as it does, and is valid for Vulkan") {
  const Checked checked = run_checked(arg, "tree_to_ssa");
  if (!checked.conclusive || checked.finding) {
    *result_listener << checked;
    return false;
  }
  const std::string errors = vulkan_errors(arg);
  *result_listener << errors;
  return errors.empty();
}

}  // namespace shakedown::test
