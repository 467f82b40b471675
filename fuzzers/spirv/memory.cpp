// Variables and aggregates: access chains, loads, stores and copies.

#include <algorithm>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {

Id Program::constant_of(Id type) {
  if (const std::optional<Numeric> numeric = module.numeric(type)) {
    return module.constant(*numeric, draw_constant(swarm, *numeric));
  }
  if (swarm.percent(15)) return module.declare(spv::OpConstantNull, type, {});
  Operands parts = module.parts(type);
  for (Id& part : parts) part = constant_of(part);
  return module.declare(spv::OpConstantComposite, type, std::move(parts));
}

bool FunctionWriter::contains(Id type, Id part) const {
  return type == part || std::ranges::any_of(module_.parts(type), [&](Id inner) { return contains(inner, part); });
}

std::optional<Variable> FunctionWriter::place_of(Id type) {
  std::vector<Variable> candidates;
  for (const Variable& variable : variables_) {
    if (contains(variable.type, type)) candidates.push_back(variable);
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
                            swarm_.has(Feature::kDynamicIndices) && !is_indexing_;
    // An index that loads through another dynamic index could go on for ever.
    const bool was_indexing = std::exchange(is_indexing_, true);
    chain.push_back(is_dynamic ? expressions_.below(swarm_.integer(), parts.size(), 0) : module_.constant(kInt, index));
    is_indexing_ = was_indexing;
    reached = parts[index];
  }
  if (chain.size() == 1) return variable;
  const spv::Op opcode = swarm_.percent(90) ? spv::OpAccessChain : spv::OpInBoundsAccessChain;
  return {expressions_.emit(opcode, module_.pointer(variable.storage, reached), chain), reached, variable.storage};
}

Id FunctionWriter::load(Numeric type) {
  if (const std::optional<Variable> place = swarm_.percent(70) ? place_of(module_.type(type)) : std::nullopt) {
    return expressions_.emit(spv::OpLoad, type, {place->pointer});
  }
  if (!type.is_bool()) return expressions_.emit(spv::OpLoad, type, {program_.interface.input(expressions_, type)});
  const Numeric compared = swarm_.integer().wide(type.components);
  return expressions_.emit(spv::OpSLessThan, type, {load(compared), expressions_.value(compared, 0)});
}

Id FunctionWriter::object(Id type) {
  if (const std::optional<Numeric> numeric = module_.numeric(type))
    return expressions_.value(*numeric, swarm_.between(0, 2));
  Operands parts = module_.parts(type);
  if (swarm_.percent(30)) {
    const uint32_t index = swarm_.below(parts.size());
    return expressions_.emit(spv::OpCompositeInsert, type, {object(parts[index]), object(type), index});
  }
  if (const std::optional<Variable> place = swarm_.percent(60) ? place_of(type) : std::nullopt) {
    return expressions_.emit(spv::OpLoad, type, {place->pointer});
  }
  if (swarm_.percent(40)) return program_.constant_of(type);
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
  if (variables_.empty()) {
    assign_slot();
    return;
  }
  const Variable place = part_of(swarm_.pick(variables_), 0);
  effect(spv::OpStore, {place.pointer, object(place.type)});
}

void FunctionWriter::copy() {
  if (variables_.size() < 2) return;
  const Variable& source = swarm_.pick(variables_);
  const Variable part = swarm_.percent(50) ? source : part_of(source, 0);
  if (const std::optional<Variable> target = place_of(part.type))
    effect(spv::OpCopyMemory, {target->pointer, part.pointer});
}

}  // namespace shakedown::fuzz::spirv
