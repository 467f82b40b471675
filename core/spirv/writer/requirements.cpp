#include "core/spirv/writer/requirements.h"

#include <algorithm>
#include <array>

namespace shakedown::spirv::writing {
namespace {

using spv::Capability;
using spv::Op;

constexpr uint32_t kNeverCore = ~0U;

constexpr std::array kStageCapabilities = {Capability::Shader,   Capability::Tessellation, Capability::Tessellation,
                                           Capability::Geometry, Capability::Shader,       Capability::Shader};

struct CapabilityExtension {
  Capability capability;
  std::string_view extension;
  uint32_t core_since;
};

constexpr auto kCapabilityExtensions = std::to_array<CapabilityExtension>({
    {Capability::ShaderNonUniform, "SPV_EXT_descriptor_indexing", kVersion15},
    {Capability::RuntimeDescriptorArray, "SPV_EXT_descriptor_indexing", kVersion15},
    {Capability::PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer", kVersion15},
    {Capability::DemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation", kVersion16},
});

struct OpcodeRange {
  Op first;
  Op last;
  Capability capability;
};

constexpr auto kOpcodeCapabilities = std::to_array<OpcodeRange>({
    {Op::OpImageQuerySizeLod, Op::OpImageQuerySamples, Capability::ImageQuery},
    {Op::OpDPdxFine, Op::OpFwidthCoarse, Capability::DerivativeControl},
    {Op::OpEmitStreamVertex, Op::OpEndStreamPrimitive, Capability::GeometryStreams},
    {Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseTexelsResident, Capability::SparseResidency},
    {Op::OpImageSparseRead, Op::OpImageSparseRead, Capability::SparseResidency},
    {Op::OpGroupNonUniformElect, Op::OpGroupNonUniformElect, Capability::GroupNonUniform},
    {Op::OpGroupNonUniformAll, Op::OpGroupNonUniformAllEqual, Capability::GroupNonUniformVote},
    {Op::OpGroupNonUniformBroadcast, Op::OpGroupNonUniformBallotFindMSB, Capability::GroupNonUniformBallot},
    {Op::OpGroupNonUniformShuffle, Op::OpGroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle},
    {Op::OpGroupNonUniformShuffleUp, Op::OpGroupNonUniformShuffleDown, Capability::GroupNonUniformShuffleRelative},
    {Op::OpGroupNonUniformQuadBroadcast, Op::OpGroupNonUniformQuadSwap, Capability::GroupNonUniformQuad},
    {Op::OpDemoteToHelperInvocation, Op::OpIsHelperInvocationEXT, Capability::DemoteToHelperInvocation},
});

// These serve instructions that are never written.
constexpr std::array<std::string_view, 2> kUnneededExtensions = {"SPV_KHR_non_semantic_info",
                                                                 "SPV_KHR_relaxed_extended_instruction"};

}  // namespace

// Nothing is written that SPIR-V 1.6 lacks, and tools refuse a version that they do not know.
Requirements::Requirements(const ssa::Shader& shader)
    : version_(std::min(shader.environment().spirv_version, kVersion16)) {
  for (std::string_view names = shader.environment().extensions.view(); !names.empty();) {
    const std::string_view name = names.substr(0, names.find(' '));
    if (std::ranges::count(kUnneededExtensions, name) == 0) add_extension(name, kNeverCore);
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
  capabilities_.assign(shader.environment().capabilities.begin(), shader.environment().capabilities.end());
  add(kStageCapabilities[std::to_underlying(shader.stage())]);
}

bool Requirements::has(Capability capability) const { return std::ranges::count(capabilities_, capability) != 0; }

void Requirements::add(Capability capability) {
  if (has(capability)) return;
  capabilities_.push_back(capability);
  const auto* row = std::ranges::find(kCapabilityExtensions, capability, &CapabilityExtension::capability);
  if (row != kCapabilityExtensions.end()) add_extension(row->extension, row->core_since);
}

void Requirements::add_extension(std::string_view name, uint32_t core_since) {
  if (version_ < core_since && std::ranges::count(extensions_, name) == 0) extensions_.push_back(name);
}

void Requirements::add_for(Op opcode) {
  for (const OpcodeRange& range : kOpcodeCapabilities) {
    if (opcode >= range.first && opcode <= range.last) add(range.capability);
  }
}

void Requirements::add_for(ValueType type) {
  if (type.bits == 8) add(Capability::Int8);
  if (type.bits == 16) add(type.is_float() ? Capability::Float16 : Capability::Int16);
  if (type.bits == 64) add(type.is_float() ? Capability::Float64 : Capability::Int64);
}

void Requirements::write(Section& section) const {
  for (const Capability capability : capabilities_) section.add(Op::OpCapability, capability);
  for (const std::string_view extension : extensions_) section.add(Op::OpExtension, extension);
}

}  // namespace shakedown::spirv::writing
