// Runs one invocation of a shader in either IR, at any stage. docs/interpreter.md says what it models.

#pragma once

#include <memory>

#include "oracles/interpreter/inputs.h"
#include "oracles/interpreter/run.h"
#include "oracles/shader_view.h"

namespace shakedown::interpreter {

template <class Shader>
class Machine;

// It keeps its tables from one run to the next, so that a later run allocates nothing.
class Interpreter {
 public:
  Interpreter();
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // The shader is well formed. `result` is overwritten, and holds no reference to the shader.
  void run(ShaderView shader, const Inputs& inputs, const RunOptions& options, Run& result);

 private:
  std::unique_ptr<Machine<ssa::Shader>> ssa_;
  std::unique_ptr<Machine<tree::Shader>> tree_;
};

}  // namespace shakedown::interpreter
