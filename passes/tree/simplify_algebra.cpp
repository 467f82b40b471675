// Applies the rules of algebraic/rules.cpp, and removes swizzles and constructors that only pass a value along.
//
//   x * 1 + 0     =>   x                v.zyx.xy    =>   v.zy            vec3(v.xyz)   =>   v
//   !(i < n)      =>   n <= i           S(a, b).y   =>   b

#include "passes/tree/algebraic/simplify.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {

bool simplify_algebra(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    Builder b(function);
    bool changed = false;
    for_each<Expression>(function.body(), [&](Expression& each) { changed |= simplify_in_place(b, each) != nullptr; });
    return changed;
  });
}

}  // namespace shakedown::tree
