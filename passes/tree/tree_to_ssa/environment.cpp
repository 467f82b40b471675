#include "passes/tree/tree_to_ssa/environment.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ssa/image.h"

namespace shakedown::tree::to_ssa {
namespace {

using spv::BuiltIn;
using spv::Capability;

constexpr uint32_t kSpirv10 = 0x00010000;
constexpr uint32_t kSpirv13 = 0x00010300;  // The first with subgroups.

constexpr auto kBuiltInCapabilities = std::to_array<std::pair<BuiltIn, Capability>>({
    {BuiltIn::ClipDistance, Capability::ClipDistance},
    {BuiltIn::CullDistance, Capability::CullDistance},
    {BuiltIn::ViewportIndex, Capability::MultiViewport},
    {BuiltIn::SampleId, Capability::SampleRateShading},
    {BuiltIn::SamplePosition, Capability::SampleRateShading},
    {BuiltIn::BaseVertex, Capability::DrawParameters},
    {BuiltIn::BaseInstance, Capability::DrawParameters},
    {BuiltIn::DrawIndex, Capability::DrawParameters},
    {BuiltIn::DeviceIndex, Capability::DeviceGroup},
    {BuiltIn::ViewIndex, Capability::MultiView},
    {BuiltIn::FragStencilRefEXT, Capability::StencilExportEXT},
});

constexpr auto kDecorationCapabilities = std::to_array<std::pair<spv::Decoration, Capability>>({
    {spv::Decoration::Sample, Capability::SampleRateShading},
    {spv::Decoration::Stream, Capability::GeometryStreams},
    {spv::Decoration::XfbBuffer, Capability::TransformFeedback},
    {spv::Decoration::XfbStride, Capability::TransformFeedback},
});

constexpr auto kExtensions = std::to_array<std::pair<Capability, std::string_view>>({
    {Capability::DrawParameters, "SPV_KHR_shader_draw_parameters"},
    {Capability::DeviceGroup, "SPV_KHR_device_group"},
    {Capability::MultiView, "SPV_KHR_multiview"},
    {Capability::StencilExportEXT, "SPV_EXT_shader_stencil_export"},
    {Capability::ShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"},
    {Capability::StorageBuffer16BitAccess, "SPV_KHR_16bit_storage"},
    {Capability::UniformAndStorageBuffer16BitAccess, "SPV_KHR_16bit_storage"},
    {Capability::StoragePushConstant16, "SPV_KHR_16bit_storage"},
    {Capability::StorageInputOutput16, "SPV_KHR_16bit_storage"},
    {Capability::StorageBuffer8BitAccess, "SPV_KHR_8bit_storage"},
    {Capability::UniformAndStorageBuffer8BitAccess, "SPV_KHR_8bit_storage"},
    {Capability::StoragePushConstant8, "SPV_KHR_8bit_storage"},
});

struct NarrowStorage {
  Storage storage;
  unsigned bits;
  Capability capability;
};

constexpr auto kNarrowStorage = std::to_array<NarrowStorage>({
    {Storage::kBuffer, 16, Capability::StorageBuffer16BitAccess},
    {Storage::kUniform, 16, Capability::UniformAndStorageBuffer16BitAccess},
    {Storage::kPushConstant, 16, Capability::StoragePushConstant16},
    {Storage::kInput, 16, Capability::StorageInputOutput16},
    {Storage::kOutput, 16, Capability::StorageInputOutput16},
    {Storage::kBuffer, 8, Capability::StorageBuffer8BitAccess},
    {Storage::kUniform, 8, Capability::UniformAndStorageBuffer8BitAccess},
    {Storage::kPushConstant, 8, Capability::StoragePushConstant8},
});

struct ImageShape {
  spv::Dim dimension;
  bool only_if_arrayed;
  Capability sampled;
  Capability storage;
};

constexpr auto kImageShapes = std::to_array<ImageShape>({
    {spv::Dim::Dim1D, false, Capability::Sampled1D, Capability::Image1D},
    {spv::Dim::Rect, false, Capability::SampledRect, Capability::ImageRect},
    {spv::Dim::Buffer, false, Capability::SampledBuffer, Capability::ImageBuffer},
    {spv::Dim::Cube, true, Capability::SampledCubeArray, Capability::ImageCubeArray},
    {spv::Dim::SubpassData, false, Capability::InputAttachment, Capability::InputAttachment},
});

bool is_basic(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  static constexpr std::array kBasic = {Unknown, Rgba32f, Rgba16f, R32f,     Rgba8,    Rgba8Snorm, Rgba32i,
                                        Rgba16i, Rgba8i,  R32i,    Rgba32ui, Rgba16ui, Rgba8ui,    R32ui};
  return std::ranges::count(kBasic, format) != 0;
}

class Needs {
 public:
  Needs(const ssa::Shader& shader, std::span<const ExecutionMode> modes)
      : stage_(shader.stage()), modes_(modes.begin(), modes.end()) {
    // Vulkan has only one origin. An application gets OpenGL's from it by the viewport that it sets.
    for (ExecutionMode& each : modes_) {
      if (each.mode == spv::ExecutionMode::OriginLowerLeft) each.mode = spv::ExecutionMode::OriginUpperLeft;
    }
    std::erase_if(modes_,
                  [](const ExecutionMode& each) { return each.mode == spv::ExecutionMode::PixelCenterInteger; });
    if (has(spv::ExecutionMode::Xfb)) add(Capability::TransformFeedback);
    for (const shakedown::Variable& global : shader.globals()) {
      add_for(global.decorations.span());
      add_for(*global.type, global.storage);
    }
    for (const ssa::Function& function : shader.functions()) {
      for (const ssa::Instruction* instruction : ssa::collect(function.blocks())) add_for(*instruction);
    }
  }

  void write(Environment& environment) const {
    std::string extensions;
    for (const auto& [capability, name] : kExtensions) {
      if (std::ranges::count(capabilities_, capability) != 0 && !extensions.contains(name)) {
        extensions.append(name).push_back(' ');
      }
    }
    environment.spirv_version = version_;
    environment.capabilities.assign(environment, capabilities_);
    environment.extensions.assign(environment, extensions);
    environment.execution_modes.assign(environment, modes_);
  }

 private:
  bool has(spv::ExecutionMode mode) const { return std::ranges::count(modes_, mode, &ExecutionMode::mode) != 0; }

  void add(Capability capability) {
    if (std::ranges::count(capabilities_, capability) == 0) capabilities_.push_back(capability);
  }

  void add_for(std::span<const Decoration> decorations) {
    for (const auto& [kind, capability] : kDecorationCapabilities) {
      if (find_decoration(decorations, kind)) add(capability);
    }
    if (const auto built_in = find_decoration(decorations, spv::Decoration::BuiltIn)) add_for(BuiltIn{*built_in});
  }

  void add_for(BuiltIn built_in) {
    for (const auto& [each, capability] : kBuiltInCapabilities) {
      if (each == built_in) add(capability);
    }
    if (stage_ == Stage::kFragment) {
      if (built_in == BuiltIn::PrimitiveId || built_in == BuiltIn::Layer) add(Capability::Geometry);
      if (built_in == BuiltIn::FragDepth && !has(spv::ExecutionMode::DepthReplacing)) {
        modes_.push_back({spv::ExecutionMode::DepthReplacing});
      }
      if (built_in == BuiltIn::FragStencilRefEXT) modes_.push_back({spv::ExecutionMode::StencilRefReplacingEXT});
    } else if ((built_in == BuiltIn::Layer || built_in == BuiltIn::ViewportIndex) && stage_ != Stage::kGeometry) {
      add(Capability::ShaderViewportIndexLayerEXT);
    } else if (built_in == BuiltIn::PointSize && stage_ != Stage::kVertex) {
      add(stage_ == Stage::kGeometry ? Capability::GeometryPointSize : Capability::TessellationPointSize);
    }
  }

  void add_for(const Type& type, Storage storage) {
    if (type.kind == Type::Kind::kImage) return add_for(type.image);
    if (type.element != nullptr) return add_for(*type.element, storage);
    for (const Member& member : type.members) {
      add_for(member.decorations.span());
      add_for(*member.type, storage);
    }
    for (const NarrowStorage& row : kNarrowStorage) {
      if (row.storage == storage && row.bits == type.value.bits) add(row.capability);
    }
  }

  void add_for(const ImageTraits& image) {
    const bool is_storage = image.sampled == 2;
    for (const ImageShape& shape : kImageShapes) {
      if (shape.dimension != image.dimension || (shape.only_if_arrayed && image.arrayed == 0)) continue;
      add(is_storage ? shape.storage : shape.sampled);
    }
    if (!is_basic(image.format)) add(Capability::StorageImageExtendedFormats);
    if (is_storage && image.multisampled != 0 && image.dimension != spv::Dim::SubpassData) {
      add(Capability::StorageImageMultisample);
      if (image.arrayed != 0) add(Capability::ImageMSArray);
    }
  }

  void add_for(const ssa::Instruction& instruction) {
    if (const auto* intrinsic = instruction.as<ssa::Intrinsic>()) {
      if (intrinsic->op() >= ssa::IntrinsicOp::kElect) version_ = kSpirv13;
    } else if (const auto* access = instruction.as<ssa::ImageAccess>()) {
      const ImageTraits& image = access->image_type().image;
      if (image.format != spv::ImageFormat::Unknown || image.dimension == spv::Dim::SubpassData) return;
      if (access->mode().op == ssa::ImageOp::kRead) add(Capability::StorageImageReadWithoutFormat);
      if (access->mode().op == ssa::ImageOp::kWrite) add(Capability::StorageImageWriteWithoutFormat);
    }
  }

  Stage stage_;
  std::vector<ExecutionMode> modes_;
  std::vector<Capability> capabilities_ = {Capability::Shader};
  uint32_t version_ = kSpirv10;
};

}  // namespace

void declare_environment(ssa::Shader& shader, std::span<const ExecutionMode> declared_modes) {
  Needs(shader, declared_modes).write(shader.environment());
}

}  // namespace shakedown::tree::to_ssa
