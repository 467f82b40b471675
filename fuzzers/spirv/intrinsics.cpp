// What belongs to a stage or involves other invocations: built-ins, derivatives, barriers, vertices, subgroups,
// atomics.

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {
namespace {

struct BuiltInUse {
  Stage stage;
  spv::BuiltIn built_in;
  Numeric type;
  spv::StorageClass storage = spv::StorageClassInput;
};

constexpr auto kBuiltInUses = std::to_array<BuiltInUse>({
    {Stage::kVertex, spv::BuiltInVertexIndex, kInt},
    {Stage::kVertex, spv::BuiltInInstanceIndex, kInt},
    {Stage::kVertex, spv::BuiltInPosition, kFloat.wide(4), spv::StorageClassOutput},
    {Stage::kVertex, spv::BuiltInPointSize, kFloat, spv::StorageClassOutput},
    {Stage::kTessellationControl, spv::BuiltInInvocationId, kInt},
    {Stage::kTessellationControl, spv::BuiltInPatchVertices, kInt},
    {Stage::kTessellationEvaluation, spv::BuiltInTessCoord, kFloat.wide(3)},
    {Stage::kTessellationEvaluation, spv::BuiltInPrimitiveId, kInt},
    {Stage::kTessellationEvaluation, spv::BuiltInPosition, kFloat.wide(4), spv::StorageClassOutput},
    {Stage::kGeometry, spv::BuiltInInvocationId, kInt},
    {Stage::kGeometry, spv::BuiltInLayer, kInt, spv::StorageClassOutput},
    {Stage::kGeometry, spv::BuiltInPosition, kFloat.wide(4), spv::StorageClassOutput},
    {Stage::kFragment, spv::BuiltInFragCoord, kFloat.wide(4)},
    {Stage::kFragment, spv::BuiltInFrontFacing, kBool},
    {Stage::kFragment, spv::BuiltInHelperInvocation, kBool},
    {Stage::kFragment, spv::BuiltInPointCoord, kFloat.wide(2)},
    {Stage::kCompute, spv::BuiltInGlobalInvocationId, kUint.wide(3)},
    {Stage::kCompute, spv::BuiltInLocalInvocationIndex, kUint},
    {Stage::kCompute, spv::BuiltInNumWorkgroups, kUint.wide(3)},
    {Stage::kCompute, spv::BuiltInWorkgroupId, kUint.wide(3)},
});

// Their operands and results after the scope:
//
//   t  any type      n  the reduction's type      b  a boolean      m  a ballot      u  an unsigned integer
//   0  the constant 0, which names this invocation or no distance from it      g  a group operation
struct SubgroupUse {
  spv::Op last;  // A row has the opcodes that follow those of the row before.
  spv::Capability capability;
  char result;
  std::string_view operands;
};

constexpr auto kSubgroupUses = std::to_array<SubgroupUse>({
    {spv::OpGroupNonUniformElect, spv::CapabilityGroupNonUniform, 'b', ""},
    {spv::OpGroupNonUniformAny, spv::CapabilityGroupNonUniformVote, 'b', "b"},
    {spv::OpGroupNonUniformAllEqual, spv::CapabilityGroupNonUniformVote, 'b', "t"},
    {spv::OpGroupNonUniformBroadcast, spv::CapabilityGroupNonUniformBallot, 't', "t0"},
    {spv::OpGroupNonUniformBroadcastFirst, spv::CapabilityGroupNonUniformBallot, 't', "t"},
    {spv::OpGroupNonUniformBallot, spv::CapabilityGroupNonUniformBallot, 'm', "b"},
    {spv::OpGroupNonUniformInverseBallot, spv::CapabilityGroupNonUniformBallot, 'b', "m"},
    {spv::OpGroupNonUniformBallotBitExtract, spv::CapabilityGroupNonUniformBallot, 'b', "m0"},
    {spv::OpGroupNonUniformBallotBitCount, spv::CapabilityGroupNonUniformBallot, 'u', "gm"},
    {spv::OpGroupNonUniformBallotFindMSB, spv::CapabilityGroupNonUniformBallot, 'u', "m"},
    {spv::OpGroupNonUniformShuffleXor, spv::CapabilityGroupNonUniformShuffle, 't', "t0"},
    {spv::OpGroupNonUniformShuffleDown, spv::CapabilityGroupNonUniformShuffleRelative, 't', "t0"},
    {spv::OpGroupNonUniformLogicalXor, spv::CapabilityGroupNonUniformArithmetic, 'n', "gn"},
    {spv::OpGroupNonUniformQuadSwap, spv::CapabilityGroupNonUniformQuad, 't', "t0"},
});

Numeric reduced_type(spv::Op opcode, Swarm& swarm) {
  if (opcode >= spv::OpGroupNonUniformLogicalAnd) return kBool.wide(swarm.width());
  const bool is_float = opcode == spv::OpGroupNonUniformFAdd || opcode == spv::OpGroupNonUniformFMul ||
                        opcode == spv::OpGroupNonUniformFMin || opcode == spv::OpGroupNonUniformFMax;
  return (is_float ? swarm.real() : swarm.integer()).wide(swarm.width());
}

}  // namespace

void FunctionWriter::use_built_in() {
  if (interface_ == nullptr) return;
  const BuiltInUse* row = &swarm_.pick(kBuiltInUses);
  while (row->stage != interface_->stage()) row = &swarm_.pick(kBuiltInUses);
  const Id variable = interface_->built_in(row->built_in, row->type, row->storage);
  if (row->storage == spv::StorageClassOutput)
    return effect(spv::OpStore, {variable, expressions_.value(row->type, 1)});
  use(expressions_.emit(spv::OpLoad, row->type, {variable}), module_.type(row->type));
}

void FunctionWriter::stage_operation() {
  if (interface_ == nullptr) return;
  constexpr uint32_t kAcquireRelease = spv::MemorySemanticsAcquireReleaseMask;
  switch (interface_->stage()) {
    case Stage::kFragment: return fragment_operation();
    case Stage::kGeometry: observe(); return effect(swarm_.percent(75) ? spv::OpEmitVertex : spv::OpEndPrimitive, {});
    case Stage::kTessellationControl: {
      const Numeric type = kUint.wide(swarm_.width());
      const Id pointer = interface_->own_vertex_output(expressions_, type);
      effect(spv::OpStore, {pointer, expressions_.value(type, 1)});
      if (is_entry_point_ && nesting_ == 0 && swarm_.percent(50)) {
        effect(spv::OpControlBarrier, {word(spv::ScopeWorkgroup), word(spv::ScopeInvocation), word(0)});
      }
      return;
    }
    case Stage::kCompute:
      if (swarm_.percent(60)) {
        return effect(spv::OpControlBarrier, {word(spv::ScopeWorkgroup), word(spv::ScopeWorkgroup),
                                              word(kAcquireRelease | spv::MemorySemanticsWorkgroupMemoryMask)});
      }
      [[fallthrough]];
    default:
      effect(spv::OpMemoryBarrier,
             {word(spv::ScopeDevice), word(kAcquireRelease | spv::MemorySemanticsUniformMemoryMask)});
  }
}

void FunctionWriter::fragment_operation() {
  const Numeric type = kFloat.wide(swarm_.width());
  const unsigned choice = swarm_.below(10);
  if (choice < 5) {
    module_.require(spv::CapabilityDerivativeControl);
    const Id operand = expressions_.value(type, 1);
    for (int count = swarm_.between(1, 2); count > 0; --count) {
      const auto opcode = static_cast<spv::Op>(swarm_.between(spv::OpDPdx, spv::OpFwidthCoarse));
      use(expressions_.emit(opcode, type, {operand}), module_.type(type));
    }
  } else if (choice < 8) {
    module_.require(spv::CapabilityInterpolationFunction);
    const Id array = module_.array(module_.type(type), 2);
    const Id variable = interface_->varying(spv::StorageClassInput, array);
    if (variable == 0) return;
    Operands operands = {part_of({variable, array, spv::StorageClassInput}, module_.type(type)).pointer};
    const auto opcode =
        static_cast<GLSLstd450>(swarm_.between(GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset));
    if (opcode == GLSLstd450InterpolateAtSample) operands.push_back(expressions_.below(kInt, 2, 0));
    if (opcode == GLSLstd450InterpolateAtOffset) operands.push_back(expressions_.value(kFloat.wide(2), 0));
    use(expressions_.emit(opcode, module_.type(type), std::move(operands)), module_.type(type));
  } else {
    module_.require_extension("SPV_EXT_demote_to_helper_invocation");
    module_.require(spv::CapabilityDemoteToHelperInvocation);
    if (nesting_ > 0) effect(spv::OpDemoteToHelperInvocation, {});
    use(expressions_.emit(spv::OpIsHelperInvocationEXT, kBool, {}), module_.type(kBool));
  }
}

void FunctionWriter::subgroup_operation() {
  if (interface_ == nullptr) return;
  const auto opcode = static_cast<spv::Op>(swarm_.between(spv::OpGroupNonUniformElect, spv::OpGroupNonUniformQuadSwap));
  const SubgroupUse& row =
      *std::ranges::find_if(kSubgroupUses, [&](const SubgroupUse& each) { return opcode <= each.last; });
  module_.require(row.capability);
  const Numeric own = row.result == 'n' ? reduced_type(opcode, swarm_) : swarm_.numeric();
  const auto type_of = [&](char letter) {
    if (letter == 'b') return kBool;
    return letter == 'm' || letter == 'u' ? kUint.wide(letter == 'm' ? 4 : 1) : own;
  };
  Operands operands = {word(spv::ScopeSubgroup)};
  for (const char letter : row.operands) {
    if (letter == 'g') {
      operands.push_back(swarm_.between(spv::GroupOperationReduce, spv::GroupOperationExclusiveScan));
    } else {
      operands.push_back(letter == '0' ? word(0) : expressions_.value(type_of(letter), 1));
    }
  }
  const Numeric type = type_of(row.result);
  write_output({expressions_.emit(opcode, type, std::move(operands)), type}, /*is_exact=*/false);
}

void FunctionWriter::atomic() {
  if (interface_ == nullptr) return;
  const Numeric integer = swarm_.integer();
  const Numeric type =
      swarm_.has(Feature::kFloats) && swarm_.percent(20) ? kFloat : (integer.bits >= 32 ? integer : kUint);
  const std::optional<Variable> place = place_of(module_.type(type), Variable::Access::kBoth);
  const bool is_shared = place && place->storage == spv::StorageClassWorkgroup;
  const bool is_in_place = is_shared || (place && place->storage == spv::StorageClassStorageBuffer);
  const Id pointer = is_in_place ? place->pointer : interface_->buffer_output(expressions_, type);
  const auto peek = [&] { use(expressions_.emit(spv::OpLoad, type, {pointer}), module_.type(type)); };
  if (swarm_.percent(25)) peek();
  for (int count = swarm_.between(1, 2); count > 0; --count) {
    atomic_on(pointer, type, is_shared ? spv::ScopeWorkgroup : spv::ScopeDevice);
  }
  if (swarm_.percent(25)) peek();
}

void FunctionWriter::atomic_on(Id pointer, Numeric type, spv::Scope scope) {
  auto opcode = static_cast<spv::Op>(swarm_.between(spv::OpAtomicLoad, spv::OpAtomicXor));
  if (opcode == spv::OpAtomicCompareExchangeWeak) opcode = spv::OpAtomicCompareExchange;
  if (type.bits == 64) module_.require(spv::CapabilityInt64Atomics);
  if (type.is_float() && opcode > spv::OpAtomicExchange) {
    opcode = swarm_.one_of({spv::OpAtomicFAddEXT, spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT});
    const bool adds = opcode == spv::OpAtomicFAddEXT;
    module_.require(adds ? spv::CapabilityAtomicFloat32AddEXT : spv::CapabilityAtomicFloat32MinMaxEXT);
    module_.require_extension(adds ? "SPV_EXT_shader_atomic_float_add" : "SPV_EXT_shader_atomic_float_min_max");
  }
  Operands operands = {pointer, word(scope), word(spv::MemorySemanticsMaskNone)};
  if (opcode == spv::OpAtomicCompareExchange)
    operands.insert(operands.end(), {operands.back(), expressions_.value(type, 0)});
  if (opcode != spv::OpAtomicLoad && opcode != spv::OpAtomicIIncrement && opcode != spv::OpAtomicIDecrement) {
    operands.push_back(expressions_.value(type, 1));
  }
  if (opcode == spv::OpAtomicStore) return effect(opcode, std::move(operands));
  const Id old = expressions_.emit(opcode, type, std::move(operands));
  if (swarm_.percent(60)) use(old, module_.type(type));
}

}  // namespace shakedown::fuzz::spirv
