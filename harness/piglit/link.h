// Links stages into a program, by the rules of OpenGL and OpenGL ES. The front end has already linked each by itself.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/glsl/language.h"
#include "core/tree/shader.h"

namespace shakedown::piglit {

struct CompiledStage {
  const tree::Shader* shader;
  glsl::Language language;  // That of its newest unit.
};

struct Varying {
  const tree::Variable* output;
  const tree::Variable* input;
};

// The stages are in the pipeline's order. Gives the reason if they do not link.
std::optional<std::string> find_link_error(std::span<const CompiledStage> stages);

// The inputs that an output feeds: by location where the input declares one, and otherwise by name.
std::vector<Varying> match_varyings(const tree::Shader& producer, const tree::Shader& consumer);

}  // namespace shakedown::piglit
