// Uniforms, by the names that OpenGL gives them.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tree/shader.h"
#include "harness/piglit/buffers.h"

namespace shakedown::piglit {

// The way from a variable, through elements and members, to a scalar, a vector, a matrix or a handle.
struct UniformPath {
  const tree::Variable* variable;
  const Type* type;  // At its end.
  std::vector<uint32_t> steps = {};
};

// From a name such as "Block.s[1].m". An array with no index stands for its first element.
std::optional<UniformPath> find_uniform(const tree::Shader& shader, std::string_view name, uint32_t block_element = 0);

// The buffer grows to hold it. Throws Abandoned if that would be too large.
void store_uniform(Buffers& buffers, Stage stage, const interpreter::Place& place, ValueType type, uint64_t bits);

// Each of these writes to every stage that has the uniform. set_uniform() throws a Refusal if none does, or if the type
// is wrong.
void initialize_uniforms(std::span<const tree::Shader* const> stages, Buffers& buffers);
void set_uniform(std::span<const tree::Shader* const> stages, const SetUniform& command, const Line& line,
                 Buffers& buffers);

// The interpreter and the compiler each work out the layout of a block.
enum class LaidOutBy : bool { kInterpreter, kCompiler };

// What glGetActiveUniformsiv would say.
std::string uniform_property(const UniformPath& path, ProbeUniform::Property property, LaidOutBy who);

}  // namespace shakedown::piglit
