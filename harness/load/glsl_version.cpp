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

struct Line {
  std::string text;  // With a space for each comment.
  size_t end;
};

Line line_from(std::string_view text, size_t at) {
  std::string line;
  while (at < text.size() && text[at] != '\n' && !text.substr(at).starts_with("//")) {
    const size_t close = text.substr(at).starts_with("/*") ? text.find("*/", at + 2) : std::string_view::npos;
    line += close == std::string_view::npos ? text[at] : ' ';
    at = close == std::string_view::npos ? at + 1 : close + 2;
  }
  return {line, at};
}

// glslang takes a guess at any other, and may then print pages of its built-ins on standard output.
bool exists(const GlslVersion& version) {
  constexpr auto kDesktop = std::to_array<unsigned>({110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460});
  constexpr auto kEs = std::to_array<unsigned>({300, 310, 320});
  constexpr unsigned kFirstWithProfiles = 150;
  if (version.profile == "es") return std::ranges::count(kEs, version.number) != 0;
  const bool is_desktop = std::ranges::count(kDesktop, version.number) != 0;
  if (version.profile.empty()) return is_desktop || version.is_es();
  return is_desktop && version.number >= kFirstWithProfiles &&
         (version.profile == "core" || version.profile == "compatibility");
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

Expected<GlslVersion> take_version(std::string_view path, std::string& text) {
  const size_t start = skip_space_and_comments(text);
  if (start == text.size() || text[start] != '#') return GlslVersion();
  const Line line = line_from(text, start + 1);
  const std::vector<std::string_view> tokens = split(line.text, " \t");
  if (tokens.empty() || tokens[0] != "version") return GlslVersion();

  GlslVersion version{.number = 0, .profile = std::string(tokens.size() == 3 ? tokens[2] : "")};
  version.line += std::ranges::count(std::string_view(text).substr(0, start), '\n');
  if (tokens.size() >= 2 && tokens.size() <= 3 && tokens[1].size() == 3) {
    std::from_chars(tokens[1].data(), tokens[1].data() + tokens[1].size(), version.number);
  }
  if (!exists(version)) {
    return invalid(fmt::format("{}:{}: '#{}' names no version of GLSL", path, version.line, line.text));
  }
  for (size_t at = start; at < line.end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  return version;
}

unsigned first_version_with(Stage stage, const GlslVersion& version) {
  if (stage == Stage::kVertex || stage == Stage::kFragment) return 0;
  if (version.is_es()) return 310;
  return stage == Stage::kCompute ? 420 : 150;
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
