// What each stage has of its own: its layout, its varyings and its built-in variables.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {
namespace {

constexpr unsigned kMaxLocations = 8;
constexpr unsigned kMaxDistances = 8;
constexpr unsigned kInputVertices = 3;

struct BuiltIn {
  enum Api : uint8_t { kAnyApi, kVulkan, kOpenGl, kCompatibility };

  std::string_view stages;
  std::string_view name;
  std::string_view type;
  Since since = kSince110;
  Api api = kAnyApi;
  bool is_output = false;
};

constexpr BuiltIn built_in_output(std::string_view stages, std::string_view name, std::string_view type,
                                  Since since = kSince110) {
  return {stages, name, type, since, BuiltIn::kAnyApi, true};
}

constexpr auto kBuiltIns = std::to_array<BuiltIn>({
    {"vert", "gl_VertexIndex", "int", kSince110, BuiltIn::kVulkan},
    {"vert", "gl_InstanceIndex", "int", kSince110, BuiltIn::kVulkan},
    {"vert", "gl_VertexID", "int", kSince130, BuiltIn::kOpenGl},
    {"vert", "gl_InstanceID", "int", kSince150, BuiltIn::kOpenGl},
    {"vert", "gl_BaseVertex", "int", {460}},
    {"vert", "gl_BaseInstance", "int", {460}},
    {"vert", "gl_DrawID", "int", {460}},
    {"vert", "gl_Vertex", "vec4", kSince110, BuiltIn::kCompatibility},
    {"vert", "ftransform()", "vec4", kSince110, BuiltIn::kCompatibility},
    {"vert frag", "gl_Color", "vec4", kSince110, BuiltIn::kCompatibility},
    {"vert frag", "gl_NormalMatrix", "mat3", kSince110, BuiltIn::kCompatibility},
    {"vert frag", "gl_LightSource[1].diffuse", "vec4", kSince110, BuiltIn::kCompatibility},
    {"vert frag", "gl_DepthRange.far", "float", kSince110, BuiltIn::kOpenGl},
    {"tesc tese", "gl_PatchVerticesIn", "int"},
    {"tesc tese frag", "gl_PrimitiveID", "int", {150, 320}},
    {"tesc geom", "gl_InvocationID", "int", {400, 320}},
    {"tesc tese geom", "gl_in[1].gl_Position", "vec4"},
    {"tese", "gl_TessCoord", "vec3"},
    {"geom", "gl_PrimitiveIDIn", "int"},
    {"frag", "gl_FragCoord", "vec4"},
    {"frag", "gl_FrontFacing", "bool"},
    {"frag", "gl_PointCoord", "vec2", {120, 100}},
    {"frag", "gl_SampleID", "int", {400, 320}},
    {"frag", "gl_SamplePosition", "vec2", {400, 320}},
    {"frag", "gl_SampleMaskIn[0]", "int", {400, 320}},
    {"frag", "gl_Layer", "int", {430, 320}},
    {"frag", "gl_HelperInvocation", "bool", kSince450},
    {"comp", "gl_NumWorkGroups", "uvec3"},
    {"comp", "gl_WorkGroupID", "uvec3"},
    {"comp", "gl_WorkGroupSize", "uvec3"},
    {"comp", "gl_LocalInvocationID", "uvec3"},
    {"comp", "gl_GlobalInvocationID", "uvec3"},
    {"comp", "gl_LocalInvocationIndex", "uint"},

    built_in_output("vert tese geom", "gl_Position", "vec4"),
    built_in_output("vert", "gl_PointSize", "float"),
    built_in_output("tesc", "gl_out[gl_InvocationID].gl_Position", "vec4"),
    built_in_output("geom", "gl_Layer", "int"),
    built_in_output("geom", "gl_PrimitiveID", "int"),
    built_in_output("frag", "gl_FragDepth", "float", {110, 300}),
    built_in_output("frag", "gl_SampleMask[0]", "int", {400, 320}),
});

unsigned locations_of(const Type& type) {
  const bool has_long_vectors =
      type.holds([](const Type& part) { return part.numeric.bits == 64 && part.numeric.components > 2; });
  return type.vector_count() * (has_long_vectors ? 2 : 1);
}

}  // namespace

