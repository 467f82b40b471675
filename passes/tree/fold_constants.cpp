// Replaces each expression that constants decide by its value.
//
//   2 + 3                 =>   5
//   length(vec2(3, 4))    =>   5.0, from running the built-in function where it is
//   table[1]              =>   the second element of a constant variable's initialiser
//
// Whatever is undefined behaviour, such as a division by zero, is left as it is: it may never be reached.

#include "passes/tree/common/folding.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {

bool fold_constants(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    bool changed = false;
    for_each<Expression>(function.body(), [&](Expression& each) { changed |= fold_in_place(function, each); });
    return changed;
  });
}

}  // namespace shakedown::tree
