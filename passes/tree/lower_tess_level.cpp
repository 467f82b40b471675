// Packs each array of tessellation levels into one vector, as hardware passes them to the tessellator.
//
//   float gl_TessLevelOuter[4];   =>   vec4 gl_TessLevelOuter;
//   float gl_TessLevelInner[2];   =>   vec2 gl_TessLevelInner;
//   gl_TessLevelOuter[2]          =>   gl_TessLevelOuter.z
//
// An array that is used whole, as in an assignment or an argument, is copied float by float.

#include "passes/tree/pack_floats.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {

bool lower_tess_level(Shader& shader) {
  return pack_floats(shader, {spv::BuiltIn::TessLevelOuter, spv::BuiltIn::TessLevelInner}, PackedAs::kVector);
}

}  // namespace shakedown::tree
