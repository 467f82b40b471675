// Runs one invocation of a shader in the SSA IR, at any stage. docs/interpreter.md says what it models.

#pragma once

#include <memory>

#include "core/ssa/shader.h"
#include "oracles/interpreter/inputs.h"
#include "oracles/interpreter/run.h"

namespace shakedown::interpreter {

// It keeps its tables from one run to the next, so that a later run allocates nothing.
class Interpreter {
 public:
  Interpreter();
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // The shader is well formed. `result` is overwritten, and holds no reference to the shader.
  void run(const ssa::Shader& shader, const Inputs& inputs, const RunOptions& options, Run& result);

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace shakedown::interpreter
