// Uniforms, by the names that OpenGL gives them.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/tree/shader.h"
#include "harness/piglit/buffers.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::piglit {

// The way from a variable, through elements and members, to a scalar, a vector, a matrix or a handle.
struct UniformPath {
  const tree::Variable* variable;
  const Type* type;  // At its end.
  std::vector<uint32_t> steps = {};
};

// The buffer grows to hold it. Throws Abandoned if that would be too large.
void store_uniform(Buffers& buffers, Stage stage, const interpreter::Place& place, ValueType type, uint64_t bits);

// The interpreter and the compiler each work out the layout of a block.
enum class LaidOutBy : bool { kInterpreter, kCompiler };

// Those of one stage. A script may name thousands, so no name is searched for and no struct is laid out twice.
class StageUniforms {
 public:
  explicit StageUniforms(const tree::Shader& shader);

  const tree::Shader& shader() const { return *shader_; }

  // From a name such as "Block.s[1].m". An array with no index stands for its first element.
  std::optional<UniformPath> find(std::string_view name, uint32_t block_element = 0);

  // Gives the uniform of that name, if there is one, the initialiser of a declaration in any stage.
  void initialize(const tree::Variable& declaration, Buffers& buffers) const;

  // Says whether the stage has the uniform. Throws a Refusal if the type is wrong.
  bool set(const SetUniform& command, const Line& line, Buffers& buffers);

  // What glGetActiveUniformsiv would say.
  std::string property(const UniformPath& path, ProbeUniform::Property property, LaidOutBy who);

 private:
  struct Placement;

  std::optional<uint32_t> child_named(const Type& type, std::string_view step);
  std::optional<UniformPath> follow(const tree::Variable& variable, std::string_view name, uint32_t block_element);
  interpreter::Pointer pointer_along(const UniformPath& path, size_t steps);
  Placement placed_by_interpreter(const UniformPath& path);
  Placement placed_by_compiler(const UniformPath& path);

  const tree::Shader* shader_;
  std::multimap<std::string_view, const tree::Variable*> roots_;  // By what the names of their parts start with.
  std::map<const Type*, std::map<std::string_view, uint32_t>> members_;
  interpreter::StructLayouts interpreter_layouts_;
  std::map<std::tuple<const Type*, tree::Packing, bool>, std::vector<uint64_t>> compiler_offsets_;
};

}  // namespace shakedown::piglit
