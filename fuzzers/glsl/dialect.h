// Which GLSL a shader is written in: its version, flavour and stage.

#pragma once

#include <string>
#include <string_view>

#include "core/glsl/language.h"
#include "fuzzers/random.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz::glsl {

namespace front_end = shakedown::glsl;
using front_end::Since;

// Each is named for the desktop version, and has the version of ES that brought the same features.
inline constexpr Since kSince110 = {110, 100};
inline constexpr Since kSince120 = {120, 300};
inline constexpr Since kSince130 = {130, 300};
inline constexpr Since kSince150 = {150, 300};
inline constexpr Since kSince330 = {330, 300};
inline constexpr Since kSince400 = {400, 310};
inline constexpr Since kSince430 = {430, 310};
inline constexpr Since kSince450 = {450, 310};
inline constexpr Since kDesktop120 = {120};
inline constexpr Since kDesktop130 = {130};
inline constexpr Since kDesktop400 = {400};
inline constexpr Since kDesktop450 = {450};

struct Dialect : front_end::Language {
  bool allows_sized_types = false;
  bool suits_glslang = false;  // See Recipe.

  std::string version_line() const;
};

Dialect draw_dialect(Random& random, const Recipe& recipe);

// What a mutator may write in this shader. Its stage and flavour are not known.
Dialect dialect_of(std::string_view text);

}  // namespace shakedown::fuzz::glsl
