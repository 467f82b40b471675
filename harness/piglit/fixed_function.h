// The state of OpenGL's compatibility profile, and the stages that stand in for a missing shader.

#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "core/tree/shader.h"
#include "harness/piglit/buffers.h"

namespace shakedown::piglit {

// The rest keeps its initial value. The model-view matrix is the identity.
struct FixedState {
  Vec4 colour = {1, 1, 1, 1};
  std::optional<SetProjection> projection;
  std::array<Vec4, kClipPlanes> clip_planes = {};
  std::bitset<kClipPlanes> enabled_planes;
};

// Writes those that the shader has, such as gl_ModelViewProjectionMatrix.
void store_built_in_uniforms(const tree::Shader& shader, const FixedState& state, Buffers& buffers);

// A vertex or a fragment shader that does what OpenGL does with no lighting, texturing or fog.
tree::ShaderPtr fixed_function_stage(Stage stage);

}  // namespace shakedown::piglit
