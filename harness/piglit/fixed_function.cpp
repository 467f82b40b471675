#include "harness/piglit/fixed_function.h"

#include <bit>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>

#include "core/glsl/front_end.h"
#include "harness/piglit/uniforms.h"
#include "oracles/interpreter/interface.h"

namespace shakedown::piglit {
namespace {

using Matrix = std::array<Vec4, 4>;

constexpr std::string_view kFixedVertex = R"(
  void main() {
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
    gl_ClipVertex = gl_Vertex;
    gl_FrontColor = gl_Color;
    gl_FrontSecondaryColor = gl_SecondaryColor;
    gl_TexCoord[0] = gl_TexCoord[1] = gl_TexCoord[2] = gl_TexCoord[3] = gl_MultiTexCoord0;
    gl_TexCoord[4] = gl_TexCoord[5] = gl_TexCoord[6] = gl_TexCoord[7] = gl_MultiTexCoord0;
  }
)";

constexpr std::string_view kFixedFragment = "void main() { gl_FragColor = gl_Color; }\n";

// By the end of a name, where the first match counts. All others start at zero.
constexpr auto kInitialValues = std::to_array<std::pair<std::string_view, Vec4>>({
    {"gl_DepthRange.far", {1}},
    {"gl_DepthRange.diff", {1}},
    {"gl_NormalScale", {1}},
    {"gl_Point.size", {1}},
    {"gl_Point.fadeThresholdSize", {1}},
    {"gl_Fog.density", {1}},
    {"gl_Fog.end", {1}},
    {"gl_Fog.scale", {1}},
    {"onstantAttenuation", {1}},
    {"gl_LightModel.ambient", {0.2F, 0.2F, 0.2F, 1}},
    {"Material.ambient", {0.2F, 0.2F, 0.2F, 1}},
    {"Material.diffuse", {0.8F, 0.8F, 0.8F, 1}},
    {"LightProduct[0].diffuse", {0.8F, 0.8F, 0.8F, 1}},
    {"gl_LightSource[0].diffuse", {1, 1, 1, 1}},
    {"gl_LightSource[0].specular", {1, 1, 1, 1}},
    {".sceneColor", {0.04F, 0.04F, 0.04F, 1}},
    {".emission", {0, 0, 0, 1}},
    {".ambient", {0, 0, 0, 1}},
    {".diffuse", {0, 0, 0, 1}},
    {".specular", {0, 0, 0, 1}},
    {".position", {0, 0, 1, 0}},
    {".halfVector", {0, 0, 1, 0}},
    {".spotDirection", {0, 0, -1}},
    {".spotCutoff", {180}},
    {".spotCosCutoff", {-1}},
});

// As in "gl_ProjectionMatrixInverseTranspose". Each scales and shifts the axes, and no more.
Matrix matrix_named(std::string_view name, const FixedState& state) {
  Vec4 scale = {1, 1, 1, 1};
  Vec4 shift = {};
  if (name.contains("Projection") && state.projection) {
    const auto [left, right, bottom, top] = *state.projection;
    scale = {2 / (right - left), 2 / (top - bottom), -1, 1};
    shift = {(right + left) / (left - right), (top + bottom) / (bottom - top)};
  }
  Matrix matrix = {};
  for (size_t axis = 0; axis < matrix.size(); ++axis) {
    const bool is_inverse = name.contains("Inverse");
    float& last = name.contains("Transpose") ? matrix[axis][3] : matrix[3][axis];
    last = is_inverse ? -shift[axis] / scale[axis] : shift[axis];
    matrix[axis][axis] = is_inverse ? 1 / scale[axis] : scale[axis];
  }
  return matrix;
}

Vec4 vector_named(std::string_view name, const FixedState& state) {
  if (constexpr std::string_view kPlanes = "gl_ClipPlane["; name.starts_with(kPlanes)) {
    size_t plane = 0;
    std::from_chars(name.begin() + kPlanes.size(), name.end(), plane);
    return plane < kClipPlanes ? state.clip_planes[plane] : Vec4();
  }
  if (name.contains("PlaneS[")) return {1, 0, 0, 0};
  if (name.contains("PlaneT[")) return {0, 1, 0, 0};
  for (const auto& [ending, value] : kInitialValues) {
    if (name.ends_with(ending)) return value;
  }
  return {};
}

}  // namespace

void store_built_in_uniforms(const tree::Shader& shader, const FixedState& state, Buffers& buffers) {
  for (const tree::Variable& global : shader.globals()) {
    if (global.storage != Storage::kUniform || !global.name.view().starts_with("gl_")) continue;
    for (const interpreter::InterfacePart& part : interpreter::scalars_of(global)) {
      const bool is_matrix = part.type->is_matrix();
      const Matrix columns = is_matrix ? matrix_named(part.name, state) : Matrix{vector_named(part.name, state)};
      const size_t rows = is_matrix ? part.type->element->length : kMaxComponents;
      for (size_t index = 0; index < part.places.size(); ++index) {
        store_uniform(buffers, shader.stage(), part.places[index], part.scalar,
                      std::bit_cast<uint32_t>(columns[index / rows][index % rows]));
      }
    }
  }
}

tree::ShaderPtr fixed_function_stage(Stage stage) {
  const glsl::Source source = {"fixed function", std::string(stage == Stage::kVertex ? kFixedVertex : kFixedFragment)};
  const Expected<glsl::ast::UnitPtr> unit = glsl::parse(source, {.stage = stage});
  SHAKEDOWN_ASSERT(unit.has_value());
  const std::array<const glsl::ast::Unit*, 1> units = {unit->get()};
  Expected<glsl::Compiled> compiled = glsl::compile(units);
  SHAKEDOWN_ASSERT(compiled.has_value() && !compiled->link_error);
  return std::move(compiled->shader);
}

}  // namespace shakedown::piglit
