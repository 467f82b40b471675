#include "core/spirv/reader/declarations.h"

#include <array>

#include "core/support/limits.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

struct Feature {
  spv::Capability capability;
  std::string_view name;
};

// The numbers are those of capabilities that are newer than the headers.
constexpr std::array<Feature, 11> kMissingFeatures = {{
    {spv::Capability::Kernel, "OpenCL kernels"},
    {spv::Capability::RayQueryKHR, "ray queries"},
    {spv::Capability::RayTracingKHR, "ray tracing"},
    {spv::Capability::RayTracingNV, "ray tracing"},
    {spv::Capability::CooperativeMatrixNV, "cooperative matrices"},
    {spv::Capability{6022}, "cooperative matrices"},
    {spv::Capability{5128}, "descriptor heaps"},
    {spv::Capability{4473}, "untyped pointers"},
    {spv::Capability::ShaderClockKHR, "shader clocks"},
    {spv::Capability::VariablePointers, "variable pointers"},
    {spv::Capability::VariablePointersStorageBuffer, "variable pointers"},
}};

}  // namespace

void decline_instruction(const Module& module) {
  for (const Feature& feature : kMissingFeatures) {
    for (const Instruction& setting : module.settings()) {
      if (setting.opcode == OpCapability && spv::Capability{setting[0]} == feature.capability) {
        decline("this instruction is not supported (the module uses {})", feature.name);
      }
    }
  }
  decline("this instruction is not supported here");
}

Declarations::Declarations(const Module& module, ssa::Shader& shader)
    : module_(module), shader_(shader), entries_(module.declarations().size()) {
  for (size_t index = 0; index < entries_.size(); ++index) {
    const Instruction& instruction = module.declarations()[index];
    try {
      declare(instruction);
    } catch (Failure& failure) {
      instruction.blame(failure);
      if (failure.rejection.kind == Rejection::Kind::kInvalid || instruction.result == 0) throw;
      entries_[index] = failure;
    }
  }
}

void Declarations::declare(const Instruction& instruction) {
  const auto define = [&](Id id, Entry entry) {
    const std::optional<size_t> position = module_.position(id, module_.declarations());
    if (!position) reject("%{} is not a declaration", id);
    entries_[*position] = std::move(entry);
  };
  if (instruction.opcode == OpVariable && has_open_initializer(instruction)) open_.push_back(&instruction);
  if (instruction.opcode == OpExtInstImport || instruction.opcode == OpVariable) return;
  if (instruction.opcode == OpTypeForwardPointer) {
    const Instruction& pointer = module_.definition(instruction[0]);
    require(pointer.opcode == OpTypePointer, "it does not name a pointer type");
    define(pointer.result, read_pointer(pointer));
  } else if (const std::optional<DeclaredType> declared = read_type(instruction)) {
    define(instruction.result, *declared);
  } else if (const std::optional<Constant> value = read_constant(instruction)) {
    define(instruction.result, *value);
    if (value->is_open) open_.push_back(&instruction);
  } else {
    decline_instruction(module_);
  }
}

const Declarations::Entry* Declarations::find_entry(Id id) const {
  const std::optional<size_t> position = module_.position(id, module_.declarations());
  if (!position) return nullptr;
  if (const auto* failure = std::get_if<Failure>(&entries_[*position])) throw Failure(*failure);
  return &entries_[*position];
}

void Declarations::spend(uint64_t amount) {
  spent_ += amount;
  if (spent_ > limits::kExpandedSize) {
    decline("the shader is over the limit of {} instructions and constant scalars", limits::kExpandedSize);
  }
}

}  // namespace shakedown::spirv::reader
