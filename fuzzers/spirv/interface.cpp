#include "fuzzers/spirv/interface.h"

#include <array>
#include <utility>

#include "fuzzers/spirv/layouts.h"

namespace shakedown::fuzz::spirv {
namespace {

constexpr uint32_t kMemberStride = 32;  // Room for the widest vector, under every layout.
constexpr uint32_t kMaxLocations = 8;
constexpr uint32_t kPatchVertices = 3;

constexpr auto kFloatControls = std::to_array<std::pair<spv::ExecutionMode, spv::Capability>>({
    {spv::ExecutionModeDenormPreserve, spv::CapabilityDenormPreserve},
    {spv::ExecutionModeDenormFlushToZero, spv::CapabilityDenormFlushToZero},
    {spv::ExecutionModeSignedZeroInfNanPreserve, spv::CapabilitySignedZeroInfNanPreserve},
    {spv::ExecutionModeRoundingModeRTE, spv::CapabilityRoundingModeRTE},
    {spv::ExecutionModeRoundingModeRTZ, spv::CapabilityRoundingModeRTZ},
});

std::vector<Operands> execution_modes(Stage stage) {
  switch (stage) {
    case Stage::kVertex: return {};
    case Stage::kTessellationControl: return {{spv::ExecutionModeOutputVertices, kPatchVertices}};
    case Stage::kTessellationEvaluation: return {{spv::ExecutionModeTriangles}};
    case Stage::kGeometry:
      return {{spv::ExecutionModeTriangles},
              {spv::ExecutionModeInvocations, 1},
              {spv::ExecutionModeOutputPoints},
              {spv::ExecutionModeOutputVertices, 256}};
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
  if (const Id variable = plain_varying(spv::StorageClassInput, type)) return variable;
  const bool is_uniform = type.bits == 32 && uniforms_.members.size() < 4 && swarm_.percent(20);
  return member(expressions, is_uniform ? uniforms_ : inputs_, type);
}

Id Interface::output(Expressions& expressions, Numeric type) {
  const Id variable = plain_varying(spv::StorageClassOutput, type);
  return variable != 0 ? variable : buffer_output(expressions, type);
}

Id Interface::own_vertex_output(Expressions& expressions, Numeric type) {
  constexpr uint32_t kElements = 2;
  if (locations_ + kElements > kMaxLocations) return buffer_output(expressions, type);
  const Id variable =
      global(spv::StorageClassOutput, module_.array(module_.array(module_.type(type), kElements), kPatchVertices));
  module_.decorate(variable, spv::DecorationLocation, {std::exchange(locations_, locations_ + kElements)});
  const Id vertex =
      expressions.emit(spv::OpLoad, kInt, {built_in(spv::BuiltInInvocationId, kInt, spv::StorageClassInput)});
  return expressions.emit(spv::OpAccessChain, module_.pointer(spv::StorageClassOutput, module_.type(type)),
                          {variable, vertex, expressions.below(swarm_.integer(), kElements, 0)});
}

Id Interface::varying(spv::StorageClass storage, Id type, Id initializer) {
  const std::vector<Id> elements = module_.numeric(type) ? std::vector{type} : module_.parts(type);
  if (locations_ + elements.size() > kMaxLocations) return 0;
  const Id variable = global(storage, type, initializer);
  module_.decorate(variable, spv::DecorationLocation, {std::exchange(locations_, locations_ + elements.size())});
  const bool is_input = storage == spv::StorageClassInput;
  if (stage_ == Stage::kFragment && is_input && module_.numeric(elements[0])->is_int()) {
    module_.decorate(variable, spv::DecorationFlat);
  }
  if (stage_ == (is_input ? Stage::kTessellationEvaluation : Stage::kTessellationControl)) {
    module_.decorate(variable, spv::DecorationPatch);
  }
  return variable;
}

Id Interface::global(spv::StorageClass storage, Id type, Id initializer) {
  Operands operands = {storage};
  if (initializer != 0) operands.push_back(initializer);
  const Id variable = module_.add({spv::OpVariable, module_.pointer(storage, type), module_.new_id(), operands});
  list_global(variable, storage);
  return variable;
}

Id Interface::resource(spv::StorageClass storage, Id type) {
  const Id variable = global(storage, type);
  bind(variable, bindings_++);
  return variable;
}

Id Interface::descriptor(Id type) {
  Id& variable = descriptors_[type];
  if (variable == 0) variable = resource(spv::StorageClassUniformConstant, type);
  return variable;
}

Id Interface::built_in(spv::BuiltIn built_in, Numeric type, spv::StorageClass storage) {
  Id& variable = built_ins_[built_in];
  if (variable != 0) return variable;
  variable = global(storage, module_.type(type));
  module_.decorate(variable, spv::DecorationBuiltIn, {built_in});
  return variable;
}

void Interface::declare_entry_points(std::span<const Id> functions) {
  declare_block(inputs_, 0);
  declare_block(outputs_, 1);
  declare_block(uniforms_, 2);
  for (const Id function : functions) {
    Operands operands = {std::to_underlying(stage_), function};
    for (const Operands& more : {string_operands(function == functions[0] ? "main" : "other"), listed_}) {
      operands.insert(operands.end(), more.begin(), more.end());
    }
    module_.preamble.push_back({spv::OpEntryPoint, 0, 0, operands});
  }
  for (const Id function : functions) {
    for (const std::vector<Operands>& modes : {execution_modes(stage_), float_controls()}) {
      for (Operands mode : modes) {
        mode.insert(mode.begin(), function);
        module_.preamble.push_back({spv::OpExecutionMode, 0, 0, mode});
      }
    }
  }
}

Id Interface::member(Expressions& expressions, Block& block, Numeric type) {
  require_storage(module_, type.bits, /*is_uniform=*/false);
  return member(expressions, block, module_.type(type));
}

Id Interface::member(Expressions& expressions, Block& block, Id type) {
  const Id index = module_.constant(kInt, block.members.size());
  block.members.push_back(type);
  return expressions.emit(spv::OpAccessChain, module_.pointer(block.storage, type), {block.variable, index});
}

// 0 unless this one is to be a varying.
Id Interface::plain_varying(spv::StorageClass storage, Numeric type) {
  const bool is_plain = stage_ == Stage::kVertex || stage_ == Stage::kFragment ||
                        (stage_ != Stage::kCompute && storage == spv::StorageClassOutput);
  return is_plain && type.bits == 32 && swarm_.percent(40) ? varying(storage, module_.type(type)) : 0;
}

void Interface::declare_block(const Block& block, uint32_t binding) {
  if (block.members.empty()) return;
  const Id type = module_.add({spv::OpTypeStruct, 0, module_.new_id(), block.members});
  module_.decorate(type, spv::DecorationBlock);
  for (uint32_t index = 0; index < block.members.size(); ++index) {
    module_.decorate_member(type, index, spv::DecorationOffset, {index * kMemberStride});
  }
  module_.add({spv::OpVariable, module_.pointer(block.storage, type), block.variable, {block.storage}});
  list_global(block.variable, block.storage);
  if (block.storage != spv::StorageClassPushConstant) bind(block.variable, binding);
}

void Interface::bind(Id variable, uint32_t binding) {
  module_.decorate(variable, spv::DecorationDescriptorSet, {0});
  module_.decorate(variable, spv::DecorationBinding, {binding});
}

void Interface::list_global(Id variable, spv::StorageClass storage) {
  const bool is_varying = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
  if (is_varying || module_.version() >= kSpirv14) listed_.push_back(variable);
}

std::vector<Operands> Interface::float_controls() {
  if (!swarm_.has(Feature::kFloats) || module_.version() < kSpirv14 || swarm_.percent(88)) return {};
  const auto [mode, capability] = swarm_.pick(kFloatControls);
  module_.require(capability);
  return {{mode, swarm_.real().bits}};
}

}  // namespace shakedown::fuzz::spirv
