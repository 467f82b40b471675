// A function's frame, its slots, and the table of statements.

#include "fuzzers/spirv/function.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace shakedown::fuzz::spirv {

FunctionWriter::FunctionWriter(Program& program, const Callee& self, int statements)
    : program_(program),
      module_(program.module),
      swarm_(program.swarm),
      interface_(program.interface),
      self_(self),
      expressions_(module_, swarm_),
      variables_(program.globals),
      budget_(swarm_.has(Feature::kDenseBranches) ? statements * 3 / 2 : statements) {
  expressions_.load = [this](Numeric type) { return load(type); };
  if (interface_ != nullptr) expressions_.input = [this](Numeric type) { return read_input(type); };
}

void FunctionWriter::write_callee() {
  open();
  declare_locals();
  statements(budget_);
  close();
}

void FunctionWriter::write_entry_point() {
  is_entry_point_ = true;
  open();
  for (const Variable& global : variables_) {
    if (global.is_set_by_entry_point) effect(spv::OpStore, {global.pointer, program_.constant_of(global.type)});
  }
  declare_locals();
  // These cost little, and come first so that every run reaches them.
  if (swarm_.has(Feature::kConstantExpressions)) {
    for (int count = swarm_.between(1, 4); count > 0; --count) write_output(expressions_.loose_constant(), false);
  }
  if (!swarm_.has(Feature::kDenseBranches)) {
    for (int count = swarm_.one_of({0, 1, 2, 6}); count > 0; --count) observe_shape();
  }
  statements(budget_);
  for (Callee& callee : program_.callees) {
    if (!callee.is_called && block_ != 0) call_to(callee);
  }
  close();
}

void FunctionWriter::write_constants() {
  is_entry_point_ = true;
  variables_.clear();
  open();
  for (; budget_ > 0; --budget_) write_output(expressions_.loose_constant(), /*is_exact=*/false);
  for (int count = swarm_.has(Feature::kDeadCode) ? 4 : 0; count > 0; --count) dead_operation();
  close();
}

void FunctionWriter::write_algebra() {
  is_entry_point_ = true;
  variables_.clear();
  open();
  for (; budget_ > 0; --budget_) observe_shape();
  close();
}

void FunctionWriter::write_expressions() {
  is_entry_point_ = true;
  variables_.clear();
  open();
  for (; budget_ > 0; --budget_) {
    expressions_.available.clear();
    if (swarm_.percent(25)) {
      observe_shape();
    } else {
      const bool is_constant = swarm_.percent(35);
      write_output(is_constant ? expressions_.loose_constant() : expressions_.loose_value(swarm_.between(1, 4)),
                   /*is_exact=*/false);
    }
  }
  close();
}

void FunctionWriter::open() {
  block_ = module_.new_id();
  declare_parameters();
  header_.push_back({spv::OpLabel, 0, block_});
}

void FunctionWriter::close() {
  if (block_ != 0) {
    observe_state();
    leave_function();
  }
  effect(spv::OpFunctionEnd, {});
  for (Code* part : {&header_, &expressions_.code}) std::ranges::move(*part, std::back_inserter(module_.functions));
}

void FunctionWriter::statements(int count) {
  using Statement = void (FunctionWriter::*)();
  static constexpr auto kStatements = std::to_array<Choice<Statement>>({
      {20, Feature::kAlways, &FunctionWriter::assign_slot},
      {7, Feature::kAlways, &FunctionWriter::shuffle_slots},
      {10, Feature::kAlways, &FunctionWriter::observe},
      {3, Feature::kAlways, &FunctionWriter::observe_shape},
      {14, Feature::kAlways, &FunctionWriter::store},
      {4, Feature::kAlways, &FunctionWriter::copy},
      {3, Feature::kAlways, &FunctionWriter::keep_old_object},
      {8, Feature::kCalls, &FunctionWriter::call},
      {14, Feature::kIfs, &FunctionWriter::selection},
      {3, Feature::kIfs, &FunctionWriter::guarded_operation},
      {3, Feature::kIfs, &FunctionWriter::choose_object},
      {7, Feature::kSwitches, &FunctionWriter::multiway},
      {11, Feature::kLoops, &FunctionWriter::loop},
      {2, Feature::kLoops, &FunctionWriter::loop_of_one_block},
      {2, Feature::kJumps, &FunctionWriter::loop_of_one_trip},
      {6, Feature::kJumps, &FunctionWriter::conditional_jump},
      {1, Feature::kJumps, &FunctionWriter::ladder},
      {12, Feature::kDenseBranches, &FunctionWriter::selection},
      {6, Feature::kDenseBranches, &FunctionWriter::loop},
      {6, Feature::kDenseBranches, &FunctionWriter::conditional_jump},
      {5, Feature::kDeadCode, &FunctionWriter::dead_operation},
      {8, Feature::kAtomics, &FunctionWriter::atomic},
      {3, Feature::kLaidOutBlocks, &FunctionWriter::use_run_time_array},
      {2, Feature::kLaidOutBlocks, &FunctionWriter::use_address},
      {12, Feature::kTexels, &FunctionWriter::sample_image},
      {8, Feature::kTexels, &FunctionWriter::use_storage_image},
      {5, Feature::kIntrinsics, &FunctionWriter::use_built_in},
      {10, Feature::kIntrinsics, &FunctionWriter::stage_operation},
      {6, Feature::kIntrinsics, &FunctionWriter::subgroup_operation},
  });
  for (; count > 0 && budget_ > 0 && block_ != 0; --count) {
    --budget_;
    (this->*swarm_.choose(kStatements))();
  }
}

