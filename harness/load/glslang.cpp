#include "harness/load/glslang.h"

#include <fmt/core.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <array>
#include <charconv>
#include <cstring>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <tuple>

#include "core/support/assert.h"
#include "core/support/limits.h"
#include "harness/load/glsl_source.h"
#include "harness/load/glslang_limits.h"
#include "harness/load/text.h"
#include "harness/load/word_bytes.h"

namespace shakedown::loading {
namespace {

constexpr std::array kLanguages = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                   EShLangGeometry, EShLangFragment,    EShLangCompute};

constexpr int kVersionWithoutDirective = 110;
constexpr int kDialectVersion = 100;  // Of GL_KHR_vulkan_glsl and of GL_ARB_gl_spirv.
constexpr unsigned kPastEveryLine = ~0U;

#if GLSLANG_VERSION_MAJOR >= 15
constexpr unsigned kColumnsInMessages = EShMsgDisplayErrorColumn;
#else
constexpr unsigned kColumnsInMessages = 0;
#endif

class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const LoadOptions& options) : search_(options) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return open({name, includer, true}, depth);
  }

  // glslang comes here after any failure of includeLocal() too, and reports only the second failure.
  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
    IncludeResult* found = failure_.empty() ? open({name, includer, false}, depth) : nullptr;
    return found != nullptr ? found : keep("", failure_);
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* open(const glsl::Inclusion& inclusion, size_t depth) {
    Expected<glsl::Source> source =
        depth > limits::kIncludeDepth ? invalid("includes are nested too deeply") : search_(inclusion);
    if (source) return keep(source->path, std::move(source->text));
    failure_ = std::move(source.error().message);
    return nullptr;
  }

  IncludeResult* keep(const std::string& name, std::string text) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  IncludeSearch search_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  std::string failure_;
};

// Built-in symbol tables take a tenth of a second to make, and last as long as the process.
void initialize_glslang() {
  static const bool initialized = glslang::InitializeProcess();
  SHAKEDOWN_ASSERT(initialized);
}

glslang::EShTargetClientVersion vulkan_for(uint32_t spirv_version) {
  if (spirv_version >= glslang::EShTargetSpv_1_6) return glslang::EShTargetVulkan_1_3;
  return spirv_version >= glslang::EShTargetSpv_1_5 ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_1;
}

// OpenGL numbers each kind of resource apart, and Vulkan does not. Storage buffers keep their bindings.
void separate_opengl_bindings(glslang::TShader& shader) {
  shader.setShiftBinding(glslang::EResUbo, 100);
  shader.setShiftBinding(glslang::EResTexture, 200);
  shader.setShiftBinding(glslang::EResImage, 300);
  shader.setGlobalUniformSet(1);
  shader.setAtomicCounterBlockSet(2);
}

EShMessages configure(glslang::TShader& shader, Dialect dialect, uint32_t spirv_version) {
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  unsigned messages = EShMsgSuppressWarnings | kColumnsInMessages;
  if (dialect == Dialect::kOpenGlSpirv) {
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientOpenGL, kDialectVersion);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    messages |= EShMsgSpvRules;
  } else if (dialect != Dialect::kOpenGl) {
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, kDialectVersion);
    shader.setEnvClient(glslang::EShClientVulkan, vulkan_for(spirv_version));
    shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(spirv_version));
    messages |= EShMsgSpvRules | EShMsgVulkanRules;
  }
  if (dialect == Dialect::kRelaxedVulkan) {
    shader.setEnvInputVulkanRulesRelaxed();
    separate_opengl_bindings(shader);
  }
  return static_cast<EShMessages>(messages);
}

