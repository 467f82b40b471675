// Tells a file's language from its name.

#include "harness/load/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/limits.h"
#include "harness/load/languages.h"
#include "harness/load/text.h"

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
      "cannot tell the kind of shader from the file's name: end it in .vert, .tesc, .tese, .geom, .frag, .comp, .spv "
      "or .spvasm, or give --stage for GLSL");
}

}  // namespace

bool is_shader_file(std::string_view path) {
  const std::string extension = extension_of(path);
  return names_a_stage(extension) || extension == "spv" || extension == "spvasm" || extension == "shader_test";
}

Expected<Words> load(std::string_view path, std::string_view contents, const LoadOptions& options) {
  if (contents.size() > limits::kFileBytes) {
    return unsupported(fmt::format("the file is past the file size limit of {} MiB", limits::kFileBytes >> 20));
  }
  const std::string extension = extension_of(path);
  if (extension == "shader_test") return unsupported("piglit scripts (.shader_test)");
  if (extension == "spv" || loading::has_spirv_magic(contents)) return loading::load_binary(contents, options);

  const bool is_assembly = extension == "spvasm";
  const Expected<Stage> stage = stage_of(extension, options);
  if (!is_assembly && !stage) return std::unexpected(stage.error());

  const Expected<std::string> text = loading::plain_text(path, contents);
  if (!text) return std::unexpected(text.error());
  if (text->find_first_not_of(" \t\n") == std::string::npos) {
    return invalid(fmt::format("{}:1:1: the file is empty", path));
  }
  return is_assembly ? loading::load_assembly(path, *text, options) : loading::load_glsl(path, *text, *stage, options);
}

}  // namespace shakedown
