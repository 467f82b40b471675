// GL_EXT_shader_8bit_storage and GL_EXT_shader_16bit_storage bring types that can only be kept in the interface,
// copied, and converted by constructors. Anything else needs the arithmetic extension for the type.

#pragma once

#include <string_view>

#include "core/glsl/language.h"
#include "core/types/type.h"

namespace shakedown::glsl {

// Whether it has a scalar that the language can store, but not compute with.
bool is_for_storage_only(const Language& language, const Type& type);

// An error if it has: "`what` of type 'uint8_t' needs GL_EXT_shader_explicit_arithmetic_types_int8".
void require_arithmetic(const Language& language, const Type& type, Location where, std::string_view what);

}  // namespace shakedown::glsl