std::string Interface::stage_layout() {
  switch (c_.dialect.stage) {
    case Stage::kTessellationControl: return fmt::format("layout(vertices = {}) out;\n", c_.between(1, 4));
    case Stage::kTessellationEvaluation:
      return fmt::format("layout({}) in;\n", c_.one_of({"triangles", "quads, cw", "isolines, point_mode",
                                                        "triangles, fractional_odd_spacing"}));
    case Stage::kGeometry:
      return fmt::format("layout(triangles) in;\nlayout({}, max_vertices = 64) out;\n",
                         c_.one_of({"points", "line_strip", "triangle_strip"}));
    case Stage::kCompute:
      return fmt::format("layout({}) in;\n", c_.one_of({"local_size_x = 1", "local_size_x = 4, local_size_y = 2"}));
    default: return "";
  }
}

bool Interface::has_vertex_arrays(bool is_input) const {
  return c_.is_in(Stage::kTessellationControl) ||
         (is_input && (c_.is_in(Stage::kTessellationEvaluation) || c_.is_in(Stage::kGeometry)));
}

// Emitting a vertex leaves the outputs undefined, so a geometry shader's integers are written once and never read.
void Interface::add_stage_variable(std::string name, const Type& type, bool is_input, bool is_per_vertex) {
  Place place = {std::move(name), type, is_input ? Place::Access::kReadOnly : Place::Access::kOutput};
  if (is_input && is_per_vertex) place.type = {Type::Kind::kArray, "", {}, kInputVertices, {type}};
  if (!is_input && is_per_vertex) place.text += "[gl_InvocationID]";
  if (!is_input) unwritten.push_back(place);
  if (is_input || type.holds_only_floats() || !c_.is_in(Stage::kGeometry)) c_.scope.push_back(place);
}

void Interface::add_varying(bool is_input) {
  const bool is_attribute = is_input && c_.is_in(Stage::kVertex);
  const bool is_colour = !is_input && c_.is_in(Stage::kFragment);
  const bool is_interpolated = is_input && c_.is_in(Stage::kFragment);
  unsigned& locations = is_input ? input_locations_ : output_locations_;
  Type type = c_.any_type();
  const auto is_unfit = [&](const Type& part) {
    if (!part.is_numeric()) return !c_.offers(kDesktop450) || is_colour || (is_attribute && !part.members.empty());
    const bool fits_size = part.numeric.bits == 32 || (part.numeric.scalar() == Numeric(ValueType::floating(64)) &&
                                                       c_.offers(kDesktop450) && !is_colour);
    return !fits_size || (part.numeric.is_int() && !c_.offers(kSince130));
  };
  if (type.holds(is_unfit) || locations_of(type) > 4 || (c_.has(Feature::kNeighbours) && c_.percent(60))) {
    type = Type::of(kFloat.wide(c_.between(1, 4)));
  }
  if (locations + locations_of(type) > kMaxLocations) return;

  const std::string name = c_.new_name(is_input ? 'a' : 'o');
  const bool is_flat =
      type.holds([](const Type& part) { return part.is_numeric() && part.numeric.scalar() != kFloat; });
  const bool is_patch =
      c_.is_in(is_input ? Stage::kTessellationEvaluation : Stage::kTessellationControl) && c_.percent(40);
  const bool is_per_vertex = has_vertex_arrays(is_input) && !is_patch;
  if (has_buffers()) {
    const bool is_packed = c_.offers(kDesktop450) && type.numeric.bits == 32 && !is_colour && c_.percent(25);
    declarations_ +=
        fmt::format("layout(location = {}{}) ", locations,
                    is_packed ? fmt::format(", component = {}", c_.below(5 - type.numeric.components)) : "");
  }
  locations += locations_of(type);
  if (is_patch) declarations_ += "patch ";
  const bool is_between_stages = !is_attribute && !is_colour;
  const bool is_in_block =
      is_between_stages && c_.offers(kDesktop450) && !is_flat && !type.is_numeric() && c_.percent(40);
  if (is_between_stages && !is_in_block && !is_patch && c_.offers(kSince130)) {
    declarations_ += is_flat ? "flat " : c_.offers(kDesktop400) ? c_.one_of({"", "noperspective ", "centroid "}) : "";
  }
  std::string_view storage = is_input ? "in" : "out";
  if (!c_.offers(kSince130)) storage = is_attribute ? "attribute" : "varying";

  if (is_in_block) {
    Type block = {Type::Kind::kStruct, ""};
    block.add_member("m0", type);
    declarations_ += fmt::format("{} {} {{ {}; }} {}{};\n", storage, c_.new_name('B'), type.declare("m0"), name,
                                 is_per_vertex ? "[]" : "");
    return add_stage_variable(name, block, is_input, is_per_vertex);
  }
  declarations_ += fmt::format("{} {};\n", storage, type.declare(is_per_vertex ? name + "[]" : name));
  add_stage_variable(name, type, is_input, is_per_vertex);
  if (is_interpolated && !is_flat && type.members.empty()) c_.scope.back().access = Place::Access::kInterpolant;
}

