// Spells out every type keyword from two small tables, one of scalars and one of the shapes of textures.

#include "core/glsl/built_ins/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace shakedown::glsl {
namespace {
namespace type_keywords {

using enum Extension;

struct Family {
  std::string_view scalar;
  std::string_view prefix;  // Of "vec2" and "mat2".
  ValueType type;
  bool is_signed;
  Since since;
};

constexpr Since kAlways{110, 100};
constexpr Since kIntegers{130, 300};
constexpr Since kDoubles{
    400, kNever, {ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit, EXT_shader_explicit_arithmetic_types_float64}};
constexpr Since kInt8{.extensions = {EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage}};
constexpr Since kInt16{.extensions = {EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage}};
constexpr Since kHalves{.extensions = {EXT_shader_explicit_arithmetic_types_float16, EXT_shader_16bit_storage}};
constexpr Since kInt32{.extensions = {EXT_shader_explicit_arithmetic_types_int32}};
constexpr Since kInt64{.extensions = {ARB_gpu_shader_int64, EXT_shader_explicit_arithmetic_types_int64}};

// Where a type has two names, the first is the one that messages use.
constexpr auto kFamilies = std::to_array<Family>({
    {"bool", "b", ValueType::boolean(), false, kAlways},
    {"int", "i", ValueType::integer(32), true, kAlways},
    {"uint", "u", ValueType::integer(32), false, kIntegers},
    {"float", "", ValueType::floating(32), false, kAlways},
    {"double", "d", ValueType::floating(64), false, kDoubles},
    {"int8_t", "i8", ValueType::integer(8), true, kInt8},
    {"uint8_t", "u8", ValueType::integer(8), false, kInt8},
    {"int16_t", "i16", ValueType::integer(16), true, kInt16},
    {"uint16_t", "u16", ValueType::integer(16), false, kInt16},
    {"int32_t", "i32", ValueType::integer(32), true, kInt32},
    {"uint32_t", "u32", ValueType::integer(32), false, kInt32},
    {"int64_t", "i64", ValueType::integer(64), true, kInt64},
    {"uint64_t", "u64", ValueType::integer(64), false, kInt64},
    {"float16_t", "f16", ValueType::floating(16), false, kHalves},
    {"float32_t",
     "f32",
     ValueType::floating(32),
     false,
     {.extensions = {EXT_shader_explicit_arithmetic_types_float32}}},
    {"float64_t",
     "f64",
     ValueType::floating(64),
     false,
     {.extensions = {EXT_shader_explicit_arithmetic_types_float64}}},
});

struct Shape {
  std::string_view suffix;
  spv::Dim dimension;
  uint32_t arrayed;
  uint32_t multisampled;
  Since sampler;
  Since integer_sampler;
  Since shadow_sampler;
  Since image;
};

constexpr Since kAbsent{};
constexpr Since kImages{420, 310, {ARB_shader_image_load_store}};
constexpr Since kDesktopImages{420, kNever, {ARB_shader_image_load_store}};
constexpr Since kRectangles{140, kNever, {ARB_texture_rectangle}};
constexpr Since kArrays1D{130, kNever, {EXT_texture_array}};
constexpr Since kArrays2D{130, 300, {EXT_texture_array}};
constexpr Since kCubeArrays{400, 320, {ARB_texture_cube_map_array, OES_texture_cube_map_array}};
constexpr Since kCubeArrayImages{420, 320, {ARB_shader_image_load_store, OES_texture_cube_map_array}};
constexpr Since kBuffers{140, 320, {OES_texture_buffer}};
constexpr Since kBufferImages{420, 320, {ARB_shader_image_load_store, OES_texture_buffer}};
constexpr Since kSamples{150, 310, {ARB_texture_multisample}};
constexpr Since kSampleArrays{150, 320, {ARB_texture_multisample, OES_texture_storage_multisample_2d_array}};

constexpr auto kShapes = std::to_array<Shape>({
    {"1D", spv::Dim::Dim1D, 0, 0, {110}, {130}, {110}, kDesktopImages},
    {"2D", spv::Dim::Dim2D, 0, 0, kAlways, kIntegers, {110, 300}, kImages},
    {"3D", spv::Dim::Dim3D, 0, 0, {110, 300, {OES_texture_3D}}, kIntegers, kAbsent, kImages},
    {"Cube", spv::Dim::Cube, 0, 0, kAlways, kIntegers, {130, 300}, kImages},
    {"2DRect", spv::Dim::Rect, 0, 0, kRectangles, {140}, kRectangles, kDesktopImages},
    {"Buffer", spv::Dim::Buffer, 0, 0, kBuffers, kBuffers, kAbsent, kBufferImages},
    {"1DArray", spv::Dim::Dim1D, 1, 0, kArrays1D, {130}, kArrays1D, kDesktopImages},
    {"2DArray", spv::Dim::Dim2D, 1, 0, kArrays2D, kIntegers, kArrays2D, kImages},
    {"CubeArray", spv::Dim::Cube, 1, 0, kCubeArrays, kCubeArrays, kCubeArrays, kCubeArrayImages},
    {"2DMS", spv::Dim::Dim2D, 0, 1, kSamples, kSamples, kAbsent, kDesktopImages},
    {"2DMSArray", spv::Dim::Dim2D, 1, 1, kSampleArrays, kSampleArrays, kAbsent, kDesktopImages},
});

struct Keyword {
  Since since;
  Type::Kind kind;
  const Type* type = nullptr;  // The type itself if all shaders share it. For an image, that of a texel's component.
  ImageTraits image = {};
  bool needs_vulkan = false;
};

struct NameHash {
  using is_transparent = void;
  size_t operator()(std::string_view name) const { return std::hash<std::string_view>()(name); }
};

using Keywords = std::unordered_map<std::string, Keyword, NameHash, std::equal_to<>>;

void add_family(Keywords& keywords, const Family& family) {
  const auto add = [&](std::string name, const Since& since, const Type& type) {
    keywords.emplace(std::move(name), Keyword{since, type.kind, &type});
  };
  add(std::string(family.scalar), family.since, numeric_type(family.type, family.is_signed));
  for (unsigned rows = 2; rows <= kMaxComponents; ++rows) {
    const Type& vector = numeric_type(family.type.with_components(rows), family.is_signed);
    add(fmt::format("{}vec{}", family.prefix, rows), family.since, vector);
    if (!family.type.is_float()) continue;
    add(fmt::format("{}mat{}", family.prefix, rows), family.since, matrix_type(vector, rows));
    for (unsigned columns = 2; columns <= kMaxComponents; ++columns) {
      add(fmt::format("{}mat{}x{}", family.prefix, columns, rows),
          family.prefix.empty() ? Since{120, 300} : family.since, matrix_type(vector, columns));
    }
  }
}

void add_handles(Keywords& keywords, const std::string& prefix, const Type& texel) {
  using enum Type::Kind;
  for (const Shape& shape : kShapes) {
    const auto add = [&](std::string_view noun, std::string_view tail, const Since& since, Type::Kind kind,
                         uint32_t sampled) {
      const ImageTraits image{shape.dimension, tail.empty() ? 0U : 1U, shape.arrayed, shape.multisampled, sampled};
      keywords.emplace(fmt::format("{}{}{}{}", prefix, noun, shape.suffix, tail),
                       Keyword{since, kind, &texel, image, noun == "texture"});
    };
    const Since& since = prefix.empty() ? shape.sampler : shape.integer_sampler;
    add("sampler", "", since, kSampledImage, 1);
    add("texture", "", since, kImage, 1);
    add("image", "", shape.image, kImage, 2);
    if (prefix.empty() && shape.shadow_sampler.desktop != kNever) {
      add("sampler", "Shadow", shape.shadow_sampler, kSampledImage, 1);
    }
  }
  keywords.emplace(prefix + "subpassInput",
                   Keyword{kAlways, kImage, &texel, {spv::Dim::SubpassData, 0, 0, 0, 2}, true});
  keywords.emplace(prefix + "subpassInputMS",
                   Keyword{kAlways, kImage, &texel, {spv::Dim::SubpassData, 0, 0, 1, 2}, true});
}

Keywords spell_all() {
  Keywords keywords = {
      {"void", {kAlways, Type::Kind::kVoid, &void_type()}},
      {"atomic_uint", {{420, 310, {ARB_shader_atomic_counters}}, Type::Kind::kAtomicCounter, &atomic_counter_type()}},
      {"sampler", {.since = kAlways, .kind = Type::Kind::kSampler, .needs_vulkan = true}},
      {"samplerShadow", {.since = kAlways, .kind = Type::Kind::kSampler, .needs_vulkan = true}},
  };
  for (const Family& family : kFamilies) add_family(keywords, family);
  add_handles(keywords, "", float_type());
  add_handles(keywords, "i", int_type());
  add_handles(keywords, "u", uint_type());
  return keywords;
}

const Keyword* find(std::string_view name) {
  static const Keywords kKeywords = spell_all();
  const auto found = kKeywords.find(name);
  return found == kKeywords.end() ? nullptr : &found->second;
}

const Keyword* find(std::string_view name, const Language& language) {
  const Keyword* keyword = find(name);
  if (keyword == nullptr || (keyword->needs_vulkan && !language.is_vulkan())) return nullptr;
  return language.offers(keyword->since) ? keyword : nullptr;
}

// The types of the uniforms that hold OpenGL's state. Their names are not keywords.
struct StateMember {
  std::string_view structure;
  std::string_view name;
  unsigned components;  // Of floats.
};

constexpr auto kStateMembers = std::to_array<StateMember>({
    {"gl_DepthRangeParameters", "near", 1},
    {"gl_DepthRangeParameters", "far", 1},
    {"gl_DepthRangeParameters", "diff", 1},
    {"gl_PointParameters", "size", 1},
    {"gl_PointParameters", "sizeMin", 1},
    {"gl_PointParameters", "sizeMax", 1},
    {"gl_PointParameters", "fadeThresholdSize", 1},
    {"gl_PointParameters", "distanceConstantAttenuation", 1},
    {"gl_PointParameters", "distanceLinearAttenuation", 1},
    {"gl_PointParameters", "distanceQuadraticAttenuation", 1},
    {"gl_MaterialParameters", "emission", 4},
    {"gl_MaterialParameters", "ambient", 4},
    {"gl_MaterialParameters", "diffuse", 4},
    {"gl_MaterialParameters", "specular", 4},
    {"gl_MaterialParameters", "shininess", 1},
    {"gl_LightSourceParameters", "ambient", 4},
    {"gl_LightSourceParameters", "diffuse", 4},
    {"gl_LightSourceParameters", "specular", 4},
    {"gl_LightSourceParameters", "position", 4},
    {"gl_LightSourceParameters", "halfVector", 4},
    {"gl_LightSourceParameters", "spotDirection", 3},
    {"gl_LightSourceParameters", "spotExponent", 1},
    {"gl_LightSourceParameters", "spotCutoff", 1},
    {"gl_LightSourceParameters", "spotCosCutoff", 1},
    {"gl_LightSourceParameters", "constantAttenuation", 1},
    {"gl_LightSourceParameters", "linearAttenuation", 1},
    {"gl_LightSourceParameters", "quadraticAttenuation", 1},
    {"gl_LightModelParameters", "ambient", 4},
    {"gl_LightModelProducts", "sceneColor", 4},
    {"gl_LightProducts", "ambient", 4},
    {"gl_LightProducts", "diffuse", 4},
    {"gl_LightProducts", "specular", 4},
    {"gl_FogParameters", "color", 4},
    {"gl_FogParameters", "density", 1},
    {"gl_FogParameters", "start", 1},
    {"gl_FogParameters", "end", 1},
    {"gl_FogParameters", "scale", 1},
});

const Type* find_state_struct(std::string_view name, const Language& language, TypeTable& types) {
  if (name == "gl_DepthRangeParameters" ? language.is_vulkan() : !language.is_compatibility) return nullptr;
  std::vector<TypeTable::MemberDescription> members;
  for (const StateMember& member : kStateMembers) {
    if (member.structure == name) members.push_back({&float_type(member.components), member.name});
  }
  if (members.empty()) return nullptr;
  for (const Type& made : types.types()) {
    if (made.name.view() == name) return &made;
  }
  return &types.structure(name, members);
}

const Family& family_of(const Type& type) {
  const Type& scalar = type.scalar();
  return *std::ranges::find_if(kFamilies, [&](const Family& family) {
    return family.type == scalar.value && (!scalar.value.is_int() || family.is_signed == scalar.is_signed);
  });
}

std::string handle_name(const Type& image_type, std::string_view noun) {
  const ImageTraits& image = image_type.image;
  const std::string_view prefix = family_of(*image_type.element).prefix;
  const auto* shape = std::ranges::find_if(kShapes, [&](const Shape& row) {
    return row.dimension == image.dimension && row.arrayed == image.arrayed && row.multisampled == image.multisampled;
  });
  if (shape == kShapes.end()) return fmt::format("{}subpassInput{}", prefix, image.multisampled != 0 ? "MS" : "");
  return fmt::format("{}{}{}{}", prefix, noun, shape->suffix, noun == "sampler" && image.depth == 1 ? "Shadow" : "");
}

}  // namespace type_keywords
}  // namespace

