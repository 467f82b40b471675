// GLSL of either flavour to SPIR-V for Vulkan. Nothing in a file says which flavour it is, so:
//
//   1. It is compiled as Vulkan's GLSL.
//   2. Failing that, it is checked as OpenGL's. If it is neither, it is invalid.
//   3. OpenGL's is compiled under relaxed Vulkan rules. If that fails it is unsupported, as it is known to be legal.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/load/glsl_version.h"
#include "harness/load/glslang.h"
#include "harness/load/languages.h"
#include "harness/load/text.h"
#include "harness/load/tools.h"
#include "harness/load/validation.h"

namespace shakedown::loading {
namespace {

constexpr uint32_t kLowestVersion = 0x00010300;
constexpr uint32_t kVersionStep = 0x100;

// What glslang says of a feature that needs a later SPIR-V.
constexpr auto kVersionComplaints = std::to_array<std::string_view>({"targeted SPIR-V version", "requires SPIR-V 1."});

// Errors that are no fault of the shader's.
constexpr auto kBeyondGlslang = std::to_array<std::string_view>({
    "extension not supported",
    "Missing functionality",
    "past the file size limit",
});

bool is_macro(std::string_view macro) {
  const std::string_view name = macro.substr(0, macro.find_first_of("=("));
  constexpr std::string_view kLetters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return name.find_first_not_of("0123456789") == 0 && name.find_first_not_of(kLetters) == std::string_view::npos &&
         macro.find_first_of("\r\n") == std::string_view::npos;
}

// -D, and leave to use #include.
Expected<std::string> directives_for(std::string_view text, const LoadOptions& options) {
  std::string directives = text.contains("include") ? "#extension GL_GOOGLE_include_directive : enable\n" : "";
  for (const std::string_view macro : options.macros) {
    if (!is_macro(macro)) return invalid(fmt::format("-D '{}': a macro is NAME or NAME=VALUE, on one line", macro));
    const size_t equals = macro.find('=');
    directives += fmt::format("#define {} {}\n", macro.substr(0, equals),
                              equals == std::string_view::npos ? "1" : macro.substr(equals + 1));
  }
  return directives;
}

// For the lowest version of SPIR-V that glslang accepts.
std::expected<Words, GlslError> compile(const GlslSource& source, Dialect dialect, const LoadOptions& options) {
  for (uint32_t version = kLowestVersion;; version += kVersionStep) {
    std::expected<Words, GlslError> words = run_glslang(source, dialect, version, options);
    if (words || version == kNewestVersion || !contains_any(words.error().message, kVersionComplaints)) return words;
  }
}

std::optional<GlslError> opengl_error(const GlslSource& source, const LoadOptions& options) {
  std::expected<Words, GlslError> checked = run_glslang(source, Dialect::kOpenGl, 0, options);
  if (!checked && checked.error().message.contains("only allowed when generating SPIR-V")) {
    checked = run_glslang(source, Dialect::kOpenGlSpirv, 0, options);
  }
  return checked ? std::nullopt : std::optional(std::move(checked.error()));
}

Expected<Words> validated(Words words, const LoadOptions& options) {
  if (const Expected<void> verdict = options.validate ? validate(words) : Expected<void>(); !verdict) {
    return unsupported("glslang makes no valid Vulkan module of this shader: " + verdict.error().message);
  }
  return words;
}

}  // namespace

Expected<Words> load_glsl(std::string_view path, std::string_view text, Stage stage, const LoadOptions& options) {
  const Expected<std::string> directives = directives_for(text, options);
  if (!directives) return std::unexpected(directives.error());

  // The directive moves to the front, as glslang allows not even a comment before it in GLSL ES.
  GlslSource source{.path = path, .stage = stage, .prologue = "", .text = std::string(text)};
  const std::optional<GlslVersion> version = take_version(source.text);
  if (version) source.prologue = version->directive() + *directives;
  const GlslVersion written = version.value_or(GlslVersion());
  const GlslVersion raised = version_for_spirv(written);

  std::expected<Words, GlslError> words = std::unexpected(GlslError());
  if (!version || raised == written) words = compile(source, Dialect::kVulkan, options);

  // Before version 4.20 glslang takes these for Vulkan too, and makes outputs with no location of them.
  const bool may_have_legacy_output = text.contains("gl_FragColor") || text.contains("gl_FragData");
  if (words && !may_have_legacy_output) return validated(std::move(*words), options);
  if (words && validate(*words)) return std::move(*words);

  if (const std::optional<GlslError> error = words ? std::nullopt : opengl_error(source, options)) {
    // The flavour that got further is the one that was meant.
    const bool is_opengl = words.error().message.empty() || error->line > words.error().line;
    const std::string& message = is_opengl ? error->message : words.error().message;
    return contains_any(message, kBeyondGlslang) ? unsupported(message) : invalid(message);
  }

  if (raised.number != written.number && text.contains("__VERSION__")) {
    return unsupported(
        fmt::format("{}: __VERSION__ in GLSL {}, which glslang makes no SPIR-V of", path, written.number));
  }
  source.prologue = raised.directive() + *directives + legacy_definitions(written, stage, text);
  words = compile(source, Dialect::kRelaxedVulkan, options);
  if (!words) return unsupported("legal in OpenGL, but glslang makes no SPIR-V of it: " + words.error().message);
  return validated(std::move(*words), options);
}

}  // namespace shakedown::loading
