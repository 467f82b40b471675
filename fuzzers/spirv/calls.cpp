// Calls, with values and with pointers to locals and to privates.

#include <algorithm>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {

void FunctionWriter::call() {
  if (!program_.callees.empty()) call_to(swarm_.pick(program_.callees));
}

void FunctionWriter::call_to(Callee& callee) {
  callee.is_called = true;
  Operands operands = {callee.function};
  std::vector<Variable> temporaries;
  for (const Parameter& parameter : callee.parameters) {
    if (parameter.mode == Parameter::Mode::kValue) {
      operands.push_back(object(parameter.type));
      continue;
    }
    // A pointer argument must be a whole variable. There is always one for a parameter that points to a private.
    Operands candidates;
    for (const Variable& variable : variables_) {
      if (variable.type == parameter.type && variable.storage == parameter.storage &&
          variable.access == Variable::Access::kBoth &&
          (callee.may_alias || (!self_.may_alias && std::ranges::count(operands, variable.pointer) == 0))) {
        candidates.push_back(variable.pointer);
      }
    }
    if (!candidates.empty()) {
      operands.push_back(swarm_.pick(candidates));
      continue;
    }
    operands.push_back(new_local(parameter.type));
    if (parameter.mode == Parameter::Mode::kInOut) effect(spv::OpStore, {operands.back(), object(parameter.type)});
    temporaries.push_back({operands.back(), parameter.type, spv::StorageClassFunction});
  }
  const Id result_type = callee.result_type != 0 ? callee.result_type : module_.declare(spv::OpTypeVoid, 0, {});
  const Id result = expressions_.emit(spv::OpFunctionCall, result_type, std::move(operands));
  if (callee.result_type != 0) use(result, result_type);
  for (const Variable& written : temporaries) {
    use(expressions_.emit(spv::OpLoad, written.type, {written.pointer}), written.type);
  }
}

}  // namespace shakedown::fuzz::spirv
