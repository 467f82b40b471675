// Variables and aggregates: access chains, loads, stores and copies.

#include <algorithm>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {
namespace {

using enum Variable::Access;

bool allows(const Variable& variable, Variable::Access access) {
  return variable.access == access || variable.access == kBoth;
}

// Whether OpCopyLogical can turn one into the other.
bool match_logically(const Module& module, Id a, Id b) {
  const spv::Op opcode = module.declaration(a)->opcode;
  const bool is_aggregate = opcode == spv::OpTypeStruct || opcode == spv::OpTypeArray;
  if (!is_aggregate || module.declaration(b)->opcode != opcode) return a == b;
  if (opcode == spv::OpTypeArray && module.declaration(a)->operands[1] != module.declaration(b)->operands[1])
    return false;
  return std::ranges::equal(module.parts(a), module.parts(b),
                            [&](Id x, Id y) { return match_logically(module, x, y); });
}

}  // namespace

Id Program::constant_of(Id type) {
  if (const std::optional<Numeric> numeric = module.numeric(type)) {
    return module.constant(*numeric, draw_constant(swarm, *numeric));
  }
  if (swarm.percent(15)) return module.declare(spv::OpConstantNull, type, {});
  Operands parts = module.parts(type);
  // A long array repeats a few elements, so that the module stays small.
  constexpr size_t kMaxDistinct = 6;
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] = index < kMaxDistinct ? constant_of(parts[index]) : parts[swarm.below(kMaxDistinct)];
  }
  return module.declare(spv::OpConstantComposite, type, std::move(parts));
}

bool FunctionWriter::contains(Id type, Id part) const {
  if (type == part) return true;
  const Instruction& declared = *module_.declaration(type);
  if (declared.opcode == spv::OpTypeStruct) {
    return std::ranges::any_of(declared.operands, [&](Id member) { return contains(member, part); });
  }
  const bool has_elements = declared.opcode == spv::OpTypeArray || declared.opcode == spv::OpTypeMatrix ||
                            declared.opcode == spv::OpTypeVector;
  return has_elements && contains(declared.operands[0], part);
}

std::optional<Variable> FunctionWriter::any_variable(Variable::Access access) {
  if (variables_.empty()) return std::nullopt;
  const Variable& variable = swarm_.pick(variables_);
  return allows(variable, access) ? std::optional(variable) : std::nullopt;
}

std::optional<Variable> FunctionWriter::place_of(Id type, Variable::Access access) {
  std::vector<Variable> candidates;
  for (const Variable& variable : variables_) {
    if (allows(variable, access) && contains(variable.type, type)) candidates.push_back(variable);
  }
  if (candidates.empty()) return std::nullopt;
  return part_of(swarm_.pick(candidates), type);
}

// A part of the given type; or, for type 0, of any.
Variable FunctionWriter::part_of(const Variable& variable, Id type) {
  Operands chain = {variable.pointer};
  Id reached = variable.type;
  while (reached != type) {
    const std::vector<Id> parts = module_.parts(reached);
    if (type == 0 && (parts.empty() || swarm_.percent(module_.numeric(reached) ? 60 : 15))) break;
    uint32_t index = swarm_.below(parts.size());
    while (type != 0 && !contains(parts[index], type)) index = (index + 1) % parts.size();
    const bool is_dynamic = module_.declaration(reached)->opcode != spv::OpTypeStruct &&
                            swarm_.has(Feature::kDynamicIndices) && !is_indexing_ && swarm_.percent(70);
    // An index that loads through another dynamic index could go on for ever.
    const bool was_indexing = std::exchange(is_indexing_, true);
    const Numeric index_type = parts.size() <= INT8_MAX ? swarm_.integer() : kUint;
    chain.push_back(is_dynamic ? expressions_.below(index_type, parts.size(), 0) : module_.constant(kInt, index));
    is_indexing_ = was_indexing;
    reached = parts[index];
  }
  if (chain.size() == 1) return variable;
  const spv::Op opcode = swarm_.percent(90) ? spv::OpAccessChain : spv::OpInBoundsAccessChain;
  return {expressions_.emit(opcode, module_.pointer(variable.storage, reached), chain), reached, variable.storage,
          variable.access};
}

Id FunctionWriter::load(Numeric type) {
  if (const std::optional<Variable> place = swarm_.percent(70) ? place_of(module_.type(type), kRead) : std::nullopt) {
    return expressions_.emit(spv::OpLoad, type, {place->pointer});
  }
  return interface_ != nullptr ? read_input(type) : expressions_.constant(type);
}

Id FunctionWriter::object(Id type) {
  if (const std::optional<Numeric> numeric = module_.numeric(type))
    return expressions_.value(*numeric, swarm_.between(0, 2));
  Operands parts = module_.parts(type);
  if (swarm_.percent(30)) {
    Operands operands = {0, object(type)};
    Id reached = type;
    while (reached == type || (!module_.parts(reached).empty() && swarm_.percent(50))) {
      const std::vector<Id> inner = module_.parts(reached);
      reached = inner[operands.emplace_back(swarm_.below(inner.size()))];
    }
    operands[0] = object(reached);
    return expressions_.emit(spv::OpCompositeInsert, type, std::move(operands));
  }
  if (module_.version() >= kSpirv14 && parts.size() <= kMaxComponents && swarm_.percent(8)) {
    return expressions_.emit(spv::OpSelect, type, {expressions_.value(kBool, 0), object(type), object(type)});
  }
  if (const std::optional<Variable> place = swarm_.percent(60) ? place_of(type, kRead) : std::nullopt) {
    return expressions_.emit(spv::OpLoad, type, {place->pointer});
  }
  if (parts.size() > 2 * size_t{kMaxComponents} || swarm_.percent(40)) return program_.constant_of(type);
  for (Id& part : parts) {
    const std::optional<Numeric> numeric = module_.numeric(part);
    part = numeric ? expressions_.value(*numeric, 0) : program_.constant_of(part);
  }
  return expressions_.emit(spv::OpCompositeConstruct, type, std::move(parts));
}

