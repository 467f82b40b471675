// The #version directive, and what a shader of an old version needs before glslang will make SPIR-V of it.

#pragma once

#include <string>
#include <string_view>

#include "core/support/rejection.h"
#include "core/types/stage.h"

namespace shakedown::loading {

struct GlslVersion {
  unsigned number = 110;
  std::string profile = {};
  size_t line = 1;  // Of the directive.

  bool is_es() const { return number == 100 || profile == "es"; }
  std::string directive() const;
};

// Overwrites the directive with spaces, if the text begins with one. One that comes later is left for glslang to
// refuse.
Expected<GlslVersion> take_version(std::string_view path, std::string& text);

// The lowest version of that kind, ES or not, in which glslang has the stage.
unsigned first_version_with(Stage stage, const GlslVersion& version);

// The nearest version that glslang makes SPIR-V from.
GlslVersion version_for_spirv(const GlslVersion& version);

bool enables_arb_extension(std::string_view text);

// Macros and declarations that stand in for the keywords and built-ins of `version` which Vulkan's GLSL lacks.
std::string legacy_definitions(const GlslVersion& version, Stage stage, std::string_view text);

}  // namespace shakedown::loading
