// A function's frame, and its plain statements.

#include "fuzzers/spirv/function.h"

#include <algorithm>
#include <array>
#include <utility>

namespace shakedown::fuzz::spirv {

FunctionWriter::FunctionWriter(Program& program, const Callee& self, int statements)
    : program_(program),
      module_(program.module),
      swarm_(program.swarm),
      self_(self),
      expressions_(module_, swarm_),
      variables_(program.globals),
      budget_(statements) {
  expressions_.load = [this](Numeric type) { return load(type); };
}

void FunctionWriter::write(bool is_entry_point) {
  may_kill_ = is_entry_point && program_.interface.stage() == Stage::kFragment;
  Code header;
  declare_parameters(header);
  block_ = module_.new_id();
  header.push_back({spv::OpLabel, 0, block_});
  if (program_.has_only_constants) {
    for (int count = 0; count < 3; ++count) observe_constants();
    budget_ = 0;
  }
  declare_locals();

  for (Callee& callee : program_.callees) {
    if (is_entry_point && !callee.is_called) call(callee);
  }
  if (is_entry_point && swarm_.has(Feature::kConstantExpressions)) observe_constants();
  statements(budget_);
  if (block_ != 0) {
    observe_state();
    leave_function();
  }
  effect(spv::OpFunctionEnd, {});
  for (const Code* part : {&header, &locals_, &expressions_.code}) {
    module_.functions.insert(module_.functions.end(), part->begin(), part->end());
  }
}

void FunctionWriter::statements(int count) {
  using Statement = void (FunctionWriter::*)();
  static constexpr auto kStatements = std::to_array<Choice<Statement>>({
      {10, Feature::kAlways, &FunctionWriter::assign_slot},
      {3, Feature::kAlways, &FunctionWriter::shuffle_slots},
      {6, Feature::kAlways, &FunctionWriter::observe},
      {7, Feature::kAlways, &FunctionWriter::store},
      {2, Feature::kAlways, &FunctionWriter::copy},
      {2, Feature::kAtomics, &FunctionWriter::atomic},
      {3, Feature::kCalls, static_cast<Statement>(&FunctionWriter::call)},
      {7, Feature::kIfs, &FunctionWriter::selection},
      {3, Feature::kSwitches, &FunctionWriter::multiway},
      {5, Feature::kLoops, &FunctionWriter::loop},
      {2, Feature::kJumps, &FunctionWriter::conditional_jump},
  });
  for (; count > 0 && budget_ > 0 && block_ != 0; --count) {
    --budget_;
    (this->*swarm_.choose(kStatements))();
  }
}

void FunctionWriter::declare_parameters(Code& header) {
  const Id result_type = self_.result_type != 0 ? self_.result_type : module_.declare(spv::OpTypeVoid, 0, {});
  Operands signature = {result_type};
  for (const auto [type, mode] : self_.parameters) {
    const Id id = module_.new_id();
    signature.push_back(mode == Parameter::Mode::kValue ? type : module_.pointer(spv::StorageClassFunction, type));
    header.push_back({spv::OpFunctionParameter, signature.back(), id});
    if (mode == Parameter::Mode::kValue) {
      expressions_.available.push_back(leaf_of(id, type));
      continue;
    }
    if (mode == Parameter::Mode::kOut) effect(spv::OpStore, {id, object(type)});
    variables_.push_back({id, type, spv::StorageClassFunction});
  }
  const Operands operands = {spv::FunctionControlMaskNone, module_.declare(spv::OpTypeFunction, 0, signature)};
  header.insert(header.begin(), {spv::OpFunction, result_type, self_.function, operands});
}

void FunctionWriter::declare_locals() {
  for (int count = swarm_.between(0, 3); count > 0; --count) {
    const Id type = swarm_.pick(program_.types);
    const bool has_initializer = swarm_.percent(50);
    const Id pointer = new_local(type, has_initializer ? program_.constant_of(type) : 0);
    if (!has_initializer && !starts_undefined(type)) effect(spv::OpStore, {pointer, object(type)});
    variables_.push_back({pointer, type, spv::StorageClassFunction});
  }
  std::vector<Value> slots;
  for (int count = swarm_.between(1, 4); count > 0; --count) {
    const Numeric type = !slots.empty() && swarm_.percent(60) ? slots.back().type : swarm_.numeric();
    const bool is_undefined = starts_undefined(module_.type(type));
    slots.push_back({is_undefined ? expressions_.emit(spv::OpUndef, type, {}) : expressions_.value(type, 0), type});
  }
  slot_count_ = slots.size();
  expressions_.available.insert(expressions_.available.begin(), slots.begin(), slots.end());
}

bool FunctionWriter::starts_undefined(Id type) {
  while (!module_.numeric(type) && module_.declaration(type)->opcode != spv::OpTypeStruct)
    type = module_.parts(type)[0];
  return swarm_.has(Feature::kUndefinedFloats) && module_.numeric(type).value_or(kInt).is_float() && swarm_.percent(50);
}

Id FunctionWriter::new_local(Id type, Id initializer) {
  Operands operands = {spv::StorageClassFunction};
  if (initializer != 0) operands.push_back(initializer);
  const Id pointer_type = module_.pointer(spv::StorageClassFunction, type);
  return locals_.emplace_back(spv::OpVariable, pointer_type, module_.new_id(), operands).result;
}

void FunctionWriter::effect(spv::Op opcode, Operands operands) {
  expressions_.code.push_back({opcode, 0, 0, std::move(operands)});
}

void FunctionWriter::assign_slot() {
  const size_t slot = swarm_.below(slot_count_);
  const Id value = expressions_.value(expressions_.available[slot].type, swarm_.between(0, 3));
  expressions_.available[slot].id = value;
}

void FunctionWriter::shuffle_slots() {
  const auto slots = std::span(expressions_.available).first(slot_count_);
  for (Value& slot : slots) {
    Value& other = swarm_.pick(slots);
    if (other.type == slot.type) slot.id = swarm_.percent(70) ? std::exchange(other.id, slot.id) : other.id;
  }
}

void FunctionWriter::observe() {
  if (swarm_.percent(40)) {
    write_output(expressions_.loose_value(depth()), /*is_exact=*/false);
  } else {
    const Numeric type = swarm_.numeric();
    write_output({expressions_.value(type, depth()), type}, /*is_exact=*/!type.is_float());
  }
}

// Work for the folder, which costs little because it is gone after one pass.
void FunctionWriter::observe_constants() {
  expressions_.has_only_constants = true;
  for (int count = swarm_.between(2, 8); count > 0; --count)
    write_output(expressions_.loose_value(3), /*is_exact=*/false);
  expressions_.has_only_constants = false;
}

void FunctionWriter::observe_state() {
  for (size_t slot = 0; slot < slot_count_; ++slot) write_output(expressions_.available[slot], /*is_exact=*/false);
  // One more, which may be an older value of a slot: the lost-copy problem needs a phi to be used after its loop.
  write_output(swarm_.pick(expressions_.available), /*is_exact=*/false);
  for (const Variable& variable : variables_) {
    const Variable part = part_of(variable, 0);
    write_output(leaf_of(expressions_.emit(spv::OpLoad, part.type, {part.pointer}), part.type), /*is_exact=*/false);
  }
}

void FunctionWriter::write_output(Value value, bool is_exact) {
  if (value.type.is_bool()) {
    const Numeric type = kUint.wide(value.type.components);
    value = {expressions_.emit(spv::OpSelect, type, {value.id, module_.constant(type, 1), module_.constant(type, 0)}),
             type};
  }
  if (!is_exact || loop_merge_ == nullptr) {
    effect(spv::OpStore, {program_.interface.output(expressions_, value.type), value.id});
    return;
  }
  // A sum shows every iteration, where a store would show only the last.
  const Id pointer = program_.interface.buffer_output(expressions_, value.type);
  const Id earlier = expressions_.emit(spv::OpLoad, value.type, {pointer});
  effect(spv::OpStore, {pointer, expressions_.emit(spv::OpIAdd, value.type, {earlier, value.id})});
}

void FunctionWriter::atomic() {
  const Numeric type = swarm_.one_of({kInt, kUint});
  const spv::Op opcode = swarm_.one_of({spv::OpAtomicIAdd, spv::OpAtomicISub, spv::OpAtomicSMin, spv::OpAtomicUMax,
                                        spv::OpAtomicAnd, spv::OpAtomicOr, spv::OpAtomicXor, spv::OpAtomicExchange});
  const Operands operands = {program_.interface.buffer_output(expressions_, type),
                             module_.constant(kUint, spv::ScopeDevice),
                             module_.constant(kUint, spv::MemorySemanticsMaskNone), expressions_.value(type, 1)};
  expressions_.available.push_back({expressions_.emit(opcode, type, operands), type});
}

void FunctionWriter::call() {
  if (!program_.callees.empty()) call(swarm_.pick(program_.callees));
}

void FunctionWriter::call(Callee& callee) {
  callee.is_called = true;
  Operands operands = {callee.function};
  std::vector<Variable> temporaries;
  for (const auto [type, mode] : callee.parameters) {
    if (mode == Parameter::Mode::kValue) {
      operands.push_back(object(type));
      continue;
    }
    // A pointer argument must be a whole variable, and must not alias another.
    const auto local = std::ranges::find_if(variables_, [&](const Variable& variable) {
      return variable.type == type && variable.storage == spv::StorageClassFunction &&
             std::ranges::count(operands, variable.pointer) == 0;
    });
    if (local != variables_.end()) {
      operands.push_back(local->pointer);
      continue;
    }
    operands.push_back(new_local(type));
    if (mode == Parameter::Mode::kInOut) effect(spv::OpStore, {operands.back(), object(type)});
    temporaries.push_back({operands.back(), type, spv::StorageClassFunction});
  }
  const Id result_type = callee.result_type != 0 ? callee.result_type : module_.declare(spv::OpTypeVoid, 0, {});
  const Id result = expressions_.emit(spv::OpFunctionCall, result_type, std::move(operands));

  const auto use = [&](Id object, Id type) {
    const Value leaf = leaf_of(object, type);
    expressions_.available.push_back(leaf);
    write_output(leaf, /*is_exact=*/!leaf.type.is_float());
  };
  if (callee.result_type != 0) use(result, result_type);
  for (const Variable& written : temporaries)
    use(expressions_.emit(spv::OpLoad, written.type, {written.pointer}), written.type);
}

void FunctionWriter::leave_function() {
  if (self_.result_type != 0) {
    effect(spv::OpReturnValue, {object(self_.result_type)});
  } else {
    effect(may_kill_ && nesting_ > 0 && swarm_.percent(30) ? spv::OpKill : spv::OpReturn, {});
  }
  block_ = 0;
}

}  // namespace shakedown::fuzz::spirv
