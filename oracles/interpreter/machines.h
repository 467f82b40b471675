// The two halves of the interpreter, one for each IR. Both work on an Invocation, and keep their tables between runs.

#pragma once

#include <memory>

#include "oracles/interpreter/invocation.h"
#include "oracles/shader_view.h"

namespace shakedown::interpreter {

template <class Shader>
class Machine {
 public:
  virtual ~Machine() = default;
  virtual void run(const Shader& shader, const Inputs& inputs, const RunOptions& options, Run& result) = 0;
};

std::unique_ptr<Machine<ssa::Shader>> make_ssa_machine();
std::unique_ptr<Machine<tree::Shader>> make_tree_machine();

}  // namespace shakedown::interpreter
