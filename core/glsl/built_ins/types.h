// The names of GLSL's own types.

#pragma once

#include <string>
#include <string_view>

#include "core/glsl/language.h"
#include "core/types/type_table.h"

namespace shakedown::glsl {

// Null unless `name` is the keyword of a type in this language, or names one of its structs, such as gl_FogParameters.
// Handles are made in `types`, with no image format:
//
//   sampler2D, texture2D   a sampled image, and its image (`sampled` is 1; `depth` is 1 for a shadow sampler)
//   image2D, subpassInput  an image whose `sampled` is 2
//   sampler, samplerShadow the one sampler type
const Type* find_built_in_type(std::string_view name, const Language& language, TypeTable& types);

bool is_built_in_type(std::string_view name, const Language& language);

// The languages of OpenGL that have a type of this name, or null if none has.
const Since* built_in_type_since(std::string_view name);

// As GLSL spells it: "ivec3", "sampler2DShadow", "Light[4]".
std::string type_name(const Type& type);

}  // namespace shakedown::glsl
