#include "oracles/interpreter/interpreter.h"

#include "oracles/interpreter/machines.h"

namespace shakedown::interpreter {

Interpreter::Interpreter() = default;
Interpreter::~Interpreter() = default;

void Interpreter::run(ShaderView shader, const Inputs& inputs, const RunOptions& options, Run& result) {
  if (shader.tree() != nullptr) {
    if (!tree_) tree_ = make_tree_machine();
    tree_->run(*shader.tree(), inputs, options, result);
  } else {
    if (!ssa_) ssa_ = make_ssa_machine();
    ssa_->run(*shader.ssa(), inputs, options, result);
  }
}

}  // namespace shakedown::interpreter
