#include "harness/against/amber.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/types/float_bits.h"
#include "harness/load/instructions.h"
#include "harness/load/tools.h"

namespace shakedown::against {
namespace {

struct AmberFeature {
  spv::Capability capability;
  std::string_view feature;
  std::string_view extension = {};
};

constexpr auto kAmberFeatures = std::to_array<AmberFeature>({
    {spv::Capability::Int8, "Float16Int8Features.shaderInt8", "VK_KHR_shader_float16_int8"},
    {spv::Capability::Float16, "Float16Int8Features.shaderFloat16", "VK_KHR_shader_float16_int8"},
    {spv::Capability::Int16, "shaderInt16"},
    {spv::Capability::Int64, "shaderInt64"},
    {spv::Capability::Float64, "shaderFloat64"},
    {spv::Capability::StorageBuffer8BitAccess, "Storage8BitFeatures.storageBuffer8BitAccess", "VK_KHR_8bit_storage"},
    {spv::Capability::UniformAndStorageBuffer8BitAccess, "Storage8BitFeatures.uniformAndStorageBuffer8BitAccess",
     "VK_KHR_8bit_storage"},
    {spv::Capability::StoragePushConstant8, "Storage8BitFeatures.storagePushConstant8", "VK_KHR_8bit_storage"},
    {spv::Capability::StorageBuffer16BitAccess, "Storage16BitFeatures.storageBuffer16BitAccess",
     "VK_KHR_16bit_storage"},
    {spv::Capability::UniformAndStorageBuffer16BitAccess, "Storage16BitFeatures.uniformAndStorageBuffer16BitAccess",
     "VK_KHR_16bit_storage"},
    {spv::Capability::StoragePushConstant16, "Storage16BitFeatures.storagePushConstant16", "VK_KHR_16bit_storage"},
    {spv::Capability::VulkanMemoryModel, "VulkanMemoryModelFeatures.vulkanMemoryModel", "VK_KHR_vulkan_memory_model"},
    {spv::Capability::VulkanMemoryModelDeviceScope, "VulkanMemoryModelFeatures.vulkanMemoryModelDeviceScope",
     "VK_KHR_vulkan_memory_model"},
});

std::string requirements(const Words& module) {
  std::set<std::string> lines;
  for (const loading::Instruction& instruction : loading::instructions_of(module)) {
    if (instruction.opcode() == spv::Op::OpVariable && instruction.word(4) != 0 &&
        spv::StorageClass{instruction.word(3)} == spv::StorageClass::Workgroup) {
      lines.insert("DEVICE_FEATURE ZeroInitializeWorkgroupMemoryFeatures.shaderZeroInitializeWorkgroupMemory\n");
      lines.insert("DEVICE_EXTENSION VK_KHR_zero_initialize_workgroup_memory\n");
    }
    if (instruction.opcode() != spv::Op::OpCapability) continue;
    const auto* row =
        std::ranges::find(kAmberFeatures, static_cast<spv::Capability>(instruction.word(1)), &AmberFeature::capability);
    if (row == kAmberFeatures.end()) continue;
    lines.insert(fmt::format("DEVICE_FEATURE {}\n", row->feature));
    if (!row->extension.empty()) lines.insert(fmt::format("DEVICE_EXTENSION {}\n", row->extension));
  }
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

// Amber ends a shader at the first END, even inside a name such as BLEND.
std::string without_end(std::string text) {
  for (size_t at = 0; (at = text.find("END", at)) != std::string::npos;) text[at + 1] = 'n';
  return text;
}

// Amber expects in a buffer's own type, so that is unsigned and as narrow as the value in question.
std::string declare_buffer(std::string_view name, const protocol::Part& words, unsigned element_bits) {
  std::string text = fmt::format("BUFFER {} DATA_TYPE uint{} DATA", name, element_bits);
  for (size_t index = 0; index < words.size(); ++index) {
    if (index % 8 == 0) text += "\n ";
    for (unsigned bit = 0; bit < 32; bit += element_bits) {
      text += fmt::format(" {:#x}", words[index] >> bit & bit_mask(element_bits));
    }
  }
  return text + "\nEND\n";
}

std::string expectation(const Mismatch& mismatch) {
  const auto expect = [&](uint64_t offset, std::string_view relation, uint64_t bits) {
    return fmt::format("EXPECT run0_buffer{} IDX {} {} {}\n", mismatch.buffer, offset, relation, bits & bit_mask(32));
  };
  const auto& [state, bits, low, high] = mismatch.allowed;
  const unsigned size = mismatch.type.bits;
  const uint64_t offset = mismatch.offset;
  const std::string comment = fmt::format("# It should be {}.\n", to_string(mismatch.type, mismatch.allowed));
  const auto each_word = [&](std::string_view relation, uint64_t value) {
    return expect(offset, relation, value) + (size == 64 ? expect(offset + 4, relation, value >> 32) : "");
  };
  if (mismatch.allowed.is_exact()) return comment + each_word("EQ", bits);

  // The bits of floats of one sign are in order. Otherwise only the wrong value can be ruled out.
  if (size < 64 && (low > 0 || high < 0)) {
    const auto [least, most] = std::minmax({float_to_bits(low, size), float_to_bits(high, size)});
    return comment + expect(offset, "GE", least) + expect(offset, "LE", most);
  }
  return comment + (size == 64 ? expect(offset + 4, "NE", mismatch.bits >> 32) : expect(offset, "NE", mismatch.bits));
}

}  // namespace

std::string amber_script(const Words& module, std::string_view entry_point, std::span<const protocol::Binding> bindings,
                         std::span<const Buffers> runs, const std::optional<Mismatch>& mismatch) {
  using Kind = protocol::Binding::Kind;
  std::string text =
      fmt::format("#!amber\n{}\nSHADER compute shader SPIRV-ASM TARGET_ENV spv1.{}\n{}END\n", requirements(module),
                  module[loading::kVersionWord] >> 8 & 0xff, without_end(disassemble(module)));
  for (size_t run = 0; run < runs.size(); ++run) {
    std::string pipeline = fmt::format("PIPELINE compute run{}\n  ATTACH shader ENTRY_POINT {}\n", run,
                                       without_end(std::string(entry_point)));
    text += '\n';
    for (size_t index = 0; index < bindings.size(); ++index) {
      const auto [kind, set, binding] = bindings[index];
      const std::string name = fmt::format("run{}_buffer{}", run, index);
      const bool is_in_question = mismatch && mismatch->buffer == index;
      text += declare_buffer(name, runs[run][index], is_in_question ? std::min<unsigned>(mismatch->type.bits, 32) : 32);
      pipeline += kind == Kind::kPushConstant
                      ? fmt::format("  BIND BUFFER {} AS push_constant\n", name)
                      : fmt::format("  BIND BUFFER {} AS {} DESCRIPTOR_SET {} BINDING {}\n", name,
                                    kind == Kind::kStorage ? "storage" : "uniform", set, binding);
    }
    text += fmt::format("\n{}END\n\nRUN run{} 1 1 1\n", pipeline, run);
  }
  return mismatch ? text + expectation(*mismatch) : text;
}

}  // namespace shakedown::against
