// Packs gl_ClipDistance and gl_CullDistance into vec4s, as hardware passes them from stage to stage.
//
//   float gl_ClipDistance[6];   =>   vec4 gl_ClipDistance[2];
//   gl_ClipDistance[5]          =>   gl_ClipDistance[1].y
//   gl_ClipDistance[i]          =>   gl_ClipDistance[i >> 2][i & 3]
//
// An array that is used whole, as in an assignment or an argument, is copied float by float.

#include "passes/tree/pack_floats.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {

bool lower_distance(Shader& shader) {
  return pack_floats(shader, {spv::BuiltIn::ClipDistance, spv::BuiltIn::CullDistance}, PackedAs::kArrayOfVec4);
}

}  // namespace shakedown::tree
