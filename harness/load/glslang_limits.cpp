// Pairs each of glslang's limits with the built-in constant that states it.

#include "harness/load/glslang_limits.h"

#include <glslang/Public/ResourceLimits.h>

#include <array>
#include <string_view>

#include "core/glsl/built_ins/variables.h"

namespace shakedown::loading {
namespace {

using Resources = TBuiltInResource;

struct SharedLimit {
  int Resources::* field;
  std::string_view constant;
};

constexpr auto kSharedLimits = std::to_array<SharedLimit>({
    {&Resources::maxVertexAttribs, "gl_MaxVertexAttribs"},
    {&Resources::maxDrawBuffers, "gl_MaxDrawBuffers"},
    {&Resources::maxTextureImageUnits, "gl_MaxTextureImageUnits"},
    {&Resources::maxVertexTextureImageUnits, "gl_MaxVertexTextureImageUnits"},
    {&Resources::maxCombinedTextureImageUnits, "gl_MaxCombinedTextureImageUnits"},
    {&Resources::maxVertexUniformComponents, "gl_MaxVertexUniformComponents"},
    {&Resources::maxFragmentUniformComponents, "gl_MaxFragmentUniformComponents"},
    {&Resources::maxVertexUniformVectors, "gl_MaxVertexUniformVectors"},
    {&Resources::maxFragmentUniformVectors, "gl_MaxFragmentUniformVectors"},
    {&Resources::maxVaryingVectors, "gl_MaxVaryingVectors"},
    {&Resources::maxVaryingFloats, "gl_MaxVaryingFloats"},
    {&Resources::maxVaryingComponents, "gl_MaxVaryingComponents"},
    {&Resources::maxVertexOutputComponents, "gl_MaxVertexOutputComponents"},
    {&Resources::maxFragmentInputComponents, "gl_MaxFragmentInputComponents"},
    {&Resources::maxVertexOutputVectors, "gl_MaxVertexOutputVectors"},
    {&Resources::maxFragmentInputVectors, "gl_MaxFragmentInputVectors"},
    {&Resources::minProgramTexelOffset, "gl_MinProgramTexelOffset"},
    {&Resources::maxProgramTexelOffset, "gl_MaxProgramTexelOffset"},
    {&Resources::maxClipDistances, "gl_MaxClipDistances"},
    {&Resources::maxCullDistances, "gl_MaxCullDistances"},
    {&Resources::maxCombinedClipAndCullDistances, "gl_MaxCombinedClipAndCullDistances"},
    {&Resources::maxViewports, "gl_MaxViewports"},
    {&Resources::maxSamples, "gl_MaxSamples"},
    {&Resources::maxTransformFeedbackBuffers, "gl_MaxTransformFeedbackBuffers"},
    {&Resources::maxTransformFeedbackInterleavedComponents, "gl_MaxTransformFeedbackInterleavedComponents"},
    {&Resources::maxLights, "gl_MaxLights"},
    {&Resources::maxClipPlanes, "gl_MaxClipPlanes"},
    {&Resources::maxTextureUnits, "gl_MaxTextureUnits"},
    {&Resources::maxTextureCoords, "gl_MaxTextureCoords"},
    {&Resources::maxGeometryInputComponents, "gl_MaxGeometryInputComponents"},
    {&Resources::maxGeometryOutputComponents, "gl_MaxGeometryOutputComponents"},
    {&Resources::maxGeometryTextureImageUnits, "gl_MaxGeometryTextureImageUnits"},
    {&Resources::maxGeometryOutputVertices, "gl_MaxGeometryOutputVertices"},
    {&Resources::maxGeometryTotalOutputComponents, "gl_MaxGeometryTotalOutputComponents"},
    {&Resources::maxGeometryUniformComponents, "gl_MaxGeometryUniformComponents"},
    {&Resources::maxGeometryVaryingComponents, "gl_MaxGeometryVaryingComponents"},
    {&Resources::maxPatchVertices, "gl_MaxPatchVertices"},
    {&Resources::maxTessGenLevel, "gl_MaxTessGenLevel"},
    {&Resources::maxTessPatchComponents, "gl_MaxTessPatchComponents"},
    {&Resources::maxTessControlInputComponents, "gl_MaxTessControlInputComponents"},
    {&Resources::maxTessControlOutputComponents, "gl_MaxTessControlOutputComponents"},
    {&Resources::maxTessControlTextureImageUnits, "gl_MaxTessControlTextureImageUnits"},
    {&Resources::maxTessControlUniformComponents, "gl_MaxTessControlUniformComponents"},
    {&Resources::maxTessControlTotalOutputComponents, "gl_MaxTessControlTotalOutputComponents"},
    {&Resources::maxTessEvaluationInputComponents, "gl_MaxTessEvaluationInputComponents"},
    {&Resources::maxTessEvaluationOutputComponents, "gl_MaxTessEvaluationOutputComponents"},
    {&Resources::maxTessEvaluationTextureImageUnits, "gl_MaxTessEvaluationTextureImageUnits"},
    {&Resources::maxTessEvaluationUniformComponents, "gl_MaxTessEvaluationUniformComponents"},
    {&Resources::maxComputeWorkGroupCountX, "gl_MaxComputeWorkGroupCount"},
    {&Resources::maxComputeWorkGroupCountY, "gl_MaxComputeWorkGroupCount"},
    {&Resources::maxComputeWorkGroupCountZ, "gl_MaxComputeWorkGroupCount"},
    {&Resources::maxComputeWorkGroupSizeX, "gl_MaxComputeWorkGroupSize"},
    {&Resources::maxComputeWorkGroupSizeY, "gl_MaxComputeWorkGroupSize"},
    {&Resources::maxComputeWorkGroupSizeZ, "gl_MaxComputeWorkGroupSize"},
    {&Resources::maxComputeUniformComponents, "gl_MaxComputeUniformComponents"},
    {&Resources::maxComputeTextureImageUnits, "gl_MaxComputeTextureImageUnits"},
    {&Resources::maxComputeImageUniforms, "gl_MaxComputeImageUniforms"},
    {&Resources::maxComputeAtomicCounters, "gl_MaxComputeAtomicCounters"},
    {&Resources::maxComputeAtomicCounterBuffers, "gl_MaxComputeAtomicCounterBuffers"},
    {&Resources::maxAtomicCounterBindings, "gl_MaxAtomicCounterBindings"},
    {&Resources::maxAtomicCounterBufferSize, "gl_MaxAtomicCounterBufferSize"},
    {&Resources::maxVertexAtomicCounters, "gl_MaxVertexAtomicCounters"},
    {&Resources::maxFragmentAtomicCounters, "gl_MaxFragmentAtomicCounters"},
    {&Resources::maxCombinedAtomicCounters, "gl_MaxCombinedAtomicCounters"},
    {&Resources::maxGeometryAtomicCounters, "gl_MaxGeometryAtomicCounters"},
    {&Resources::maxTessControlAtomicCounters, "gl_MaxTessControlAtomicCounters"},
    {&Resources::maxTessEvaluationAtomicCounters, "gl_MaxTessEvaluationAtomicCounters"},
    {&Resources::maxVertexAtomicCounterBuffers, "gl_MaxVertexAtomicCounterBuffers"},
    {&Resources::maxFragmentAtomicCounterBuffers, "gl_MaxFragmentAtomicCounterBuffers"},
    {&Resources::maxCombinedAtomicCounterBuffers, "gl_MaxCombinedAtomicCounterBuffers"},
    {&Resources::maxGeometryAtomicCounterBuffers, "gl_MaxGeometryAtomicCounterBuffers"},
    {&Resources::maxTessControlAtomicCounterBuffers, "gl_MaxTessControlAtomicCounterBuffers"},
    {&Resources::maxTessEvaluationAtomicCounterBuffers, "gl_MaxTessEvaluationAtomicCounterBuffers"},
    {&Resources::maxImageUnits, "gl_MaxImageUnits"},
    {&Resources::maxImageSamples, "gl_MaxImageSamples"},
    {&Resources::maxVertexImageUniforms, "gl_MaxVertexImageUniforms"},
    {&Resources::maxFragmentImageUniforms, "gl_MaxFragmentImageUniforms"},
    {&Resources::maxCombinedImageUniforms, "gl_MaxCombinedImageUniforms"},
    {&Resources::maxGeometryImageUniforms, "gl_MaxGeometryImageUniforms"},
    {&Resources::maxTessControlImageUniforms, "gl_MaxTessControlImageUniforms"},
    {&Resources::maxTessEvaluationImageUniforms, "gl_MaxTessEvaluationImageUniforms"},
    {&Resources::maxCombinedImageUnitsAndFragmentOutputs, "gl_MaxCombinedImageUnitsAndFragmentOutputs"},
    {&Resources::maxCombinedShaderOutputResources, "gl_MaxCombinedShaderOutputResources"},
});

}  // namespace

const TBuiltInResource& glslang_limits() {
  static const Resources kLimits = [] {
    Resources resources = *GetDefaultResources();
    for (const auto& [field, constant] : kSharedLimits) {
      resources.*field = static_cast<int>(glsl::implementation_limit(constant));
    }
    return resources;
  }();
  return kLimits;
}

}  // namespace shakedown::loading
