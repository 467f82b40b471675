// The names that `layout(...)` takes, and the languages that have each.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <string>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations/qualifiers.h"

namespace shakedown::glsl::declarations {
namespace {

using enum Extension;
using Mode = spv::ExecutionMode;
using Format = spv::ImageFormat;

constexpr Since kWithLayouts = {110, 300};  // Wherever `layout` is a keyword.
constexpr Since kWithBlocks = {140, 300, {ARB_uniform_buffer_object, ARB_shader_storage_buffer_object}};
constexpr Since kWithBuffers = {430, 310, {ARB_shader_storage_buffer_object, EXT_scalar_block_layout}};
constexpr Since kWithBindings = {
    420, 310, {ARB_shading_language_420pack, ARB_shader_atomic_counters, ARB_shader_storage_buffer_object}};
constexpr Since kWithEnhancedLayouts = {440, kNever, {ARB_enhanced_layouts}};
constexpr Since kWithGeometry = {150, 310};
constexpr Since kWithTessellation = {400, 310, {ARB_tessellation_shader}};
constexpr Since kWithCompute = {430, 310, {ARB_compute_shader}};
constexpr Since kWithImages = {420, 310, {ARB_shader_image_load_store}};
constexpr Since kWithConventions = {150, kNever, {ARB_fragment_coord_conventions}};
constexpr Since kWithDepthLayouts = {420, kNever, {ARB_conservative_depth}};

struct LayoutName {
  std::string_view name;
  Slot slot;
  Since since;
  std::optional<uint32_t> value = {};  // Without one, it is followed by `= number`.
};

template <class Enum>
constexpr uint32_t number_of(Enum value) {
  return static_cast<uint32_t>(value);
}

// Whether a location, an offset or an alignment is offered depends on what it qualifies.
constexpr auto kLayoutNames = std::to_array<LayoutName>({
    {"location", Slot::kLocation, kWithLayouts},
    {"component", Slot::kComponent, kWithEnhancedLayouts},
    {"index", Slot::kIndex, {330, kNever, {ARB_explicit_attrib_location}}},
    {"binding", Slot::kBinding, kWithBindings},
    {"set", Slot::kSet, kWithLayouts},
    {"offset", Slot::kOffset, kWithLayouts},
    {"align", Slot::kAlign, kWithLayouts},
    {"input_attachment_index", Slot::kInputAttachment, kWithLayouts},
    {"constant_id", Slot::kConstantId, kWithLayouts},
    {"push_constant", Slot::kPushConstant, kWithLayouts, 1},

    {"shared", Slot::kBlockLayout, kWithBlocks, number_of(BlockLayout::kShared)},
    {"packed", Slot::kBlockLayout, kWithBlocks, number_of(BlockLayout::kPacked)},
    {"std140", Slot::kBlockLayout, kWithBlocks, number_of(BlockLayout::kStd140)},
    {"std430", Slot::kBlockLayout, kWithBuffers, number_of(BlockLayout::kStd430)},
    {"scalar", Slot::kBlockLayout, {kNever, kNever, {EXT_scalar_block_layout}}, number_of(BlockLayout::kScalar)},
    {"column_major", Slot::kRowMajor, kWithBlocks, 0},
    {"row_major", Slot::kRowMajor, kWithBlocks, 1},

    {"xfb_buffer", Slot::kXfbBuffer, kWithEnhancedLayouts},
    {"xfb_offset", Slot::kXfbOffset, kWithEnhancedLayouts},
    {"xfb_stride", Slot::kXfbStride, kWithEnhancedLayouts},

    {"points", Slot::kPrimitive, kWithGeometry, number_of(Mode::InputPoints)},
    {"lines", Slot::kPrimitive, kWithGeometry, number_of(Mode::InputLines)},
    {"lines_adjacency", Slot::kPrimitive, kWithGeometry, number_of(Mode::InputLinesAdjacency)},
    {"triangles", Slot::kPrimitive, kWithGeometry, number_of(Mode::Triangles)},
    {"triangles_adjacency", Slot::kPrimitive, kWithGeometry, number_of(Mode::InputTrianglesAdjacency)},
    {"line_strip", Slot::kPrimitive, kWithGeometry, number_of(Mode::OutputLineStrip)},
    {"triangle_strip", Slot::kPrimitive, kWithGeometry, number_of(Mode::OutputTriangleStrip)},
    {"max_vertices", Slot::kMaxVertices, kWithGeometry},
    {"invocations", Slot::kInvocations, {400, 310, {ARB_gpu_shader5}}},
    {"stream", Slot::kStream, {400, kNever, {ARB_gpu_shader5}}},

    {"vertices", Slot::kVertices, kWithTessellation},
    {"quads", Slot::kPrimitive, kWithTessellation, number_of(Mode::Quads)},
    {"isolines", Slot::kPrimitive, kWithTessellation, number_of(Mode::Isolines)},
    {"equal_spacing", Slot::kSpacing, kWithTessellation, number_of(Mode::SpacingEqual)},
    {"fractional_even_spacing", Slot::kSpacing, kWithTessellation, number_of(Mode::SpacingFractionalEven)},
    {"fractional_odd_spacing", Slot::kSpacing, kWithTessellation, number_of(Mode::SpacingFractionalOdd)},
    {"cw", Slot::kVertexOrder, kWithTessellation, number_of(Mode::VertexOrderCw)},
    {"ccw", Slot::kVertexOrder, kWithTessellation, number_of(Mode::VertexOrderCcw)},
    {"point_mode", Slot::kPointMode, kWithTessellation, number_of(Mode::PointMode)},

    {"early_fragment_tests", Slot::kEarlyFragmentTests, kWithImages, number_of(Mode::EarlyFragmentTests)},
    {"origin_upper_left", Slot::kOrigin, kWithConventions, number_of(Mode::OriginUpperLeft)},
    {"pixel_center_integer", Slot::kPixelCenter, kWithConventions, number_of(Mode::PixelCenterInteger)},
    {"depth_any", Slot::kDepth, kWithDepthLayouts, number_of(Mode::DepthReplacing)},
    {"depth_greater", Slot::kDepth, kWithDepthLayouts, number_of(Mode::DepthGreater)},
    {"depth_less", Slot::kDepth, kWithDepthLayouts, number_of(Mode::DepthLess)},
    {"depth_unchanged", Slot::kDepth, kWithDepthLayouts, number_of(Mode::DepthUnchanged)},

    {"local_size_x", Slot::kLocalSizeX, kWithCompute},
    {"local_size_y", Slot::kLocalSizeY, kWithCompute},
    {"local_size_z", Slot::kLocalSizeZ, kWithCompute},
    {"local_size_x_id", Slot::kLocalSizeXId, kWithCompute},
    {"local_size_y_id", Slot::kLocalSizeYId, kWithCompute},
    {"local_size_z_id", Slot::kLocalSizeZId, kWithCompute},
});

constexpr Slots kVulkanSlots = {Slot::kSet,          Slot::kInputAttachment, Slot::kConstantId,  Slot::kPushConstant,
                                Slot::kLocalSizeXId, Slot::kLocalSizeYId,    Slot::kLocalSizeZId};

// The name's suffix says what the texels are: "ui", "i", or else floats.
struct FormatName {
  std::string_view name;
  Format format;
  bool is_in_es = false;
};

// clang-format off
constexpr auto kFormatNames = std::to_array<FormatName>({
    {"rgba32f", Format::Rgba32f, true},     {"rg32f", Format::Rg32f},           {"r32f", Format::R32f, true},
    {"rgba16f", Format::Rgba16f, true},     {"rg16f", Format::Rg16f},           {"r16f", Format::R16f},
    {"rgba16", Format::Rgba16},             {"rg16", Format::Rg16},             {"r16", Format::R16},
    {"rgba8", Format::Rgba8, true},         {"rg8", Format::Rg8},               {"r8", Format::R8},
    {"rgba16_snorm", Format::Rgba16Snorm},  {"rg16_snorm", Format::Rg16Snorm},  {"r16_snorm", Format::R16Snorm},
    {"rgba8_snorm", Format::Rgba8Snorm, true}, {"rg8_snorm", Format::Rg8Snorm}, {"r8_snorm", Format::R8Snorm},
    {"rgba32i", Format::Rgba32i, true},     {"rg32i", Format::Rg32i},           {"r32i", Format::R32i, true},
    {"rgba16i", Format::Rgba16i, true},     {"rg16i", Format::Rg16i},           {"r16i", Format::R16i},
    {"rgba8i", Format::Rgba8i, true},       {"rg8i", Format::Rg8i},             {"r8i", Format::R8i},
    {"rgba32ui", Format::Rgba32ui, true},   {"rg32ui", Format::Rg32ui},         {"r32ui", Format::R32ui, true},
    {"rgba16ui", Format::Rgba16ui, true},   {"rg16ui", Format::Rg16ui},         {"r16ui", Format::R16ui},
    {"rgba8ui", Format::Rgba8ui, true},     {"rg8ui", Format::Rg8ui},           {"r8ui", Format::R8ui},
    {"r11f_g11f_b10f", Format::R11fG11fB10f}, {"rgb10_a2", Format::Rgb10A2},    {"rgb10_a2ui", Format::Rgb10a2ui},
});
// clang-format on

// Each follows "blend_support_". Blending comes after the shader, so they change nothing in it.
constexpr auto kBlendEquations = std::to_array<std::string_view>(
    {"multiply", "screen", "overlay", "darken", "lighten", "colordodge", "colorburn", "hardlight", "softlight",
     "difference", "exclusion", "hsl_hue", "hsl_saturation", "hsl_color", "hsl_luminosity", "all_equations"});

std::optional<LayoutName> find_layout_name(const Language& language, std::string name) {
  if (!language.is_es) std::ranges::transform(name, name.begin(), [](char letter) { return std::tolower(letter); });
  if (const auto* row = std::ranges::find(kLayoutNames, name, &LayoutName::name); row != kLayoutNames.end())
    return *row;
  if (constexpr std::string_view kPrefix = "blend_support_";
      name.starts_with(kPrefix) && std::ranges::count(kBlendEquations, name.substr(kPrefix.size())) != 0) {
    return LayoutName{kPrefix, Slot::kBlendSupport, {kNever, 320}, 1};
  }
  const auto* row = std::ranges::find(kFormatNames, name, &FormatName::name);
  if (row == kFormatNames.end()) return std::nullopt;
  Since since = kWithImages;
  if (!row->is_in_es) since.es = kNever;
  return LayoutName{row->name, Slot::kFormat, since, number_of(row->format)};
}

uint32_t layout_number(Context& context, const ast::Expression& expression, const std::string& name) {
  const int64_t number = constant_integer(context, expression, "the value of " + name);
  if (number < 0) error(expression.location, fmt::format("the value of {} cannot be negative", name));
  if (number > std::numeric_limits<int32_t>::max()) {
    error(expression.location, fmt::format("the value of {} is too large", name));
  }
  if (expression.kind != ast::Expression::Kind::kLiteral) {
    context.language.require(kWithEnhancedLayouts, expression.location, "an expression in a layout qualifier");
  }
  return static_cast<uint32_t>(number);
}

}  // namespace

LayoutItem read_layout_item(Context& context, const ast::Qualifier& qualifier) {
  const Language& language = context.language;
  const Location where = qualifier.location;
  const std::string quoted = fmt::format("'{}'", qualifier.name.view());
  const std::optional<LayoutName> row = find_layout_name(language, std::string(qualifier.name.view()));
  if (!row) error(where, "unknown layout qualifier " + quoted);

  language.require(row->since, where, quoted);
  if (kVulkanSlots.has(row->slot) && !language.is_vulkan()) error(where, quoted + " is only for Vulkan");
  if (row->slot == Slot::kBlockLayout && row->value < number_of(BlockLayout::kStd140) && language.is_vulkan()) {
    error(where, quoted + " is not allowed in Vulkan");
  }
  if (row->value && qualifier.value != nullptr) error(where, quoted + " takes no value");
  if (!row->value && qualifier.value == nullptr) error(where, quoted + " needs a value");
  return {row->slot, row->value ? *row->value : layout_number(context, *qualifier.value, quoted)};
}

void check_image_format(const Language& language, const Qualifiers& qualifiers, const Type& image) {
  const std::string_view name =
      std::ranges::find(kFormatNames, qualifiers.get<Format>(Slot::kFormat), &FormatName::format)->name;
  const Type& texel = name.ends_with("ui") ? uint_type() : name.ends_with('i') ? int_type() : float_type();
  const Location where = qualifiers.where(Slot::kFormat);
  if (texel.value.base != image.element->value.base || texel.is_signed != image.element->is_signed) {
    error(where, fmt::format("format '{}' does not suit '{}'", name, type_name(image)));
  }
  if (language.is_es && !name.starts_with("r32") && !qualifiers.has_any({Slot::kReadOnly, Slot::kWriteOnly})) {
    error(where, fmt::format("an image of format '{}' must be readonly or writeonly in GLSL ES", name));
  }
}

}  // namespace shakedown::glsl::declarations
