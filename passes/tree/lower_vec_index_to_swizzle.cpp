// Turns a constant index into a vector into a swizzle, whether it is read or written.
//
//   v[2]                   =>   v.z
//   vector_extract(v, 2)   =>   v.z
//
// An index that is out of range is left as it is: it may never be reached.

#include "core/tree/builder.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

std::optional<uint32_t> constant_component(const Expression& expression) {
  const Operation* operation = expression.as<Operation>();
  if (operation != nullptr ? operation->op() != ssa::Op::kVectorExtract : !expression.is<Index>()) return std::nullopt;
  const Type& base = expression.operand(0).type();
  const int64_t component = constant_integer(expression.operand(1)).value_or(-1);
  if (!base.is_vector() || base.element != &expression.type() || component < 0 || component >= base.length) {
    return std::nullopt;
  }
  return component;
}

}  // namespace

bool lower_vec_index_to_swizzle(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    Builder b(function);
    bool changed = false;
    for_each<Expression>(function.body(), [&](Expression& expression) {
      if (const std::optional<uint32_t> component = constant_component(expression)) {
        expression.replace_with(b.before(expression).part(expression.operand(0), *component));
        changed = true;
      }
    });
    return changed;
  });
}

}  // namespace shakedown::tree