const Type* find_built_in_type(std::string_view name, const Language& language, TypeTable& types) {
  if (name.starts_with("gl_")) return type_keywords::find_state_struct(name, language, types);
  const type_keywords::Keyword* keyword = type_keywords::find(name, language);
  if (keyword == nullptr) return nullptr;
  switch (keyword->kind) {
    case Type::Kind::kSampler: return &types.sampler();
    case Type::Kind::kImage: return &types.image(*keyword->type, keyword->image);
    case Type::Kind::kSampledImage: return &types.sampled_image(types.image(*keyword->type, keyword->image));
    default: return keyword->type;
  }
}

bool is_built_in_type(std::string_view name, const Language& language) {
  return type_keywords::find(name, language) != nullptr;
}

const Since* built_in_type_since(std::string_view name) {
  const type_keywords::Keyword* keyword = type_keywords::find(name);
  return keyword == nullptr || keyword->needs_vulkan ? nullptr : &keyword->since;
}

std::string type_name(const Type& type) {
  using type_keywords::family_of;
  using type_keywords::handle_name;
  switch (type.kind) {
    case Type::Kind::kNumeric:
      if (type.is_scalar()) return std::string(family_of(type).scalar);
      return fmt::format("{}vec{}", family_of(type).prefix, type.length);
    case Type::Kind::kMatrix:
      if (type.length == type.element->length) return fmt::format("{}mat{}", family_of(type).prefix, type.length);
      return fmt::format("{}mat{}x{}", family_of(type).prefix, type.length, type.element->length);
    case Type::Kind::kArray: {
      std::string name = type_name(type.without_arrays());
      for (const Type* array = &type; array->is_array(); array = array->element) {
        name += array->length == 0 ? "[]" : fmt::format("[{}]", array->length);
      }
      return name;
    }
    case Type::Kind::kStruct: return std::string(type.name.view().empty() ? "struct" : type.name.view());
    case Type::Kind::kImage: return handle_name(type, type.image.sampled == 2 ? "image" : "texture");
    case Type::Kind::kSampler: return "sampler";
    case Type::Kind::kSampledImage: return handle_name(*type.element, "sampler");
    case Type::Kind::kAtomicCounter: return "atomic_uint";
    case Type::Kind::kVoid: return "void";
  }
  fail("unknown kind of type");
}

}  // namespace shakedown::glsl
