#include "core/spirv/reader/program.h"

#include <algorithm>

#include "core/support/limits.h"

namespace shakedown::spirv::reader {

void Program::read(Id entry_function) {
  check_calls(entry_function, 1);
  const Instructions code = declarations_.module().function(entry_function);
  require(declarations_.is_void(code.front().type), "an entry point cannot return a value");
  latest_function_ = &declarations_.shader().entry_point();
  instances_.push_back({code, {}, latest_function_});

  // Reading one may add more.
  for (size_t done = 0; done < instances_.size();) {
    const Instance& instance = instances_[done++];
    instance.code.front().blamed_for([&] { read_function(*this, instance); });
    latest_function_ = instance.function;
  }
}

// Rejects recursion too.
Program::Extent Program::check_calls(Id function, uint32_t depth) {
  const auto [known, is_new] = extents_.try_emplace(function);
  if (!is_new && known->second.height == 0) reject("%{} is recursive", function);
  if (depth + std::max(known->second.height, 1U) - 1 > limits::kCallDepth) {
    decline("calls nest deeper than the limit of {}", limits::kCallDepth);
  }
  if (!is_new) return known->second;

  const Instructions code = declarations_.module().function(function);
  Extent extent = {1, code.size()};
  for (const Instruction& instruction : code) {
    if (instruction.opcode != spv::Op::OpFunctionCall) continue;
    const Extent callee = instruction.blamed_for([&] { return check_calls(instruction[0], depth + 1); });
    extent = {std::max(extent.height, callee.height + 1), extent.instructions + callee.instructions};
  }
  if (extent.instructions > limits::kInlinedSize) {
    decline("with every call inlined, the shader is over the limit of {} instructions", limits::kInlinedSize);
  }
  return known->second = extent;
}

ssa::Function& Program::callee(Id id, std::vector<Parameter> parameters) {
  std::vector<const Instance*>& known = instances_by_id_[id];
  declarations_.spend(known.size());
  for (const Instance* instance : known) {
    if (instance->parameters == parameters) return *instance->function;
  }
  latest_function_ = &declarations_.shader().add_function(declarations_.module().name(id));
  known.push_back(
      &instances_.emplace_back(declarations_.module().function(id), std::move(parameters), latest_function_));
  return *latest_function_;
}

bool Program::is_private_handle(Id id) const {
  const Instruction& variable = declarations_.module().definition(id);
  if (variable.opcode != spv::Op::OpVariable || spv::StorageClass{variable[0]} != spv::StorageClass::Private) {
    return false;
  }
  const std::optional<DeclaredType::Pointer>& pointer = declarations_.declared_type(variable.type).pointer;
  return pointer && declarations_.type(pointer->pointee).is_handle();
}

HandleVariable* Program::private_handle(Id id, const ssa::Function& user) {
  if (!is_private_handle(id)) return nullptr;
  PrivateHandle& handle = private_handles_.try_emplace(id, &user).first->second;
  if (handle.user != &user) decline("a Private image or sampler that several functions use is not supported");
  return &handle.variable;
}

}  // namespace shakedown::spirv::reader