// Some scalar or vector in `composite`, which may be one itself.
Value FunctionWriter::leaf_of(Id composite, Id type) {
  Operands path = {composite};
  while (true) {
    if (const std::optional<Numeric> numeric = module_.numeric(type)) {
      return {path.size() == 1 ? composite : expressions_.emit(spv::OpCompositeExtract, type, path), *numeric};
    }
    const std::vector<Id> parts = module_.parts(type);
    path.push_back(swarm_.below(parts.size()));
    type = parts[path.back()];
  }
}

void FunctionWriter::store() {
  const std::optional<Variable> variable = any_variable(kWrite);
  if (!variable) return assign_slot();
  const Variable place = part_of(*variable, 0);
  const std::optional<Numeric> type = module_.numeric(place.type);
  if (type && type->is_float() && place.storage == spv::StorageClassFunction && swarm_.percent(5)) {
    const Id fraction = expressions_.emit(GLSLstd450Modf, place.type, {expressions_.value(*type, 1), place.pointer});
    return write_output({fraction, *type}, /*is_exact=*/false);
  }
  effect(spv::OpStore, {place.pointer, object(place.type)});
}

void FunctionWriter::copy() {
  const std::optional<Variable> source = any_variable(kRead);
  if (!source) return;
  const Variable part = swarm_.percent(50) ? *source : part_of(*source, 0);
  for (const Variable& other : variables_) {
    if (module_.version() >= kSpirv14 && allows(other, kWrite) && other.type != part.type &&
        match_logically(module_, other.type, part.type)) {
      const Id object = expressions_.emit(spv::OpLoad, part.type, {part.pointer});
      return effect(spv::OpStore, {other.pointer, expressions_.emit(spv::OpCopyLogical, other.type, {object})});
    }
  }
  if (const std::optional<Variable> target = place_of(part.type, kWrite))
    effect(spv::OpCopyMemory, {target->pointer, part.pointer});
}

// A loaded object must not change when its variable does.
void FunctionWriter::keep_old_object() {
  const std::optional<Variable> variable = any_variable(kBoth);
  if (!variable) return assign_slot();
  const Variable whole = swarm_.percent(50) ? *variable : part_of(*variable, 0);
  const Id old = expressions_.emit(spv::OpLoad, whole.type, {whole.pointer});
  const Variable part = part_of(whole, 0);
  effect(spv::OpStore, {part.pointer, object(part.type)});
  use(old, whole.type);
  if (swarm_.percent(50)) use(expressions_.emit(spv::OpLoad, part.type, {part.pointer}), part.type);
}

// if (index < length) { ... array[index] ... }
void FunctionWriter::use_run_time_array() {
  if (!program_.open_block || nesting_ >= kMaxNesting) return;
  const Id block = program_.open_block->pointer;
  const spv::StorageClass storage = program_.open_block->storage;
  const Id element = module_.declaration(module_.parts(program_.open_block->type)[1])->operands[0];
  const Id length = expressions_.emit(spv::OpArrayLength, kUint, {block, 1});
  const Id index = expressions_.below(kUint, 8, 0);
  const auto touch = [&] {
    const Id pointer =
        expressions_.emit(spv::OpAccessChain, module_.pointer(storage, element), {block, word(1), index});
    const Variable part = part_of({pointer, element, storage}, 0);
    if (swarm_.percent(50)) effect(spv::OpStore, {part.pointer, object(part.type)});
    use(expressions_.emit(spv::OpLoad, part.type, {part.pointer}), part.type);
    return index;
  };
  const Id is_inside = expressions_.emit(spv::OpULessThan, kBool, {index, length});
  use(choose(is_inside, module_.type(kUint), touch, [&] { return length; }), module_.type(kUint));
}

// Not in compute shaders, which may be run on a driver, where an address cannot be made up.
void FunctionWriter::use_address() {
  if (interface_ == nullptr || interface_->stage() == Stage::kCompute || module_.version() < kSpirv15) return;
  const Numeric type = kUint.wide(swarm_.one_of({1, 2, 4}));
  const uint32_t bytes = sizeof(uint32_t) * type.components;
  const Id address_type = module_.address_type(module_.type(type), bytes);
  const Id base = expressions_.emit(spv::OpLoad, address_type, {interface_->address_input(expressions_, address_type)});
  for (int count = swarm_.between(1, 3); count > 0; --count) {
    const Id pointer = expressions_.emit(spv::OpPtrAccessChain, address_type, {base, expressions_.below(kInt, 2, 0)});
    if (swarm_.percent(40)) {
      effect(spv::OpStore, {pointer, expressions_.value(type, 1), spv::MemoryAccessAlignedMask, bytes});
    } else {
      use(expressions_.emit(spv::OpLoad, type, {pointer, spv::MemoryAccessAlignedMask, bytes}), module_.type(type));
    }
  }
}

}  // namespace shakedown::fuzz::spirv
