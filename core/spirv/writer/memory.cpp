// Variables, registers and the accesses to them. A register is a Function variable, and each access makes its own
// access chain.

#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {
namespace {

using spv::Op;

// A copy of an array with more scalars than this is written as a loop, if it must be taken apart at all.
constexpr uint64_t kMostScalarsUnrolled = 64;

// An access to a physical buffer must state an alignment. Every layout gives a value that of its components.
uint32_t alignment_of(const Type& numeric) { return numeric.value.bits / 8U; }

}  // namespace

void FunctionWriter::declare_locals() {
  for (const Variable& local : function_.locals()) {
    const Id id = declarations_.variable(local, code_);
    variables_[&local] = {.root = id, .storage = local.storage, .root_type = local.type, .type = local.type};
  }
  for (const ssa::Register& reg : function_.registers()) {
    const Id element = declarations_.type_id(reg.type);
    const Id type = reg.is_array() ? declarations_.array_type(element, reg.length) : element;
    const Id pointer = declarations_.pointer_type(spv::StorageClass::Function, type);
    registers_[reg.id] = emit(Op::OpVariable, pointer, spv::StorageClass::Function);
  }
}

Place FunctionWriter::place_of(const ssa::Deref& deref) {
  Place place{.storage = deref.storage(), .root_type = &deref.root_type()};
  const Variable* variable = deref.variable();
  if (variable == nullptr) {
    place.root = id_of(deref.address()->value());
  } else if (variable->is_parameter || variable->storage == Storage::kFunction) {
    place = variables_.at(variable);
  } else {
    place.root = module_.use_global(*variable);
    place.is_global = true;
  }
  place.type = &deref.type();
  place.non_uniform = place.non_uniform || deref.is_non_uniform();
  place.steps.reserve(place.steps.size() + deref.steps().size());
  for (const ssa::Step& step : deref.steps()) {
    place.steps.push_back(step.index == nullptr
                              ? Place::Step{.constant = step.constant}
                              : Place::Step{.index_type = step.index->type(), .index = id_of(step.index->value())});
  }
  return place;
}

Id FunctionWriter::mark(Id id, bool non_uniform) {
  if (!non_uniform) return id;
  declarations_.requirements().add(spv::Capability::ShaderNonUniform);
  declarations_.decorate(id, {spv::Decoration::NonUniform});
  return id;
}

Id FunctionWriter::pointer_to(const Place& place) {
  Id root = place.root;
  operands_.clear();
  if (place.is_physical()) {
    const bool is_wrapped = innermost_matrix(*place.root_type) != nullptr;
    const Id pointee = is_wrapped ? declarations_.wrapper_type(*place.root_type)
                                  : declarations_.type_id(*place.root_type, Layout::kKeep);
    root = emit(Op::OpConvertUToPtr, declarations_.pointer_type(declarations_.storage_class(place.storage), pointee),
                root);
    if (is_wrapped) operands_.push_back(declarations_.constant(0));
  }
  for (const Place::Step& step : place.steps) {
    operands_.push_back(step.is_dynamic() ? step.index : declarations_.constant(step.constant));
  }
  if (operands_.empty()) return root;
  const Id type = declarations_.pointer_type(place.storage, *place.type);
  return mark(emit(Op::OpAccessChain, type, root, std::span<const Id>(operands_)), place.non_uniform);
}

Id FunctionWriter::pointer_to(const ssa::RegisterAccess& access) {
  const Id variable = registers_[access.reg().id];
  if (access.index() == nullptr) return variable;
  const Id type = declarations_.pointer_type(spv::StorageClass::Function, declarations_.type_id(access.reg().type));
  return emit(Op::OpAccessChain, type, variable, id_of(*access.index()));
}

// The place is a scalar, a vector or a handle. The result has the place's signedness.
Id FunctionWriter::load(const Place& place) {
  const Id pointer = pointer_to(place);
  const Id type = declarations_.type_id(*place.type, Layout::kDrop);
  if (!place.is_physical()) return emit(Op::OpLoad, type, pointer);
  return emit(Op::OpLoad, type, pointer, spv::MemoryAccessMask::Aligned, alignment_of(*place.type));
}

