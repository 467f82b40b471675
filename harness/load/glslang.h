// One run of glslang, through its public interface only.

#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "harness/load/confinement.h"
#include "harness/load/load.h"

namespace shakedown::loading {

enum class Dialect : uint8_t {
  kVulkan,
  kRelaxedVulkan,  // Also takes loose uniforms, atomic counters and gl_VertexID.
  kOpenGl,         // Only checked: no module comes of it.
  kOpenGlSpirv,    // The same, with what GL_ARB_gl_spirv adds.
};

struct GlslSource {
  std::string_view path;
  Stage stage;
  std::string prologue;  // The #version line, and whatever else must come before the text without moving its lines.
  std::string text;
};

struct GlslError {
  std::string message;  // The first error, after its file and line.
  unsigned line = 0;    // Past every line, if the text was parsed to its end.
};

using GlslangResult = std::expected<Words, GlslError>;

GlslangResult run_glslang(const GlslSource& source, Dialect dialect, uint32_t spirv_version,
                          const LoadOptions& options);

// The same, in a child process.
std::expected<GlslangResult, Overrun> run_glslang_confined(const GlslSource& source, Dialect dialect,
                                                           uint32_t spirv_version, const LoadOptions& options,
                                                           const Allowance& allowance);

}  // namespace shakedown::loading
