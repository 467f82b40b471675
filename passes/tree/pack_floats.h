// Gives built-in arrays of floats the types of vectors: what lower_distance and lower_tess_level have in common.

#pragma once

#include <initializer_list>

#include "core/tree/shader.h"

namespace shakedown::tree {

enum class PackedAs : bool { kVector, kArrayOfVec4 };

// Changes each input and output that is one of `built_ins`, and all its uses, and sets its `packed_length`. Says
// whether there was any.
bool pack_floats(Shader& shader, std::initializer_list<spv::BuiltIn> built_ins, PackedAs shape);

}  // namespace shakedown::tree
