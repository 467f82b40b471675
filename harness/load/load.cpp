// Tells a file's language from its name.

#include "harness/load/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/limits.h"
#include "harness/load/languages.h"
#include "harness/load/plain_text.h"

namespace shakedown {
namespace {

struct OtherStage {
  std::string_view extension;
  std::string_view name;
};

constexpr auto kOtherStages = std::to_array<OtherStage>({
    {"rgen", "ray generation"},
    {"rint", "ray intersection"},
    {"rahit", "ray any-hit"},
    {"rchit", "ray closest-hit"},
    {"rmiss", "ray miss"},
    {"rcall", "ray callable"},
    {"mesh", "mesh"},
    {"task", "task"},
});

const OtherStage* find_other_stage(std::string_view extension) {
  const auto* found = std::ranges::find(kOtherStages, extension, &OtherStage::extension);
  return found == kOtherStages.end() ? nullptr : found;
}

bool names_a_stage(std::string_view extension) {
  return find_stage(extension).has_value() || find_other_stage(extension) != nullptr;
}

// In lower case, without the dot. That of "a.frag.glsl" is "frag".
std::string extension_of(std::string_view path) {
  std::string name(path.substr(path.rfind('/') + 1));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  constexpr std::string_view kGlsl = ".glsl";
  const bool is_glsl = name.ends_with(kGlsl);
  if (is_glsl) name.resize(name.size() - kGlsl.size());
  const size_t dot = name.rfind('.');
  const std::string extension = dot == std::string::npos ? "" : name.substr(dot + 1);
  return is_glsl && !names_a_stage(extension) ? "glsl" : extension;
}

Expected<Stage> stage_of(std::string_view extension, const LoadOptions& options) {
  if (options.stage) return *options.stage;
  if (const std::optional<Stage> stage = find_stage(extension)) return *stage;
  if (const OtherStage* other = find_other_stage(extension)) {
    return unsupported(fmt::format("{} shaders (.{})", other->name, extension));
  }
  return invalid(
      "cannot tell the kind of shader from the file's name: end it in .vert, .tesc, .tese, .geom, .frag, .comp, .spv, "
      ".spvasm or .shader_test, or give --stage for GLSL");
}

}  // namespace

bool is_shader_file(std::string_view path) {
  const std::string extension = extension_of(path);
  return names_a_stage(extension) || extension == "spv" || extension == "spvasm" || extension == "shader_test";
}

Expected<Input> identify(std::string_view path, std::string_view contents, const LoadOptions& options) {
  if (contents.size() > limits::kFileBytes) {
    return unsupported(fmt::format("the file is past the file size limit of {} MiB", limits::kFileBytes >> 20));
  }
  const std::string extension = extension_of(path);
  if (extension == "spv" || loading::has_spirv_magic(contents)) {
    return Input{Input::Kind::kBinary, std::string(path), std::string(contents)};
  }
  Input input{Input::Kind::kGlsl, std::string(path), ""};
  if (extension == "spvasm") {
    input.kind = Input::Kind::kAssembly;
  } else if (extension == "shader_test") {
    input.kind = Input::Kind::kScript;
  } else if (const Expected<Stage> stage = stage_of(extension, options)) {
    input.stage = *stage;
  } else {
    return std::unexpected(stage.error());
  }

  Expected<std::string> text = loading::plain_text(path, contents);
  if (!text) return std::unexpected(text.error());
  if (text->find_first_not_of(" \t\n") == std::string::npos) {
    return invalid(fmt::format("{}:1:1: the file is empty", path));
  }
  input.contents = std::move(*text);
  return input;
}

Expected<Words> load(const Input& input, const LoadOptions& options) {
  switch (input.kind) {
    case Input::Kind::kBinary: return loading::load_binary(input.contents, options);
    case Input::Kind::kAssembly: return loading::load_assembly(input.path, input.contents, options);
    case Input::Kind::kGlsl: return loading::load_glsl(input.path, input.contents, input.stage, options);
    case Input::Kind::kScript: break;
  }
  return unsupported("a piglit script (.shader_test) is not one module");
}

Expected<Words> load(std::string_view path, std::string_view contents, const LoadOptions& options) {
  const Expected<Input> input = identify(path, contents, options);
  return input ? load(*input, options) : std::unexpected(input.error());
}

}  // namespace shakedown
