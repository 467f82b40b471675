// Which GLSL a unit is written in, and so which features it may use.

#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/glsl/source.h"
#include "core/types/stage.h"

namespace shakedown::glsl {

enum class Extension : uint8_t {
  kNone,
#define EXTENSION(name, ...) name,
#include "core/glsl/extensions.def"
#undef EXTENSION
  kCount,
};

enum class Flavour : bool { kOpenGl, kVulkan };

inline constexpr uint16_t kNever = 0;

// A row of extensions.def.
struct ExtensionInfo {
  Extension extension;
  std::string_view name;  // With its "GL_".
  uint16_t desktop;
  uint16_t es;
};

std::span<const ExtensionInfo> all_extensions();

// The first version of each language that has a feature, and the extensions of which any one brings it earlier.
struct Since {
  uint16_t desktop = kNever;
  uint16_t es = kNever;
  std::array<Extension, 4> extensions = {};
};

struct Language {
  Stage stage = Stage::kVertex;
  Flavour flavour = Flavour::kOpenGl;
  bool is_es = false;
  bool is_compatibility = true;  // Desktop before 1.40, or the compatibility profile.
  uint16_t version = 110;

  // Those that are enabled for any of the unit's tokens, with those that they imply.
  std::bitset<static_cast<size_t>(Extension::kCount)> extensions = {};

  bool is_vulkan() const { return flavour == Flavour::kVulkan; }
  bool has(Extension extension) const { return extensions[static_cast<size_t>(extension)]; }
  bool offers(const Since& since) const;

  // An error unless it offers the feature: "`what` needs GLSL 4.00 or GL_ARB_gpu_shader5".
  void require(const Since& since, Location where, std::string_view what) const;

  std::string name() const;  // As in "GLSL ES 3.10".
};

}  // namespace shakedown::glsl
