// One stage of GLSL on our own road, checked at every step: the front end, the tree passes, the SSA passes, SPIR-V.

#pragma once

#include <optional>
#include <span>

#include "core/glsl/front_end.h"
#include "harness/check.h"

namespace shakedown {

struct Journey {
  std::optional<glsl::LinkError> link_error;  // If there is one, there is no shader.
  tree::ShaderPtr first;                      // As the front end left it. Null after a finding there.
  ssa::ShaderPtr last;                        // After all the passes. Null after a finding, or if it is unsupported.
  glsl::Language language = {};
};

// Whether the shader, as our front end left it, must be kept from glslang for the size of what it copies or compares.
bool is_too_large_for_glslang(const tree::Shader& shader);

// Findings, counts and what the later steps do not support go to `result`. A rejection is the front end's, and does
// not.
Expected<Journey> check_own_road(std::span<const glsl::Source> units, const glsl::ParseOptions& language,
                                 const CheckOptions& options, CheckResult& result);

}  // namespace shakedown
