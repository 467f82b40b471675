#include "harness/piglit/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "harness/piglit/limits.h"
#include "harness/piglit/words.h"

namespace shakedown::piglit {
namespace {

struct Section {
  Line heading;
  std::string_view text;

  LineReader lines() const { return LineReader(text, heading.number + 1); }

  std::string_view name() const {
    const size_t end = heading.text.find(']');
    if (end == std::string_view::npos) malformed(heading, "the section's name has no `]`");
    return heading.text.substr(0, end + 1);
  }
};

struct ShaderSection {
  std::string_view name;
  Stage stage;
  bool is_passthrough = false;

  bool can_be_run() const { return stage == Stage::kVertex || stage == Stage::kFragment || stage == Stage::kCompute; }
};

constexpr auto kShaderSections = std::to_array<ShaderSection>({
    {"[vertex shader]", Stage::kVertex},
    {"[vertex shader passthrough]", Stage::kVertex, true},
    {"[fragment shader]", Stage::kFragment},
    {"[compute shader]", Stage::kCompute},
    {"[tessellation control shader]", Stage::kTessellationControl},
    {"[tessellation evaluation shader]", Stage::kTessellationEvaluation},
    {"[geometry shader]", Stage::kGeometry},
});

struct Requirements {
  int version = 110;
  bool is_es = false;
  WindowSize window;
};

// What comes before the first one is a comment.
std::vector<Section> sections_of(std::string_view text) {
  std::vector<Section> sections;
  LineReader lines(text);
  while (const std::optional<Line> line = lines.next()) {
    if (!line->text.starts_with('[')) continue;
    if (!sections.empty()) sections.back().text.remove_suffix(text.end() - line->text.begin());
    if (sections.size() == kMaxSections) lacking(*line, fmt::format("a script of over {} sections", kMaxSections));
    sections.push_back({*line, lines.rest()});
  }
  return sections;
}

[[noreturn]] void cannot_meet(const Line& line) { lacking(line, fmt::format("the requirement `{}`", trim(line.text))); }

// Reads what follows "GL" or "GLSL", and gives the version times 100.
int least_version(WordReader& words, double newest) {
  if (!words.accept(">=") && !words.accept("==")) cannot_meet(words.line());
  const double version = words.real();
  if (!(version >= 1 && version <= newest)) cannot_meet(words.line());
  return static_cast<int>(std::lround(version * 100));
}

int window_side(WordReader& words) {
  const uint32_t side = words.count("a size");
  if (side == 0) malformed(words.line(), "the window is empty");
  if (side > kMaxWindowSide) lacking(words.line(), fmt::format("a window of over {} pixels a side", kMaxWindowSide));
  return static_cast<int>(side);
}

// Extensions and limits are taken as met. A shader that needs an extension that we lack is refused by the front end.
void require(const Line& line, Requirements& requirements) {
  WordReader words(line);
  if (words.at_end()) return;
  if (words.accept("GLSL")) {
    requirements.is_es = words.accept("ES");
    requirements.version = least_version(words, requirements.is_es ? 3.2 : 4.6);
  } else if (words.accept("GL ES")) {
    least_version(words, 3.2);
  } else if (words.accept("GL CORE") || words.accept("GL COMPAT") || words.accept("GL")) {
    least_version(words, 4.6);
  } else if (words.accept("SIZE")) {
    requirements.window = {window_side(words), window_side(words)};
  } else if (!words.accept("INT") && !words.accept("rlimit") && !words.word("a requirement").starts_with("GL_")) {
    cannot_meet(line);
  }
}

glsl::Source source_of(std::string_view path, const Section& section, bool is_passthrough, const Requirements& needs) {
  glsl::Source source = {.path = std::string(path), .text = {}, .first_line = section.heading.number + 1};
  if (is_passthrough) {
    source.text = fmt::format("{} vec4 piglit_vertex; void main() {{ gl_Position = piglit_vertex; }}\n",
                              needs.version >= 130 ? "in" : "attribute");
  } else {
    source.text = section.text;
    if (!source.text.empty() && !source.text.ends_with('\n')) source.text += '\n';
  }
  if (!source.text.contains("#version ")) {
    source.text.insert(0,
                       fmt::format("#version {}{}\n", needs.version, needs.is_es && needs.version > 100 ? " es" : ""));
    --source.first_line;
  }
  return source;
}

Script read_script(std::string_view path, std::string_view text) {
  const std::vector<Section> sections = sections_of(text);
  Requirements requirements;
  for (const Section& section : sections) {
    if (section.name() != "[require]") continue;
    LineReader lines = section.lines();
    while (const std::optional<Line> line = lines.next()) require(*line, requirements);
  }

  Script script;
  script.window = requirements.window;
  std::vector<LineReader> commands;
  for (const Section& section : sections) {
    const auto* shader = std::ranges::find(kShaderSections, section.name(), &ShaderSection::name);
    if (shader != kShaderSections.end() && shader->can_be_run()) {
      if (script.shaders[shader->stage].size() == kMaxShadersInStage) {
        lacking(section.heading, fmt::format("a stage of over {} shaders", kMaxShadersInStage));
      }
      script.shaders[shader->stage].push_back(source_of(path, section, shader->is_passthrough, requirements));
    } else if (section.name() == "[test]") {
      commands.push_back(section.lines());
    } else if (section.name() != "[require]") {
      lacking(section.heading, fmt::format("the section {}", section.name()));
    }
  }
  script.test = parse_test(commands, script.window);
  if (script.shaders.empty() && script.test.commands.empty()) {
    malformed({.text = {}, .number = 1}, "the script has no shader and no command");
  }
  return script;
}

std::multimap<Stage, glsl::Source> read_shaders(std::string_view path, std::string_view text) {
  const std::vector<Section> sections = sections_of(text);
  Requirements requirements;
  for (const Section& section : sections) {
    if (section.name() != "[require]") continue;
    LineReader lines = section.lines();
    while (const std::optional<Line> line = lines.next()) {
      if (WordReader(*line).accept("GLSL") && !line->text.contains('<')) require(*line, requirements);
    }
  }
  std::multimap<Stage, glsl::Source> shaders;
  for (const Section& section : sections) {
    const auto* shader = std::ranges::find(kShaderSections, section.name(), &ShaderSection::name);
    if (shader == kShaderSections.end() || shader->is_passthrough) continue;
    shaders.emplace(shader->stage, source_of(path, section, /*is_passthrough=*/false, requirements));
  }
  return shaders;
}

}  // namespace

Expected<Script> parse_script(std::string_view path, std::string_view text) {
  try {
    return read_script(path, text);
  } catch (const Refusal& refusal) {
    return std::unexpected(refusal.in_file(path));
  }
}

Expected<std::multimap<Stage, glsl::Source>> shaders_in_script(std::string_view path, std::string_view text) {
  try {
    return read_shaders(path, text);
  } catch (const Refusal& refusal) {
    return std::unexpected(refusal.in_file(path));
  }
}

}  // namespace shakedown::piglit
