// The statements that let the oracles see what a function computes, and its plain inputs.

#include "fuzzers/spirv/function.h"
#include "fuzzers/spirv/shapes.h"

namespace shakedown::fuzz::spirv {

bool FunctionWriter::is_shown() { return !swarm_.has(Feature::kFewOutputs) || swarm_.percent(30); }

void FunctionWriter::observe() {
  if (interface_ == nullptr || !is_shown()) return assign_slot();
  if (swarm_.percent(40)) return write_output(expressions_.loose_value(depth()), /*is_exact=*/false);
  const Numeric type = swarm_.numeric();
  write_output({expressions_.value(type, depth()), type}, /*is_exact=*/!type.is_float());
}

void FunctionWriter::observe_shape() {
  if (interface_ == nullptr) return assign_slot();
  for (const Value shape : loose_shapes(expressions_)) write_output(shape, /*is_exact=*/false);
}

void FunctionWriter::observe_state() {
  if (interface_ == nullptr || slot_count_ == 0) return;
  const size_t sure = swarm_.below(slot_count_);
  for (size_t slot = 0; slot < slot_count_; ++slot) {
    if (slot == sure || is_shown()) write_output(expressions_.available[slot], /*is_exact=*/false);
  }
  // One more, which may be an older value of a slot: the lost-copy problem needs a phi to be used after its loop.
  if (is_shown()) write_output(swarm_.pick(expressions_.available), /*is_exact=*/false);
  for (const Variable& variable : variables_) {
    if (variable.access == Variable::Access::kWrite || !is_shown() ||
        (variable.storage != spv::StorageClassFunction && !is_entry_point_)) {
      continue;
    }
    const Variable part = part_of(variable, 0);
    const Id object = expressions_.emit(spv::OpLoad, part.type, {part.pointer});
    write_output(leaf_of(object, part.type), /*is_exact=*/false);
    // A write to the wrong element shows only if that one is read.
    if (module_.numeric(variable.type) || variable.storage == spv::StorageClassStorageBuffer) continue;
    for (int count = swarm_.between(0, 2); count > 0; --count) {
      const Variable other = part_of(variable, 0);
      write_output(leaf_of(expressions_.emit(spv::OpLoad, other.type, {other.pointer}), other.type),
                   /*is_exact=*/false);
    }
  }
}

void FunctionWriter::write_output(Value value, bool is_exact) {
  if (interface_ == nullptr) return;
  if (value.type.is_bool()) {
    const Numeric type = kUint.wide(value.type.components);
    value = {expressions_.emit(spv::OpSelect, type, {value.id, module_.constant(type, 1), module_.constant(type, 0)}),
             type};
  }
  if (!is_exact || (loop_depth_ == 0 && is_entry_point_)) {
    effect(spv::OpStore, {interface_->output(expressions_, value.type), value.id});
    return;
  }
  // A running sum shows every trip and every call, where a store would show only the last.
  const Id pointer = interface_->buffer_output(expressions_, value.type);
  const Id earlier = expressions_.emit(spv::OpLoad, value.type, {pointer});
  effect(spv::OpStore,
         {pointer, expressions_.emit(spv::OpISub, value.type,
                                     {value.id, expressions_.emit(spv::OpIMul, value.type,
                                                                  {earlier, module_.constant(value.type, 3)})})});
}

// Makes a part of an exact object available, and shows it.
void FunctionWriter::use(Id object, Id type) {
  const Value leaf = leaf_of(object, type);
  expressions_.available.push_back(leaf);
  write_output(leaf, /*is_exact=*/!leaf.type.is_float());
}

Id FunctionWriter::read_input(Numeric type) {
  if (!type.is_bool()) return expressions_.emit(spv::OpLoad, type, {interface_->input(expressions_, type)});
  const Numeric compared = swarm_.integer().wide(type.components);
  const Id unknown = read_input(compared);
  const Id order = expressions_.emit(spv::OpSLessThan, type, {unknown, expressions_.value(compared, 0)});
  if (swarm_.percent(50)) return order;
  // Tame inputs are on one side of most bounds, but they are odd and even. And no rule sees through this.
  const Id low_bit = expressions_.emit(spv::OpBitwiseAnd, compared, {unknown, module_.constant(compared, 1)});
  const Id is_even = expressions_.emit(spv::OpIEqual, type, {low_bit, module_.constant(compared, 0)});
  return expressions_.emit(spv::OpLogicalNotEqual, type, {order, is_even});
}

}  // namespace shakedown::fuzz::spirv
