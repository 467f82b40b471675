#include "cli/vulkan/device.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <spirv/unified1/spirv.hpp11>
#include <stdexcept>
#include <utility>
#include <vector>

namespace shakedown::vulkan {
namespace {

constexpr const char* kNoDriver =
    "there is no Vulkan 1.2 device; install a driver (on Debian, mesa-vulkan-drivers has lavapipe, which needs no "
    "GPU), "
    "or name one in VK_ICD_FILENAMES";

struct Properties {
  Properties(const Device& device, VkPhysicalDevice physical) {
    VULKAN(device, vkGetPhysicalDeviceProperties)(physical, &core.properties);
    core.pNext = &v12;
    if (is_new_enough()) VULKAN(device, vkGetPhysicalDeviceProperties2)(physical, &core);
  }

  bool is_new_enough() const { return core.properties.apiVersion >= VK_API_VERSION_1_2; }
  bool has_13() const { return core.properties.apiVersion >= VK_API_VERSION_1_3; }

  std::string description() const {
    return fmt::format(
        "{}, {}{}", static_cast<const char*>(core.properties.deviceName), static_cast<const char*>(v12.driverInfo),
        v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE ? ", lavapipe" : std::string(", ") + &v12.driverName[0]);
  }

  VkPhysicalDeviceProperties2 core = blank<decltype(core)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  VkPhysicalDeviceVulkan12Properties v12 =
      blank<decltype(v12)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
};

struct Features {
  VkPhysicalDeviceFeatures2 core = blank<decltype(core)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  VkPhysicalDeviceVulkan11Features v11 = blank<decltype(v11)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  VkPhysicalDeviceVulkan12Features v12 = blank<decltype(v12)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  VkPhysicalDeviceVulkan13Features v13 = blank<decltype(v13)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
};

// Only those whose results one invocation on plain buffers decides.
protocol::Part capabilities_of(const Features& has, const VkPhysicalDeviceVulkan12Properties& keeps) {
  using enum spv::Capability;
  const VkPhysicalDeviceFeatures& core = has.core.features;
  const std::initializer_list<std::pair<spv::Capability, VkBool32>> table = {
      {Shader, VK_TRUE},
      {Matrix, VK_TRUE},
      {ShaderNonUniform, VK_TRUE},
      {Int8, has.v12.shaderInt8},
      {Int16, core.shaderInt16},
      {Int64, core.shaderInt64},
      {Float16, has.v12.shaderFloat16},
      {Float64, core.shaderFloat64},
      {Int64Atomics, has.v12.shaderBufferInt64Atomics & has.v12.shaderSharedInt64Atomics},
      {StorageBuffer8BitAccess, has.v12.storageBuffer8BitAccess},
      {UniformAndStorageBuffer8BitAccess, has.v12.uniformAndStorageBuffer8BitAccess},
      {StoragePushConstant8, has.v12.storagePushConstant8},
      {StorageBuffer16BitAccess, has.v11.storageBuffer16BitAccess},
      {UniformAndStorageBuffer16BitAccess, has.v11.uniformAndStorageBuffer16BitAccess},
      {StoragePushConstant16, has.v11.storagePushConstant16},
      {VulkanMemoryModel, has.v12.vulkanMemoryModel},
      {VulkanMemoryModelDeviceScope, has.v12.vulkanMemoryModelDeviceScope},
      {DotProduct, has.v13.shaderIntegerDotProduct},
      {DotProductInputAll, has.v13.shaderIntegerDotProduct},
      {DotProductInput4x8Bit, has.v13.shaderIntegerDotProduct},
      {DotProductInput4x8BitPacked, has.v13.shaderIntegerDotProduct},
      {SignedZeroInfNanPreserve, keeps.shaderSignedZeroInfNanPreserveFloat16 &
                                     keeps.shaderSignedZeroInfNanPreserveFloat32 &
                                     keeps.shaderSignedZeroInfNanPreserveFloat64},
  };
  protocol::Part capabilities;
  for (const auto& [capability, is_offered] : table) {
    if (is_offered != VK_FALSE) capabilities.push_back(std::to_underlying(capability));
  }
  return capabilities;
}

std::string in_lower_case(std::string_view text) {
  std::string lower;
  for (const unsigned char letter : text) lower += static_cast<char>(std::tolower(letter));
  return lower;
}

}  // namespace

void require(VkResult result, std::string_view call) {
  if (result < 0) throw std::runtime_error(fmt::format("{} failed with VkResult {}", call, static_cast<int>(result)));
}

Device::Device(std::string_view wanted) {
  create_instance();
  choose(wanted);
  create();
}

PFN_vkVoidFunction Device::find(const char* name) const {
  const PFN_vkVoidFunction function = find_(instance_, name);
  if (function == nullptr) throw std::runtime_error(fmt::format("the Vulkan loader has no {}", name));
  return function;
}

uint32_t Device::memory_type(uint32_t allowed_types) const {
  constexpr VkMemoryPropertyFlags kWanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  VULKAN(*this, vkGetPhysicalDeviceMemoryProperties)(physical_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed_types >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & kWanted) == kWanted) return type;
  }
  throw std::runtime_error("the device has no memory that the host can see");
}

