// A Vulkan device with a compute queue. The loader is opened at run time, so nothing needs it to be installed.

#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <string>
#include <string_view>

#include "harness/against/vulkan_protocol.h"

namespace shakedown::vulkan {

namespace protocol = against::protocol;

// Throws std::runtime_error, naming the call, unless it succeeded.
void require(VkResult result, std::string_view call);

// A Vulkan function by its name, and a call of one that can fail.
#define VULKAN(device, name) reinterpret_cast<PFN_##name>((device).find(#name))
#define VULKAN_TRY(device, name, ...) require(VULKAN(device, name)(__VA_ARGS__), #name)

// A zeroed structure that knows its type.
template <class Structure>
Structure blank(VkStructureType type) {
  Structure structure = {};  // NOLINT(bugprone-invalid-enum-default-initialization)
  structure.sType = type;
  return structure;
}

// It lasts as long as the process.
class Device {
 public:
  // `wanted` is a number, a part of the name of a device or its driver, or empty for the first device. Throws
  // std::runtime_error, saying what to install or to choose from.
  explicit Device(std::string_view wanted);

  PFN_vkVoidFunction find(const char* name) const;
  uint32_t memory_type(uint32_t allowed_types) const;  // One that the host can see.

  protocol::Message greeting;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queue_family = 0;

 private:
  void create_instance();
  void choose(std::string_view wanted);
  void create();

  PFN_vkGetInstanceProcAddr find_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
};

// Builds the pipeline, and runs one workgroup for each set of buffers. Gives the reply.
protocol::Message dispatch(const Device& device, const protocol::Message& request);

}  // namespace shakedown::vulkan
