#include "core/spirv/reader/environment.h"

#include <algorithm>
#include <string>

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

void read_memory_model(const Instruction& instruction, Environment& environment) {
  environment.addressing_model = spv::AddressingModel{instruction[0]};
  environment.memory_model = spv::MemoryModel{instruction[1]};
  if (environment.addressing_model != spv::AddressingModel::Logical &&
      environment.addressing_model != spv::AddressingModel::PhysicalStorageBuffer64) {
    decline("addressing model {} is not supported", instruction[0]);
  }
}

// The IR has no ids, so of the modes that take them only LocalSizeId is kept, as LocalSize.
std::optional<ExecutionMode> read_mode(const Declarations& declarations, const Instruction& instruction) {
  const Words operands = instruction.from(2);
  ExecutionMode mode{spv::ExecutionMode{instruction[1]}, static_cast<uint32_t>(operands.size())};
  const bool is_size = mode.mode == spv::ExecutionMode::LocalSize || mode.mode == spv::ExecutionMode::LocalSizeId;
  require(!is_size || operands.size() == 3, "a workgroup size needs 3 operands");
  if (mode.mode == spv::ExecutionMode::LocalSizeId) {
    mode.mode = spv::ExecutionMode::LocalSize;
    std::ranges::transform(operands, mode.operands.begin(), [&](Id id) { return declarations.word(id); });
    return mode;
  }
  if (instruction.opcode == OpExecutionModeId) return std::nullopt;
  if (operands.size() > mode.operands.size()) decline("execution mode {} is not supported", instruction[1]);
  std::ranges::copy(operands, mode.operands.begin());
  return mode;
}

// A constant that is decorated WorkgroupSize takes precedence over any execution mode.
void apply_workgroup_size(const Declarations& declarations, std::vector<ExecutionMode>& modes) {
  const Module& module = declarations.module();
  for (const Instruction& instruction : module.declarations()) {
    if (instruction.type == 0 || instruction.opcode == OpVariable) continue;
    const std::optional<uint32_t> built_in =
        find_decoration(module.decorations(instruction.result), spv::Decoration::BuiltIn);
    if (built_in != std::to_underlying(spv::BuiltIn::WorkgroupSize)) continue;
    instruction.blamed_for([&] {
      const Constant& size = declarations.constant(instruction.result);
      require(size.type->value == ValueType::integer(32, 3), "WorkgroupSize is not a vector of three 32-bit integers");
      std::erase_if(modes, [](const ExecutionMode& mode) { return mode.mode == spv::ExecutionMode::LocalSize; });
      ExecutionMode& mode = modes.emplace_back(spv::ExecutionMode::LocalSize, 3);
      for (size_t axis = 0; axis < 3; ++axis) mode.operands[axis] = static_cast<uint32_t>(size.bits[axis]);
    });
  }
}

}  // namespace

Stage stage_of(const Instruction& entry_point) {
  const spv::ExecutionModel model{entry_point[0]};
  if (model <= spv::ExecutionModel::GLCompute) return static_cast<Stage>(model);
  switch (model) {
    case spv::ExecutionModel::Kernel: decline("OpenCL kernels are not supported");
    case spv::ExecutionModel::TaskNV:
    case spv::ExecutionModel::MeshNV:
    case spv::ExecutionModel::TaskEXT:
    case spv::ExecutionModel::MeshEXT: decline("task and mesh shaders are not supported");
    case spv::ExecutionModel::RayGenerationKHR:
    case spv::ExecutionModel::IntersectionKHR:
    case spv::ExecutionModel::AnyHitKHR:
    case spv::ExecutionModel::ClosestHitKHR:
    case spv::ExecutionModel::MissKHR:
    case spv::ExecutionModel::CallableKHR: decline("ray tracing shaders are not supported");
    default: reject("{} is not an execution model", entry_point[0]);
  }
}

void read_environment(const Declarations& declarations, const Instruction& entry_point) {
  Environment& environment = declarations.shader().environment();
  std::vector<spv::Capability> capabilities;
  std::string extensions;
  std::vector<ExecutionMode> modes;
  for (const Instruction& setting : declarations.module().settings()) {
    setting.blamed_for([&] {
      if (setting.opcode == OpCapability) {
        capabilities.push_back(spv::Capability{setting[0]});
      } else if (setting.opcode == OpExtension) {
        extensions.append(extension_name(setting)).push_back(' ');
      } else if (setting.opcode == OpMemoryModel) {
        read_memory_model(setting, environment);
      } else if (setting[0] == entry_point[1]) {
        if (const std::optional<ExecutionMode> mode = read_mode(declarations, setting)) modes.push_back(*mode);
      }
    });
  }
  if (declarations.shader().stage() == Stage::kCompute) apply_workgroup_size(declarations, modes);

  environment.spirv_version = declarations.module().version();
  environment.capabilities.assign(environment, capabilities);
  environment.extensions.assign(environment, extensions);
  environment.execution_modes.assign(environment, modes);
}

}  // namespace shakedown::spirv::reader