void Device::create_instance() {
  void* const loader = dlopen("libvulkan.so.1", RTLD_NOW);
  if (loader != nullptr) find_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
  if (find_ == nullptr) {
    throw std::runtime_error("there is no Vulkan loader; on Debian, install libvulkan1 and mesa-vulkan-drivers");
  }
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pApplicationName = "shakedown";
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  if (VULKAN(*this, vkCreateInstance)(&info, nullptr, &instance_) != VK_SUCCESS) throw std::runtime_error(kNoDriver);
}

void Device::choose(std::string_view wanted) {
  uint32_t count = 0;
  if (VULKAN(*this, vkEnumeratePhysicalDevices)(instance_, &count, nullptr) < 0) count = 0;
  std::vector<VkPhysicalDevice> devices(count);
  if (count > 0) VULKAN_TRY(*this, vkEnumeratePhysicalDevices, instance_, &count, devices.data());
  const bool is_number = !wanted.empty() && wanted.find_first_not_of("0123456789") == std::string_view::npos;
  std::string list;
  for (uint32_t index = 0; index < count; ++index) {
    const Properties properties(*this, devices[index]);
    if (!properties.is_new_enough()) continue;
    const std::string description = properties.description();
    if (is_number ? wanted == std::to_string(index) : in_lower_case(description).contains(in_lower_case(wanted))) {
      physical_ = devices[index];
      return;
    }
    list += fmt::format("\n  {}  {}", index, description);
  }
  throw std::runtime_error(list.empty() ? kNoDriver
                                        : fmt::format("there is no Vulkan device '{}'; install its driver, or choose "
                                                      "one of these:{}",
                                                      wanted, list));
}

void Device::create() {
  uint32_t count = 0;
  VULKAN(*this, vkGetPhysicalDeviceQueueFamilyProperties)(physical_, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  VULKAN(*this, vkGetPhysicalDeviceQueueFamilyProperties)(physical_, &count, families.data());
  const auto computes = [](const auto& family) { return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; };
  queue_family = std::ranges::find_if(families, computes) - families.begin();
  if (queue_family == count) throw std::runtime_error("the Vulkan device has no compute queue");

  // Every feature is on but robustness, which would hide a stray access.
  const Properties properties(*this, physical_);
  Features features;
  features.core.pNext = &features.v11;
  features.v11.pNext = &features.v12;
  if (properties.has_13()) features.v12.pNext = &features.v13;
  VULKAN(*this, vkGetPhysicalDeviceFeatures2)(physical_, &features.core);
  features.core.features.robustBufferAccess = VK_FALSE;
  features.v13.robustImageAccess = VK_FALSE;
  // The first without the second forbids the Device scope in every shader, and GLSL's atomics have that scope.
  features.v12.vulkanMemoryModel &= features.v12.vulkanMemoryModelDeviceScope;

  constexpr float kPriority = 1;
  auto queues = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queues.queueFamilyIndex = queue_family;
  queues.queueCount = 1;
  queues.pQueuePriorities = &kPriority;
  auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &features.core;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queues;
  VULKAN_TRY(*this, vkCreateDevice, physical_, &info, nullptr, &handle);
  VULKAN(*this, vkGetDeviceQueue)(handle, queue_family, 0, &queue);

  const VkPhysicalDeviceLimits& limits = properties.core.properties.limits;
  const protocol::Device offer = {
      .spirv_version = properties.has_13() ? 0x00010600U : 0x00010500U,
      .has_any_layout = features.v12.scalarBlockLayout & features.v12.uniformBufferStandardLayout,
      .zeroes_shared_memory = features.v13.shaderZeroInitializeWorkgroupMemory,
      .sets = limits.maxBoundDescriptorSets,
      .buffers = std::min(limits.maxPerStageResources, limits.maxMemoryAllocationCount),
      .storage_buffers = std::min(limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers),
      .uniform_buffers = std::min(limits.maxPerStageDescriptorUniformBuffers, limits.maxDescriptorSetUniformBuffers),
      .uniform_bytes = limits.maxUniformBufferRange,
      .push_constant_bytes = limits.maxPushConstantsSize,
      .shared_bytes = limits.maxComputeSharedMemorySize,
  };
  greeting = {protocol::pack_text(properties.description()), protocol::pack<protocol::Device>({&offer, 1}),
              capabilities_of(features, properties.v12)};
}

}  // namespace shakedown::vulkan
