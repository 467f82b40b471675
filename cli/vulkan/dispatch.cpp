// One request: a compute pipeline, and a dispatch of it for each set of buffers.

#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "cli/vulkan/device.h"

namespace shakedown::vulkan {
namespace {

using protocol::Binding;
using protocol::Part;

// Destroys what was made, last first.
class Cleanup {
 public:
  explicit Cleanup(const Device& device) : device_(device.handle) {}
  ~Cleanup() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info, const char* name) {
    Handle handle = VK_NULL_HANDLE;
    require(create(device_, &info, nullptr, &handle), name);
    add(destroy, handle);
    return handle;
  }

  template <class Handle>
  void add(void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), Handle handle) {
    steps_.emplace_back([destroy, handle, device = device_] { destroy(device, handle, nullptr); });
  }

 private:
  VkDevice device_;
  std::vector<std::function<void()>> steps_;
};

#define VULKAN_MAKE(cleanup, Object, info) \
  (cleanup).make(VULKAN(device_, vkCreate##Object), VULKAN(device_, vkDestroy##Object), info, "vkCreate" #Object)

VkDescriptorType descriptor_type(const Binding& binding) {
  return binding.kind == Binding::Kind::kUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

class Pipeline {
 public:
  Pipeline(const Device& device, const protocol::Message& request)
      : device_(device), cleanup_(device), bindings_(protocol::unpack<Binding>(request.at(2))) {
    make_layout(std::span(request).subspan(protocol::kPartsBeforeBuffers));
    auto code = blank<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    code.codeSize = std::span(request[0]).size_bytes();
    code.pCode = request[0].data();
    const std::string name = protocol::unpack_text(request[1]);
    auto info = blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.module = VULKAN_MAKE(cleanup_, ShaderModule, code);
    info.stage.pName = name.c_str();
    info.layout = layout_;
    VULKAN_TRY(device_, vkCreateComputePipelines, device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_);
    cleanup_.add(VULKAN(device_, vkDestroyPipeline), pipeline_);
  }

  size_t buffer_count() const { return bindings_.size(); }

  // Leaves in `buffers` what the shader has made of them.
  void run(std::span<Part> buffers) const {
    Cleanup cleanup(device_);
    const std::vector<VkDescriptorSet> sets = make_sets(cleanup);
    VkCommandBuffer commands = begin_commands(cleanup);
    std::vector<void*> mapped(buffers.size());
    for (size_t index = 0; index < buffers.size(); ++index) {
      if (bindings_[index].kind == Binding::Kind::kPushConstant) {
        VULKAN(device_, vkCmdPushConstants)
        (commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, std::span(buffers[index]).size_bytes(),
         buffers[index].data());
      } else {
        mapped[index] = bind(cleanup, bindings_[index], buffers[index], sets[bindings_[index].set]);
      }
    }
    VULKAN(device_, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    VULKAN(device_, vkCmdBindDescriptorSets)
    (commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, sets.size(), sets.data(), 0, nullptr);
    VULKAN(device_, vkCmdDispatch)(commands, 1, 1, 1);
    submit(commands);
    for (size_t index = 0; index < buffers.size(); ++index) {
      if (mapped[index] != nullptr) {
        std::memcpy(buffers[index].data(), mapped[index], std::span(buffers[index]).size_bytes());
      }
    }
  }

 private:
  // Push constants have the same size in every run.
  void make_layout(std::span<const Part> buffers) {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 0};
    for (size_t index = 0; index < bindings_.size(); ++index) {
      const Binding& binding = bindings_[index];
      if (binding.kind == Binding::Kind::kPushConstant) {
        range.size = std::span(buffers[index]).size_bytes();
        continue;
      }
      if (binding.set >= sets.size()) sets.resize(binding.set + 1);
      sets[binding.set].push_back({binding.binding, descriptor_type(binding), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    }
    for (const std::vector<VkDescriptorSetLayoutBinding>& set : sets) {
      auto info = blank<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
      info.bindingCount = set.size();
      info.pBindings = set.data();
      set_layouts_.push_back(VULKAN_MAKE(cleanup_, DescriptorSetLayout, info));
    }
    auto info = blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    info.setLayoutCount = set_layouts_.size();
    info.pSetLayouts = set_layouts_.data();
    info.pushConstantRangeCount = range.size > 0 ? 1 : 0;
    info.pPushConstantRanges = &range;
    layout_ = VULKAN_MAKE(cleanup_, PipelineLayout, info);
  }

  std::vector<VkDescriptorSet> make_sets(Cleanup& cleanup) const {
    const auto count = static_cast<uint32_t>(bindings_.size());
    const std::array<VkDescriptorPoolSize, 2> sizes = {
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count}}};
    auto pool = blank<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
    pool.maxSets = set_layouts_.size();
    pool.poolSizeCount = sizes.size();
    pool.pPoolSizes = sizes.data();
    auto info = blank<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
    info.descriptorPool = VULKAN_MAKE(cleanup, DescriptorPool, pool);
    info.descriptorSetCount = set_layouts_.size();
    info.pSetLayouts = set_layouts_.data();
    std::vector<VkDescriptorSet> sets(set_layouts_.size());
    VULKAN_TRY(device_, vkAllocateDescriptorSets, device_.handle, &info, sets.data());
    return sets;
  }

  // Gives the buffer's memory.
  void* bind(Cleanup& cleanup, const Binding& binding, const Part& words, VkDescriptorSet set) const {
    auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = std::span(words).size_bytes();
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    const VkDescriptorBufferInfo whole = {VULKAN_MAKE(cleanup, Buffer, info), 0, info.size};
    VkMemoryRequirements needs;
    VULKAN(device_, vkGetBufferMemoryRequirements)(device_.handle, whole.buffer, &needs);
    auto allocation = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    allocation.allocationSize = needs.size;
    allocation.memoryTypeIndex = device_.memory_type(needs.memoryTypeBits);
    VkDeviceMemory memory =
        cleanup.make(VULKAN(device_, vkAllocateMemory), VULKAN(device_, vkFreeMemory), allocation, "vkAllocateMemory");
    VULKAN_TRY(device_, vkBindBufferMemory, device_.handle, whole.buffer, memory, 0);
    void* mapped = nullptr;
    VULKAN_TRY(device_, vkMapMemory, device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    std::memcpy(mapped, words.data(), info.size);

    auto write = blank<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
    write.dstSet = set;
    write.dstBinding = binding.binding;
    write.descriptorCount = 1;
    write.descriptorType = descriptor_type(binding);
    write.pBufferInfo = &whole;
    VULKAN(device_, vkUpdateDescriptorSets)(device_.handle, 1, &write, 0, nullptr);
    return mapped;
  }

  VkCommandBuffer begin_commands(Cleanup& cleanup) const {
    auto pool = blank<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    pool.queueFamilyIndex = device_.queue_family;
    auto info = blank<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    info.commandPool = VULKAN_MAKE(cleanup, CommandPool, pool);
    info.commandBufferCount = 1;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VULKAN_TRY(device_, vkAllocateCommandBuffers, device_.handle, &info, &commands);
    const auto begin = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    VULKAN_TRY(device_, vkBeginCommandBuffer, commands, &begin);
    return commands;
  }

  void submit(VkCommandBuffer commands) const {
    auto barrier = blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
    VULKAN(device_, vkCmdPipelineBarrier)
    (commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
     nullptr);
    VULKAN_TRY(device_, vkEndCommandBuffer, commands);
    auto info = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    info.commandBufferCount = 1;
    info.pCommandBuffers = &commands;
    VULKAN_TRY(device_, vkQueueSubmit, device_.queue, 1, &info, VK_NULL_HANDLE);
    VULKAN_TRY(device_, vkQueueWaitIdle, device_.queue);
  }

  const Device& device_;
  Cleanup cleanup_;
  std::vector<Binding> bindings_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

protocol::Message dispatch(const Device& device, const protocol::Message& request) {
  const Pipeline pipeline(device, request);
  protocol::Message reply = {Part()};
  reply.insert(reply.end(), request.begin() + protocol::kPartsBeforeBuffers, request.end());
  for (size_t first = 1; first < reply.size(); first += pipeline.buffer_count()) {
    pipeline.run(std::span(reply).subspan(first, pipeline.buffer_count()));
  }
  return reply;
}

}  // namespace shakedown::vulkan
