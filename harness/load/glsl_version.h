// The #version directive, and what a shader of an old version needs before glslang will make SPIR-V of it.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/types/stage.h"

namespace shakedown::loading {

struct GlslVersion {
  unsigned number = 110;
  std::string profile = {};

  bool is_es() const { return number == 100 || profile == "es"; }
  std::string directive() const;
  bool operator==(const GlslVersion&) const = default;
};

// Overwrites the directive with spaces. If it is malformed or out of place, gives nothing and leaves it for glslang to
// complain of.
std::optional<GlslVersion> take_version(std::string& text);

// The nearest version that glslang makes SPIR-V from.
GlslVersion version_for_spirv(const GlslVersion& version);

bool enables_arb_extension(std::string_view text);

// Macros and declarations that stand in for the keywords and built-ins of `version` which Vulkan's GLSL lacks.
std::string legacy_definitions(const GlslVersion& version, Stage stage, std::string_view text);

}  // namespace shakedown::loading
