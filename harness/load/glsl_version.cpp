#include "harness/load/glsl_version.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "harness/load/text.h"

namespace shakedown::loading {
namespace {

size_t skip_space_and_comments(std::string_view text) {
  size_t at = 0;
  while ((at = text.find_first_not_of(" \t\n", at)) != std::string_view::npos) {
    const bool is_block = text.substr(at).starts_with("/*");
    if (!is_block && !text.substr(at).starts_with("//")) return at;
    const std::string_view closer = is_block ? "*/" : "\n";
    at = text.find(closer, at + 2);
    if (at == std::string_view::npos) break;
    at += closer.size();
  }
  return text.size();
}

bool is_in_identifier(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

bool mentions(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_in_identifier(text[at - 1])) && (end == text.size() || !is_in_identifier(text[end])))
      return true;
  }
  return false;
}

// State that the fixed-function pipeline gave or took. Each becomes an ordinary variable, named without "gl_".
struct LegacyVariable {
  std::string_view name;
  std::string_view type;
  std::string_view in_vertex;  // Its storage in that stage; empty if it is not there.
  std::string_view in_fragment;
};

constexpr auto kLegacyVariables = std::to_array<LegacyVariable>({
    {"gl_Vertex", "vec4", "in", ""},
    {"gl_Normal", "vec3", "in", ""},
    {"gl_FogCoord", "float", "in", ""},
    {"gl_MultiTexCoord0", "vec4", "in", ""},
    {"gl_MultiTexCoord1", "vec4", "in", ""},
    {"gl_Color", "vec4", "in", "in"},
    {"gl_SecondaryColor", "vec4", "in", "in"},
    {"gl_ClipVertex", "vec4", "out", ""},
    {"gl_FrontColor", "vec4", "out", ""},
    {"gl_BackColor", "vec4", "out", ""},
    {"gl_FrontSecondaryColor", "vec4", "out", ""},
    {"gl_BackSecondaryColor", "vec4", "out", ""},
    {"gl_TexCoord", "vec4[8]", "out", "in"},
    {"gl_FogFragCoord", "float", "out", "in"},
    {"gl_FragColor", "vec4", "", "out"},
    {"gl_FragData", "vec4[8]", "", "out"},
    {"gl_ModelViewMatrix", "mat4", "uniform", "uniform"},
    {"gl_ProjectionMatrix", "mat4", "uniform", "uniform"},
    {"gl_ModelViewProjectionMatrix", "mat4", "uniform", "uniform"},
    {"gl_NormalMatrix", "mat3", "uniform", "uniform"},
    {"gl_TextureMatrix", "mat4[8]", "uniform", "uniform"},
    {"gl_ClipPlane", "vec4[8]", "uniform", "uniform"},
});

struct Rename {
  std::string_view from;
  std::string_view to;
};

constexpr auto kRenames = std::to_array<Rename>({
    {"ftransform", "() (gl_ModelViewProjectionMatrix * gl_Vertex)"},
    {"attribute", " in"},
    {"texture1D", " texture"},
    {"texture2D", " texture"},
    {"texture3D", " texture"},
    {"textureCube", " texture"},
    {"texture2DRect", " texture"},
    {"texture1DProj", " textureProj"},
    {"texture2DProj", " textureProj"},
    {"texture3DProj", " textureProj"},
    {"texture1DLod", " textureLod"},
    {"texture2DLod", " textureLod"},
    {"texture3DLod", " textureLod"},
    {"textureCubeLod", " textureLod"},
    {"texture2DProjLod", " textureProjLod"},
    {"shadow1D", "(map, at) vec4(texture(map, at))"},
    {"shadow2D", "(map, at) vec4(texture(map, at))"},
    {"sampler", " sampler_"},  // An ordinary name in OpenGL, and a keyword in Vulkan.
});

}  // namespace

std::string GlslVersion::directive() const { return fmt::format("#version {} {}\n", number, profile); }

std::optional<GlslVersion> take_version(std::string& text) {
  const size_t start = skip_space_and_comments(text);
  const std::string_view rest = std::string_view(text).substr(start);
  const std::string_view line = rest.substr(0, rest.find_first_of("\n/"));
  const std::vector<std::string_view> tokens = split(line, "# \t");
  if (!line.starts_with('#') || tokens.empty() || tokens[0] != "version") {
    const bool comes_later = rest.contains("#version") || rest.contains("# version");
    return comes_later ? std::nullopt : std::optional(GlslVersion());
  }
  if (tokens.size() < 2 || tokens.size() > 3 || std::ranges::count(line, '#') != 1) return std::nullopt;

  GlslVersion version{.profile = std::string(tokens.size() == 3 ? tokens[2] : "")};
  const char* end = tokens[1].data() + tokens[1].size();
  if (std::from_chars(tokens[1].data(), end, version.number) != std::from_chars_result{end, {}}) return std::nullopt;
  text.replace(start, line.size(), line.size(), ' ');
  return version;
}

GlslVersion version_for_spirv(const GlslVersion& version) {
  if (version.is_es()) return {std::max(version.number, 310U), "es"};
  return {std::max(version.number, 140U), version.profile == "compatibility" ? "" : version.profile};
}

bool enables_arb_extension(std::string_view text) {
  return std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
    if (!line.contains("GL_ARB_")) return false;
    const std::vector<std::string_view> tokens = split(line, "#: \t");
    return tokens.size() >= 3 && tokens[0] == "extension" && tokens[2] != "disable";
  });
}

std::string legacy_definitions(const GlslVersion& version, Stage stage, std::string_view text) {
  std::string definitions = fmt::format("#define varying {}\n", stage == Stage::kFragment ? "in" : "out");
  for (const Rename& rename : kRenames) {
    if (mentions(text, rename.from)) definitions += fmt::format("#define {}{}\n", rename.from, rename.to);
  }
  for (const LegacyVariable& variable : kLegacyVariables) {
    const std::string_view storage = stage == Stage::kFragment ? variable.in_fragment : variable.in_vertex;
    if (storage.empty() || (!mentions(text, variable.name) && !mentions(definitions, variable.name))) continue;
    definitions += fmt::format("#define {0} legacy_{1}\n{2} {3}{4} legacy_{1};\n", variable.name,
                               variable.name.substr(3), storage, version.is_es() ? "mediump " : "", variable.type);
  }
  return definitions;
}

}  // namespace shakedown::loading
