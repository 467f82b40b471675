// GLSL of either flavour to SPIR-V for Vulkan. Nothing in a file says which flavour it is, so:
//
//   1. It is compiled as Vulkan's GLSL.
//   2. Failing that, it is checked as OpenGL's. If it is neither, it is invalid.
//   3. OpenGL's is compiled under relaxed Vulkan rules. If that fails it is unsupported, as it is known to be legal.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/support/limits.h"
#include "harness/crash.h"
#include "harness/load/glsl_source.h"
#include "harness/load/glsl_version.h"
#include "harness/load/glslang.h"
#include "harness/load/instructions.h"
#include "harness/load/languages.h"
#include "harness/load/module_limits.h"
#include "harness/load/text.h"
#include "harness/load/tools.h"
#include "harness/load/validation.h"

namespace shakedown::loading {
namespace {

constexpr uint32_t kLowestVersion = 0x00010300;
constexpr uint32_t kVersionStep = 0x100;

// What glslang says of a feature that needs a later SPIR-V. The last is of subgroupBroadcast().
constexpr auto kVersionComplaints = std::to_array<std::string_view>({
    "targeted SPIR-V version",
    "requires at least SPIR-V",
    "'id' : argument must be compile-time constant",
});

// Errors that are no fault of the shader's.
constexpr auto kBeyondGlslang = std::to_array<std::string_view>({
    "extension not supported", "Missing functionality", "past the file size limit",
    "memory exhausted",  // Its parser's stack, which limits nesting.
});

// OpenGL links several shaders into one stage, and another of them may supply these.
constexpr auto kMissingParts = std::to_array<std::string_view>({
    "Missing entry point",
    "No function definition",
    "At least one shader must specify",
});

// glslang takes many an ARB extension's name, but has its features only in the versions that made them core.
constexpr auto kFeatureComplaints = std::to_array<std::string_view>({
    "not supported with this profile",
    "not supported for this version",
    "no matching overloaded function",
    "undeclared identifier",
    "Reserved word",
    "unexpected IDENTIFIER",
});
constexpr unsigned kVersionWithArbFeatures = 450;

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

std::unexpected<Rejection> reject(const GlslError& error) {
  if (contains_any(error.message, kMissingParts)) {
    return unsupported(error.message + " (a stage that is spread over several files)");
  }
  return contains_any(error.message, kBeyondGlslang) ? unsupported(error.message) : invalid(error.message);
}

// OpenGL sets a sampler or an image through its location. glslang keeps that, and Vulkan forbids it.
Words without_handle_locations(const Words& words) {
  const Instructions instructions = instructions_of(words);
  std::unordered_set<uint32_t> handles;
  for (const Instruction& instruction : instructions) {
    const auto storage = static_cast<spv::StorageClass>(instruction.word(3));
    if (instruction.opcode() == spv::Op::OpVariable && storage == spv::StorageClass::UniformConstant) {
      handles.insert(instruction.word(2));
    }
  }
  Words kept(words.begin(), words.begin() + kHeaderWords);
  kept.reserve(words.size());
  for (const Instruction& instruction : instructions) {
    const bool is_dropped = instruction.opcode() == spv::Op::OpDecorate && handles.contains(instruction.word(1)) &&
                            static_cast<spv::Decoration>(instruction.word(2)) == spv::Decoration::Location;
    if (!is_dropped) kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
  }
  return kept;
}

// glslang has no limits of its own. It searches lists for each constant and each call, recurses down each chain,
// and walks each type member by member.
struct GlslangLimit {
  size_t glsl::Census::* count;
  size_t most;
  std::string_view what;
};

constexpr auto kGlslangLimits = std::to_array<GlslangLimit>({
    {&glsl::Census::tokens, size_t{1} << 18, "tokens"},
    {&glsl::Census::numbers, 12'000, "different numbers"},
    {&glsl::Census::functions, 4096, "functions"},
    {&glsl::Census::longest_chain, 4096, "operators in one statement or specialisation constant"},
    {&glsl::Census::type_members, limits::kTypeMembers, "members in one type"},
    {&glsl::Census::type_depth, limits::kTypeDepth, "levels of structs"},
});

// Where nothing could be counted, the most that text of this length is likely to hold.
glsl::Census guess_census(const glsl::Source& source, const LoadOptions& options) {
  size_t bytes = source.text.size();
  for (const IncludedFile& file : find_included_files(source.path, source.text, options)) bytes += file.contents.size();
  glsl::Census census = {.tokens = bytes / 4, .numbers = bytes / 8, .may_be_read_otherwise = true};
  for (const auto& [count, most, what] : kGlslangLimits) census.*count = std::min(census.*count, most);
  return census;
}

// Any other error that our preprocessor finds is left for glslang to find too.
Expected<glsl::Census> measure_for_glslang(const glsl::Source& source, Stage stage, const LoadOptions& options) {
  Expected<glsl::Census> census = census_of(source, stage, options);
  if (!census) return is_past_a_limit(census.error()) ? census : guess_census(source, options);
  for (const auto& [count, most, what] : kGlslangLimits) {
    if ((*census).*count <= most) continue;
    return unsupported(fmt::format("{}: the shader is over the limit of {} {} for glslang", source.path, most, what));
  }
  // Only one flavour was counted, and glslang may be given both.
  census->may_be_read_otherwise |= source.text.contains("VULKAN");
  for (const IncludedFile& file : find_included_files(source.path, source.text, options))
    census->may_be_read_otherwise |= file.contents.contains("VULKAN");
  return census;
}

// Tokens do not show how large a value is. Unless our front end has seen that, and in the text that glslang will see,
// glslang gets several times what a shader of this size takes.
std::optional<Allowance> allowance_for(const glsl::Census& census, const LoadOptions& options) {
  using namespace std::chrono_literals;
  if (options.roads != Roads::kGlslang && !census.may_be_read_otherwise) return std::nullopt;
  const auto time = 500ms + census.tokens * 20us + census.numbers * census.numbers * 20ns;
  const int slack = has_sanitizers() ? 3 : 1;
  return Allowance{std::chrono::duration_cast<std::chrono::milliseconds>(time * slack), (size_t{512} << 20) * slack};
}

std::string name_of_limit(Overrun overrun, const Allowance& allowance) {
  if (overrun == Overrun::kTime) return fmt::format("{} ms of processor time", allowance.time.count());
  return overrun == Overrun::kMemory ? fmt::format("{} MiB of memory", allowance.bytes >> 20) : "the stack";
}

class GlslLoader {
 public:
  GlslLoader(GlslSource source, std::string directives, const LoadOptions& options, std::optional<Allowance> allowance)
      : source_(std::move(source)), directives_(std::move(directives)), options_(options), allowance_(allowance) {}

  Expected<Words> load(const GlslVersion& version) {
    Expected<Words> words = load_either_flavour(version);
    if (passed_limit_.empty()) return words;
    return unsupported(fmt::format("{}: the shader is over the limit of {} for glslang", source_.path, passed_limit_));
  }

 private:
  // The directive has been taken from the text, as glslang allows not even a comment before it in GLSL ES.
  Expected<Words> load_either_flavour(const GlslVersion& version) {
    if (const unsigned first = first_version_with(source_.stage, version); version.number < first) {
      const std::string message = fmt::format("{}:{}: a .{} shader must begin with #version {} or later", source_.path,
                                              version.line, name_of(source_.stage), first);
      return load_with_arb_features(version, {message});
    }
    source_.prologue = version.directive() + directives_;
    std::optional<GlslError> vulkan_error;
    if (version_for_spirv(version).directive() == version.directive()) {
      GlslangResult words = compile(Dialect::kVulkan);
      if (words)
        return has_legacy_output(*words) ? load_opengl(version, version_for_spirv(version)) : validated(*words);
      vulkan_error = std::move(words.error());
    }
    const std::optional<GlslError> error = opengl_error();
    if (!error) return load_opengl(version, version_for_spirv(version));

    // The flavour that got further is the one that was meant.
    const GlslError& meant = vulkan_error && vulkan_error->line >= error->line ? *vulkan_error : *error;
    return contains_any(error->message, kFeatureComplaints) ? load_with_arb_features(version, meant) : reject(meant);
  }

  // Once a run has passed a limit, all fail.
  GlslangResult run(Dialect dialect, uint32_t spirv_version) {
    if (!allowance_) return run_glslang(source_, dialect, spirv_version, options_);
    if (passed_limit_.empty()) {
      auto result = run_glslang_confined(source_, dialect, spirv_version, options_, *allowance_);
      if (result) return std::move(*result);
      passed_limit_ = name_of_limit(result.error(), *allowance_);
    }
    return std::unexpected(GlslError());
  }

  // For the lowest version of SPIR-V that glslang accepts.
  GlslangResult compile(Dialect dialect) {
    for (uint32_t version = kLowestVersion;; version += kVersionStep) {
      GlslangResult words = run(dialect, version);
      if (words || version == kNewestVersion || !contains_any(words.error().message, kVersionComplaints)) return words;
    }
  }

  // Before version 4.20 glslang takes these for Vulkan too, and makes outputs with no location of them.
  bool has_legacy_output(const Words& words) const {
    return (source_.text.contains("gl_FragColor") || source_.text.contains("gl_FragData")) && !validate(words);
  }

  std::optional<GlslError> opengl_error() {
    GlslangResult checked = run(Dialect::kOpenGl, 0);
    if (!checked && checked.error().message.contains("only allowed when generating SPIR-V")) {
      checked = run(Dialect::kOpenGlSpirv, 0);
    }
    return checked ? std::nullopt : std::optional(std::move(checked.error()));
  }

  // `error` stands, unless the shader enables an ARB extension and is legal at a later version.
  Expected<Words> load_with_arb_features(const GlslVersion& version, const GlslError& error) {
    if (version.is_es() || version.number >= kVersionWithArbFeatures || !enables_arb_extension(source_.text)) {
      return reject(error);
    }
    const GlslVersion later = {kVersionWithArbFeatures, "compatibility"};
    source_.prologue = later.directive() + directives_;
    const std::optional<GlslError> later_error = opengl_error();
    if (!later_error) return load_opengl(version, version_for_spirv(later));
    return reject(contains_any(later_error->message, kMissingParts) ? *later_error : error);
  }

  // The shader is legal OpenGL. It was written for `version`, and is compiled as `raised`.
  Expected<Words> load_opengl(const GlslVersion& version, const GlslVersion& raised) {
    if (raised.number != version.number && source_.text.contains("__VERSION__")) {
      return unsupported(
          fmt::format("{}: __VERSION__ in GLSL {}, which glslang makes no SPIR-V of", source_.path, version.number));
    }
    source_.prologue = raised.directive() + directives_ + legacy_definitions(version, source_.stage, source_.text);
    GlslangResult words = compile(Dialect::kRelaxedVulkan);
    if (!words) return unsupported("legal in OpenGL, but glslang makes no SPIR-V of it: " + words.error().message);
    return validated(*words);
  }

  Expected<Words> validated(const Words& compiled) const {
    // glslang lets the word count of a long instruction overflow.
    if (!check_framing(compiled)) return unsupported("glslang makes an instruction over the limit of 65535 words");
    Words words = without_handle_locations(compiled);
    if (const Expected<void> size = check_limits(words); !size) return std::unexpected(size.error());
    if (const Expected<void> verdict = options_.validate ? validate(words) : Expected<void>(); !verdict) {
      return unsupported("glslang makes no valid Vulkan module of this shader: " + verdict.error().message);
    }
    return words;
  }

  GlslSource source_;
  std::string directives_;
  const LoadOptions& options_;
  std::optional<Allowance> allowance_;
  std::string passed_limit_;
};

}  // namespace

Expected<Words> load_glsl(std::string_view path, std::string_view text, Stage stage, const LoadOptions& options) {
  Expected<std::string> directives = directives_for(text, options);
  if (!directives) return std::unexpected(directives.error());
  const Expected<glsl::Census> census = measure_for_glslang({std::string(path), std::string(text)}, stage, options);
  if (!census) return std::unexpected(census.error());

  GlslSource source{.path = path, .stage = stage, .prologue = "", .text = std::string(text)};
  const Expected<GlslVersion> version = take_version(path, source.text);
  if (!version) return std::unexpected(version.error());
  return GlslLoader(std::move(source), std::move(*directives), options, allowance_for(*census, options)).load(*version);
}

}  // namespace shakedown::loading
