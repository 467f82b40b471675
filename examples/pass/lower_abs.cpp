// For a machine that has no absolute value of an integer.
//
//   abs(a)   =>   max(a, -a)

#include "lower_abs.h"

#include <shakedown/ssa.h>

using namespace shakedown::ssa;

bool lower_abs(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    bool changed = false;
    for (Alu* alu : collect<Alu>(function.blocks())) {
      if (alu->op() != Op::kIAbs) continue;
      Builder b(Cursor::before(*alu));
      Value& negated = b.alu(Op::kINeg, {alu->source(0)});
      alu->replace_with(b.alu(Op::kSMax, {alu->source(0), negated}));
      changed = true;
    }
    return changed;
  });
}
