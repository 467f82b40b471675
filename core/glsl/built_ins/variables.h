// GLSL's own variables and constants. They are described on demand, so a shader pays only for those that it names.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/glsl/language.h"
#include "core/types/type_table.h"
#include "core/types/variable.h"

namespace shakedown::glsl {

struct BuiltInVariable {
  // An array that the shader sizes, by redeclaring it or by indexing it, has length 0. So have gl_in and gl_out, which
  // are arrays of a block whose members have the decoration BuiltIn, apart from those of the compatibility profile.
  const Type* type;
  Storage storage;  // Private for a constant.

  // BuiltIn, and Patch or Flat where Vulkan wants them. What Vulkan lacks, such as gl_Color or gl_ModelViewMatrix, has
  // no BuiltIn, and is an ordinary input, output or uniform under its own name. gl_FragColor and gl_FragData have a
  // Location.
  std::vector<Decoration> decorations = {};

  std::vector<uint64_t> value = {};  // The scalars of a constant.
  bool is_per_vertex = false;        // An output that is a member of the nameless gl_PerVertex.
};

// gl_WorkGroupSize is not here, as its value is the shader's. Each call makes the block of gl_in or gl_out anew.
std::optional<BuiltInVariable> find_built_in_variable(std::string_view name, const Language& language,
                                                      TypeTable& types);

// The value of a scalar constant such as "gl_MaxClipDistances", whether or not a language has its name.
uint32_t implementation_limit(std::string_view name);

}  // namespace shakedown::glsl
