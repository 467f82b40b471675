#include "fuzzers/spirv/interface.h"

#include <utility>

namespace shakedown::fuzz::spirv {
namespace {

constexpr uint32_t kMemberStride = 32;  // Room for the widest vector, under every layout.
constexpr uint32_t kMaxLocations = 8;
constexpr uint32_t kFirstVersionThatListsAllGlobals = 0x00010400;

std::vector<Operands> execution_modes(Stage stage) {
  switch (stage) {
    case Stage::kVertex: return {};
    case Stage::kTessellationControl: return {{spv::ExecutionModeOutputVertices, 3}};
    case Stage::kTessellationEvaluation: return {{spv::ExecutionModeTriangles}};
    case Stage::kGeometry:
      return {{spv::ExecutionModeInputPoints},
              {spv::ExecutionModeInvocations, 1},
              {spv::ExecutionModeOutputPoints},
              {spv::ExecutionModeOutputVertices, 1}};
    case Stage::kFragment: return {{spv::ExecutionModeOriginUpperLeft}};
    case Stage::kCompute: return {{spv::ExecutionModeLocalSize, 1, 1, 1}};
  }
  std::unreachable();
}

}  // namespace

Interface::Interface(Module& module, Swarm& swarm, Stage stage)
    : module_(module),
      swarm_(swarm),
      stage_(stage),
      inputs_{spv::StorageClassStorageBuffer, module.new_id()},
      uniforms_{swarm.one_of({spv::StorageClassUniform, spv::StorageClassPushConstant}), module.new_id()},
      outputs_{spv::StorageClassStorageBuffer, module.new_id()} {
  module.require(spv::CapabilityShader);
  if (stage == Stage::kGeometry) module.require(spv::CapabilityGeometry);
  if (stage == Stage::kTessellationControl || stage == Stage::kTessellationEvaluation) {
    module.require(spv::CapabilityTessellation);
  }
  module.preamble.push_back({spv::OpMemoryModel, 0, 0, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}});
}

Id Interface::input(Expressions& expressions, Numeric type) {
  if (can_be_varying(type) && swarm_.percent(40)) return varying(spv::StorageClassInput, type);
  const bool is_uniform = type.bits == 32 && uniforms_.members.size() < 4 && swarm_.percent(20);
  return member(expressions, is_uniform ? uniforms_ : inputs_, type);
}

Id Interface::output(Expressions& expressions, Numeric type) {
  if (can_be_varying(type) && swarm_.percent(40)) return varying(spv::StorageClassOutput, type);
  return buffer_output(expressions, type);
}

Id Interface::private_variable(Id type, Id initializer) {
  const Id pointer = module_.pointer(spv::StorageClassPrivate, type);
  const Id variable =
      module_.add({spv::OpVariable, pointer, module_.new_id(), {spv::StorageClassPrivate, initializer}});
  list_global(variable, spv::StorageClassPrivate);
  return variable;
}

void Interface::declare_entry_point(Id function) {
  declare_block(inputs_, 0);
  declare_block(outputs_, 1);
  declare_block(uniforms_, 2);
  Operands operands = {std::to_underlying(stage_), function};
  for (const Operands& more : {string_operands("main"), listed_})
    operands.insert(operands.end(), more.begin(), more.end());
  module_.preamble.push_back({spv::OpEntryPoint, 0, 0, operands});
  for (Operands mode : execution_modes(stage_)) {
    mode.insert(mode.begin(), function);
    module_.preamble.push_back({spv::OpExecutionMode, 0, 0, mode});
  }
}

Id Interface::member(Expressions& expressions, Block& block, Numeric type) {
  if (type.bits == 16) module_.require(spv::CapabilityStorageBuffer16BitAccess);
  if (type.bits == 8) {
    module_.require(spv::CapabilityStorageBuffer8BitAccess);
    module_.require_extension("SPV_KHR_8bit_storage");
  }
  const Id index = module_.constant(kInt, block.members.size());
  block.members.push_back(module_.type(type));
  return expressions.emit(spv::OpAccessChain, module_.pointer(block.storage, block.members.back()),
                          {block.variable, index});
}

bool Interface::can_be_varying(Numeric type) const {
  return (stage_ == Stage::kVertex || stage_ == Stage::kFragment) && type.bits == 32 && locations_ < kMaxLocations;
}

Id Interface::varying(spv::StorageClass storage, Numeric type) {
  const Id pointer = module_.pointer(storage, module_.type(type));
  const Id variable = module_.add({spv::OpVariable, pointer, module_.new_id(), {storage}});
  module_.decorate(variable, spv::DecorationLocation, {locations_++});
  if (stage_ == Stage::kFragment && storage == spv::StorageClassInput && type.is_int()) {
    module_.decorate(variable, spv::DecorationFlat);
  }
  list_global(variable, storage);
  return variable;
}

void Interface::declare_block(const Block& block, uint32_t binding) {
  if (block.members.empty()) return;
  const Id type = module_.add({spv::OpTypeStruct, 0, module_.new_id(), block.members});
  module_.decorate(type, spv::DecorationBlock);
  for (uint32_t index = 0; index < block.members.size(); ++index) {
    module_.decorate_member(type, index, spv::DecorationOffset, index * kMemberStride);
  }
  module_.add({spv::OpVariable, module_.pointer(block.storage, type), block.variable, {block.storage}});
  list_global(block.variable, block.storage);
  if (block.storage == spv::StorageClassPushConstant) return;
  module_.decorate(block.variable, spv::DecorationDescriptorSet, {0});
  module_.decorate(block.variable, spv::DecorationBinding, {binding});
}

void Interface::list_global(Id variable, spv::StorageClass storage) {
  const bool is_varying = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
  if (is_varying || module_.version() >= kFirstVersionThatListsAllGlobals) listed_.push_back(variable);
}

}  // namespace shakedown::fuzz::spirv
