// Writes the globals, then each function that the entry point reaches, and last the preamble, as only then is it known
// what the module needs.

#include "core/spirv/writer/module_writer.h"

#include <algorithm>

#include "core/spirv/writer.h"
#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {

using spv::Op;

std::vector<uint32_t> ModuleWriter::write() {
  for (const Variable& global : shader_.globals()) {
    globals_[&global].id = declarations_.variable(global, declarations_.globals());
  }
  instance(shader_.entry_point(), {});
  // NOLINTNEXTLINE(modernize-loop-convert): writing one instance may add others.
  for (size_t next = 0; next < instances_.size(); ++next) FunctionWriter(*this, instances_[next]).write();

  constexpr uint32_t kUnregisteredGenerator = 0;
  std::vector<uint32_t> words = {spv::MagicNumber, declarations_.requirements().version(), kUnregisteredGenerator,
                                 declarations_.bound(), 0};
  const auto append = [&](const Section& section) {
    words.insert(words.end(), section.words().begin(), section.words().end());
  };
  append(preamble());
  for (const Section* section : declarations_.sections()) append(*section);
  append(code_);
  return words;
}

Section ModuleWriter::preamble() {
  const Environment& environment = shader_.environment();
  const Requirements& requirements = declarations_.requirements();
  const bool is_physical = requirements.has(spv::Capability::PhysicalStorageBufferAddresses);
  const Id entry_point = instances_.front().id;

  Section section;
  requirements.write(section);
  if (glsl_set_ != 0) section.add(Op::OpExtInstImport, glsl_set_, std::string_view("GLSL.std.450"));
  section.add(Op::OpMemoryModel,
              is_physical ? spv::AddressingModel::PhysicalStorageBuffer64 : environment.addressing_model,
              environment.memory_model);
  section.add(Op::OpEntryPoint, shader_.stage(), entry_point, shader_.entry_point().name(),
              std::span<const Id>(interface()));
  write_execution_modes(section, entry_point);
  return section;
}

// Before SPIR-V 1.4 the list has only inputs and outputs. An entry point may have just one block of push constants.
std::vector<Id> ModuleWriter::interface() {
  const bool lists_all = declarations_.requirements().version() >= kVersion14;
  std::vector<Id> listed;
  for (const Variable& variable : shader_.globals()) {
    const Global& global = globals_.at(&variable);
    const bool is_varying = variable.storage == Storage::kInput || variable.storage == Storage::kOutput;
    if (is_varying || (lists_all && (global.is_used || variable.storage != Storage::kPushConstant))) {
      listed.push_back(global.id);
    }
  }
  return listed;
}

// Vulkan demands a workgroup size and an origin, which a shader that was built and not read may lack.
void ModuleWriter::write_execution_modes(Section& section, Id entry_point) const {
  const std::span<const ExecutionMode> modes = shader_.environment().execution_modes.span();
  for (const ExecutionMode& mode : modes) {
    section.add(Op::OpExecutionMode, entry_point, mode.mode, std::span(mode.operands).first(mode.operand_count));
  }
  const auto lacks = [&](spv::ExecutionMode mode) {
    return std::ranges::count(modes, mode, &ExecutionMode::mode) == 0;
  };
  if (shader_.stage() == Stage::kCompute && lacks(spv::ExecutionMode::LocalSize)) {
    section.add(Op::OpExecutionMode, entry_point, spv::ExecutionMode::LocalSize, 1U, 1U, 1U);
  }
  if (shader_.stage() == Stage::kFragment && lacks(spv::ExecutionMode::OriginUpperLeft) &&
      lacks(spv::ExecutionMode::OriginLowerLeft)) {
    section.add(Op::OpExecutionMode, entry_point, spv::ExecutionMode::OriginUpperLeft);
  }
}

Id ModuleWriter::glsl_set() {
  if (glsl_set_ == 0) glsl_set_ = declarations_.new_id();
  return glsl_set_;
}

Id ModuleWriter::use_global(const Variable& variable) {
  Global& global = globals_.at(&variable);
  global.is_used = true;
  return global.id;
}

Id ModuleWriter::instance(const ssa::Function& function, std::vector<Place> arguments) {
  for (auto [known, end] = instances_of_.equal_range(&function); known != end; ++known) {
    if (known->second->arguments == arguments) return known->second->id;
  }
  instances_.push_back({&function, std::move(arguments), declarations_.new_id()});
  instances_of_.emplace(&function, &instances_.back());
  return instances_.back().id;
}

}  // namespace shakedown::spirv::writing

std::vector<uint32_t> shakedown::spirv::write(const ssa::Shader& shader) {
  return writing::ModuleWriter(shader).write();
}