void Interface::add_built_ins() {
  const Dialect& dialect = c_.dialect;
  for (const BuiltIn& row : kBuiltIns) {
    const bool has_api = row.api == BuiltIn::kAnyApi ||
                         (row.api == BuiltIn::kCompatibility ? dialect.is_compatibility
                                                             : dialect.is_vulkan() == (row.api == BuiltIn::kVulkan));
    if (!row.stages.contains(name_of(dialect.stage)) || !c_.offers(row.since) || !has_api || c_.percent(65)) continue;
    const std::optional<Numeric> numeric = find_numeric(row.type);
    add_stage_variable(std::string(row.name), numeric ? Type::of(*numeric) : *find_matrix(row.type), !row.is_output,
                       /*is_per_vertex=*/false);
  }
}

void Interface::add_distances() {
  const auto floats = [](unsigned count) { return Type::array(Type::of(kFloat), count); };
  if (c_.is_in(Stage::kTessellationControl) || c_.is_in(Stage::kTessellationEvaluation)) {
    const bool is_input = c_.is_in(Stage::kTessellationEvaluation);
    if (c_.percent(70)) add_stage_variable("gl_TessLevelOuter", floats(4), is_input, /*is_per_vertex=*/false);
    if (c_.percent(50)) add_stage_variable("gl_TessLevelInner", floats(2), is_input, /*is_per_vertex=*/false);
  }
  for (const bool is_input : {true, false}) {
    if (c_.is_in(is_input ? Stage::kVertex : Stage::kFragment)) continue;
    const bool is_per_vertex = has_vertex_arrays(is_input);
    const bool is_in_block = c_.offers(kDesktop450) && !c_.is_in(Stage::kFragment);
    if ((!is_in_block && has_vertex_arrays(/*is_input=*/true)) || c_.percent(20)) continue;

    Type block = {Type::Kind::kStruct, ""};
    const unsigned clipping = c_.between(c_.offers(kDesktop450) ? 0 : 1, kMaxDistances);
    if (clipping > 0) block.add_member("gl_ClipDistance", floats(clipping));
    if (clipping == 0 || (clipping < kMaxDistances && c_.offers(kDesktop450) && c_.percent(50))) {
      block.add_member("gl_CullDistance", floats(c_.between(1, kMaxDistances - clipping)));
    }
    const std::string_view storage = is_input ? "in" : "out";
    const std::string instance = is_per_vertex ? fmt::format("gl_{}", storage) : "";
    if (is_in_block) declarations_ += fmt::format("{} gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; ", storage);
    for (unsigned index = 0; index < block.length; ++index) {
      const std::string member = block.parts[index].declare(block.members[index]);
      declarations_ += is_in_block ? member + "; " : fmt::format("{} {};\n", storage, member);
      if (!is_per_vertex) add_stage_variable(block.members[index], block.parts[index], is_input, is_per_vertex);
    }
    if (is_in_block) declarations_ += is_per_vertex ? fmt::format("}} {}[];\n", instance) : "};\n";
    if (is_per_vertex) add_stage_variable(instance, block, is_input, is_per_vertex);
  }
}

}  // namespace shakedown::fuzz::glsl