// The number in the first ":12: ", or in ":12:5: ".
std::optional<unsigned> line_number_in(std::string_view message) {
  const size_t end = message.find(": ");
  if (end == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> fields = split(message.substr(0, end), ":");
  const size_t from_end = kColumnsInMessages != 0 ? 2 : 1;
  if (fields.size() <= from_end) return std::nullopt;
  const std::string_view field = fields[fields.size() - from_end];
  unsigned line = 0;
  if (std::from_chars(field.data(), field.data() + field.size(), line).ec != std::errc()) return std::nullopt;
  return line;
}

std::unexpected<GlslError> first_error(std::string_view path, std::string_view log, unsigned line_if_none) {
  constexpr std::string_view kPrefix = "ERROR: ";
  const size_t start = log.find(kPrefix);
  std::string_view message = start == std::string_view::npos ? log : log.substr(start + kPrefix.size());
  message = message.substr(0, message.find('\n'));
  message = message.substr(0, message.find_last_not_of(' ') + 1);
  if (const std::optional<unsigned> line = line_number_in(message)) {
    return std::unexpected(GlslError{std::string(message), *line});
  }
  return std::unexpected(GlslError{fmt::format("{}:1: {}", path, message), line_if_none});
}

std::expected<Words, GlslError> generate(std::string_view path, const glslang::TIntermediate& tree) {
  Words words;
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  glslang::GlslangToSpv(tree, words, &logger, &options);

  // It carries on after a construct that it cannot translate, and leaves something else in its place.
  const std::string log = logger.getAllMessages();
  for (const std::string_view line : split(log, "\n")) {
    if (line.starts_with("Missing functionality") || line.starts_with("error")) {
      return first_error(path, line, kPastEveryLine);
    }
  }
  return words;
}

GlslangResult parse_and_generate(const GlslSource& source, Dialect dialect, uint32_t spirv_version,
                                 const LoadOptions& options) {
  initialize_glslang();
  const EShLanguage language = kLanguages[std::to_underlying(source.stage)];
  const std::string path(source.path);
  const std::array strings = {source.prologue.c_str(), source.text.c_str()};
  const std::array names = {path.c_str(), path.c_str()};

  glslang::TShader shader(language);
  shader.setStringsWithLengthsAndNames(strings.data(), nullptr, names.data(), static_cast<int>(strings.size()));
  const EShMessages messages = configure(shader, dialect, spirv_version);
  Includer includer(options);
  if (!shader.parse(&glslang_limits(), kVersionWithoutDirective, false, messages, includer)) {
    return first_error(path, shader.getInfoLog(), 0);
  }

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) return first_error(path, program.getInfoLog(), kPastEveryLine);
  if (dialect == Dialect::kOpenGl || dialect == Dialect::kOpenGlSpirv) return Words();
  if (!program.mapIO()) return first_error(path, program.getInfoLog(), kPastEveryLine);
  return generate(path, *program.getIntermediate(language));
}

// The module or the message, then a word for the error's line, and one that says whether there is an error.
std::string to_bytes(const GlslangResult& result) {
  const std::array<uint32_t, 2> tail = {result ? 0 : result.error().line, result ? 0U : 1U};
  return (result ? bytes_of(*result) : result.error().message) + bytes_of(tail);
}

GlslangResult from_bytes(std::string bytes) {
  std::array<uint32_t, 2> tail{};
  const size_t size = bytes.size() - sizeof(tail);
  std::memcpy(tail.data(), &bytes[size], sizeof(tail));
  bytes.resize(size);
  if (tail[1] != 0) return std::unexpected(GlslError{std::move(bytes), tail[0]});
  return words_of(bytes);
}

// A child must not be forked while another thread holds a lock of glslang's.
std::shared_mutex glslang_in_use;

}  // namespace

GlslangResult run_glslang(const GlslSource& source, Dialect dialect, uint32_t spirv_version,
                          const LoadOptions& options) {
  const std::shared_lock lock(glslang_in_use);
  return parse_and_generate(source, dialect, spirv_version, options);
}

std::expected<GlslangResult, Overrun> run_glslang_confined(const GlslSource& source, Dialect dialect,
                                                           uint32_t spirv_version, const LoadOptions& options,
                                                           const Allowance& allowance) {
  const std::scoped_lock lock(glslang_in_use);
  // The #version line alone has glslang make its symbol tables here, once, and not in each child.
  const std::string version = source.prologue.substr(0, source.prologue.find('\n') + 1);
  std::ignore = parse_and_generate({source.path, source.stage, version, "\n"}, dialect, spirv_version, options);

  const auto task = [&] { return to_bytes(parse_and_generate(source, dialect, spirv_version, options)); };
  std::expected<std::string, Overrun> bytes = run_confined(task, allowance);
  if (!bytes) return std::unexpected(bytes.error());
  return from_bytes(std::move(*bytes));
}

}  // namespace shakedown::loading