void FunctionWriter::store(const Place& place, Id value) {
  const Id pointer = pointer_to(place);
  if (place.is_physical()) {
    code_.add(Op::OpStore, pointer, value, spv::MemoryAccessMask::Aligned, alignment_of(*place.type));
  } else {
    code_.add(Op::OpStore, pointer, value);
  }
}

Id FunctionWriter::write_load(const ssa::Load& access) {
  return drop_sign(load(place_of(access.deref())), access.type(), access.deref().type().is_signed);
}

// OpCopyMemory needs one type on both sides, so a copy between layouts or signednesses is taken apart until it has
// that.
void FunctionWriter::copy(const Place& destination, const Place& source) {
  const Type& type = *destination.type;
  const Id to_type = declarations_.type_id(type, declarations_.layout_in(destination.storage));
  const Id from_type = declarations_.type_id(*source.type, declarations_.layout_in(source.storage));
  if (type.is_numeric()) {
    const Id value = load(source);
    store(destination, to_type == from_type ? value : emit(Op::OpBitcast, to_type, value));
  } else if (to_type == from_type && !destination.is_physical() && !source.is_physical()) {
    const Id to = pointer_to(destination);
    code_.add(Op::OpCopyMemory, to, pointer_to(source));
  } else if (type.kind == Type::Kind::kArray && type.scalar_count > kMostScalarsUnrolled) {
    copy_in_loop(destination, source);
  } else {
    for (uint32_t index = 0; index < type.length; ++index) copy(destination.child({index}), source.child({index}));
  }
}

void FunctionWriter::copy_in_loop(const Place& destination, const Place& source) {
  constexpr ValueType kIndexType = ValueType::integer(32);
  const Id index_type = declarations_.type_id(kIndexType);
  const Id preheader = label_;
  const Id header = declarations_.new_id();
  const Id body = declarations_.new_id();
  const Id continuing = declarations_.new_id();
  const Id merge = declarations_.new_id();
  const Id next = declarations_.new_id();

  code_.add(Op::OpBranch, header);
  begin_block(header);
  const Id index = emit(Op::OpPhi, index_type, declarations_.constant(0), preheader, next, continuing);
  const Id length = declarations_.constant(destination.type->length);
  const Id is_inside = emit(Op::OpULessThan, declarations_.type_id(ValueType::boolean()), index, length);
  code_.add(Op::OpLoopMerge, merge, continuing, spv::LoopControlMask::MaskNone);
  code_.add(Op::OpBranchConditional, is_inside, body, merge);

  begin_block(body);
  const Place::Step step = {.index_type = kIndexType, .index = index};
  copy(destination.child(step), source.child(step));
  code_.add(Op::OpIAdd, index_type, next, index, declarations_.constant(1));
  code_.add(Op::OpBranch, continuing);

  begin_block(continuing);
  code_.add(Op::OpBranch, header);
  begin_block(merge);
}

// The data and the result must have the very type that the pointer points to.
Id FunctionWriter::write_atomic(const ssa::AtomicMode& mode, Id pointer, const Type& pointee,
                                std::span<const ssa::Use> data) {
  operands_ = {pointer, declarations_.constant(std::to_underlying(mode.scope)), declarations_.constant(mode.semantics)};
  if (mode.op == ssa::AtomicOp::kCompareExchange) operands_.push_back(declarations_.constant(mode.unequal_semantics));
  for (const ssa::Use& use : data) operands_.push_back(id_with_sign(use.value(), pointee.is_signed));
  if (pointee.value == ValueType::integer(64)) declarations_.requirements().add(spv::Capability::Int64Atomics);

  const Op opcode = ssa::info(mode.op).opcode;
  if (mode.op == ssa::AtomicOp::kStore) {
    code_.add(opcode, std::span<const Id>(operands_));
    return 0;
  }
  const Id type = declarations_.type_id(pointee.value, pointee.is_signed);
  return drop_sign(emit(opcode, type, std::span<const Id>(operands_)), pointee.value, pointee.is_signed);
}

}  // namespace shakedown::spirv::writing