void FunctionWriter::declare_parameters() {
  const Id result_type = self_.result_type != 0 ? self_.result_type : module_.declare(spv::OpTypeVoid, 0, {});
  Operands signature = {result_type};
  for (const auto [type, mode, storage] : self_.parameters) {
    const Id id = module_.new_id();
    signature.push_back(mode == Parameter::Mode::kValue ? type : module_.pointer(storage, type));
    header_.push_back({spv::OpFunctionParameter, signature.back(), id});
    if (mode == Parameter::Mode::kValue) {
      expressions_.available.push_back(leaf_of(id, type));
      continue;
    }
    if (self_.may_alias) module_.decorate(id, spv::DecorationAliased);
    if (mode == Parameter::Mode::kOut) effect(spv::OpStore, {id, object(type)});
    variables_.push_back({id, type, storage});
  }
  const Operands operands = {spv::FunctionControlMaskNone, module_.declare(spv::OpTypeFunction, 0, signature)};
  header_.insert(header_.begin(), {spv::OpFunction, result_type, self_.function, operands});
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
    const Numeric type =
        slots.empty()
            ? module_.numeric(self_.result_type).value_or(swarm_.numeric())
            : (swarm_.percent(swarm_.has(Feature::kFewOutputs) ? 20 : 60) ? slots.back().type : swarm_.numeric());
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
  return header_.emplace_back(spv::OpVariable, pointer_type, module_.new_id(), operands).result;
}

void FunctionWriter::effect(spv::Op opcode, Operands operands) {
  expressions_.code.push_back({opcode, 0, 0, std::move(operands)});
}

void FunctionWriter::assign_slot() {
  const size_t slot = swarm_.below(slot_count_);
  const auto [old, type] = expressions_.available[slot];
  Id value = expressions_.value(type, swarm_.between(0, 3));
  // What builds on the old value shows every trip and every path that came before.
  if (!type.is_bool() && swarm_.percent(40)) {
    const spv::Op of_integers = swarm_.one_of({spv::OpIAdd, spv::OpISub, spv::OpBitwiseXor});
    value = expressions_.emit(type.is_int() ? of_integers : spv::OpFAdd, type, {value, old});
  }
  expressions_.available[slot].id = value;
}

void FunctionWriter::shuffle_slots() {
  const auto slots = std::span(expressions_.available).first(slot_count_);
  for (Value& slot : slots) {
    Value& other = swarm_.pick(slots);
    if (other.type == slot.type) slot.id = swarm_.percent(70) ? std::exchange(other.id, slot.id) : other.id;
  }
}

void FunctionWriter::leave_function() {
  const bool is_fragment = interface_ != nullptr && interface_->stage() == Stage::kFragment;
  if (is_fragment && swarm_.percent(nesting_ > 0 ? 20 : (is_entry_point_ ? 0 : 3))) {
    const bool terminates = swarm_.percent(30);
    if (terminates) module_.require_extension("SPV_KHR_terminate_invocation");
    effect(terminates ? spv::OpTerminateInvocation : spv::OpKill, {});
  } else if (self_.result_type != 0) {
    const bool returns_slot = module_.numeric(self_.result_type) && swarm_.percent(65);
    effect(spv::OpReturnValue, {returns_slot ? expressions_.available[0].id : object(self_.result_type)});
  } else {
    effect(spv::OpReturn, {});
  }
  block_ = 0;
}

}  // namespace shakedown::fuzz::spirv
