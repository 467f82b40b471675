#include "bench/speed/peers.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdlib>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "cli/vulkan/device.h"

namespace shakedown::bench {
namespace {

constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_1;

struct Linked {
  explicit Linked(const std::string& glsl) {
    [[maybe_unused]] static const bool kIsWarm = glslang::InitializeProcess();
    const char* const text = glsl.c_str();
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 450, false, rules) || !program.link(rules)) {
      throw std::runtime_error(shader.getInfoLog());
    }
  }

  glslang::TShader shader{EShLangCompute};
  glslang::TProgram program;
};

const vulkan::Device& lavapipe() {
  static const vulkan::Device kDevice = [] {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", /*replace=*/1);  // A fuzzer never has one shader twice.
    return vulkan::Device("llvmpipe");
  }();
  return kDevice;
}

}  // namespace

void glslang_parse(const std::string& glsl) { const Linked linked(glsl); }

Module glslang_compile(const std::string& glsl) {
  Module module;
  glslang::GlslangToSpv(*Linked(glsl).program.getIntermediate(EShLangCompute), module);
  return module;
}

void spirv_val(const Module& module) {
  if (!spvtools::SpirvTools(kEnvironment).Validate(module)) throw std::runtime_error("the module is not valid");
}

Module spirv_opt(const Module& module) {
  spvtools::Optimizer optimizer(kEnvironment);
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Module optimized;
  if (!optimizer.Run(module.data(), module.size(), &optimized, options)) throw std::runtime_error("spirv-opt fails");
  return optimized;
}

against::protocol::Message lavapipe_run(const against::protocol::Message& request) {
  return vulkan::dispatch(lavapipe(), request);
}

against::protocol::Device lavapipe_limits() {
  return against::protocol::unpack<against::protocol::Device>(lavapipe().greeting.at(1)).front();
}

}  // namespace shakedown::bench
