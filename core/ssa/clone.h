// Copies of IR. The copying comes from the field lists; this adds what they cannot know, which is the lists of uses.

#pragma once

#include "core/ssa/shader.h"

namespace shakedown::ssa {

ShaderPtr clone(const Shader& shader, alloc::Site site = alloc::Site::current());

// A copy of a region, to paste() or discard() in the same function. It uses the same outside values as the original.
// Its first block has no phis, and the edges that leave it have none to enter.
Region& clone(alloc::Owner owner, const Region& region);

// A copy of a callee's body, ready to paste() into `caller`, which gains copies of the callee's locals and registers.
// The derefs in it still name the callee's own parameters.
Region& clone_body_into(alloc::Owner owner, const Function& callee, Function& caller);

}  // namespace shakedown::ssa
