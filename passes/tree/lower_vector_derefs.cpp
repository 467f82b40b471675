// Turns indices into vectors into operations on whole vectors, so that a vector can live in a register.
//
//   x = v[i]   =>   x = vector_extract(v, i)
//   v[i] = x   =>   v = vector_insert(v, x, i)
//
// A vector in memory keeps its index. Writing all of it could undo another invocation's write to another component.

#include "passes/rewrites.h"
#include "passes/tree/common/hoisting.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

bool may_touch_other_components(const Shader& shader, const Expression& vector) {
  const Variable* variable = variable_of(vector);
  if (variable == nullptr) return true;
  if (variable->packed_length != 0) return false;  // Its last components may stand for nothing.
  if (variable->storage == Storage::kOutput) return shader.stage() != Stage::kTessellationControl;
  return variable->storage != Storage::kBuffer && variable->storage != Storage::kShared;
}

// The target may also be `v[i].x`, which is the same scalar.
void lower_component_write(Builder& b, Assign& assign, Index& index) {
  Expression& value = make_cheap(b.before(assign), assign.value());
  b.pin_indices(index);
  Expression& vector = index.base();
  b.assign(vector, b.operation(ssa::Op::kVectorInsert, vector.type(), {b.copy(vector), value, index.index()}));
  assign.remove();
}

bool lower_vector_index(const Shader& shader, Builder& b, Index& index) {
  if (!index.base().type().is_vector() || !may_touch_other_components(shader, index.base())) return false;
  if (!may_rewrite(is_written(index) ? "store" : "load")) return false;
  if (is_written(index)) {
    lower_component_write(b, *enclosing<Assign>(index), index);
    return true;
  }
  if (is_used_as_place(index)) return false;
  index.replace_with(b.before(index).operation(ssa::Op::kVectorExtract, index.type(), index.operands()));
  return true;
}

}  // namespace

bool lower_vector_derefs(Shader& shader) {
  return for_each_function(shader, [&](Function& function) {
    Builder b(function);
    bool changed = false;
    for (Index* index : collect<Index>(function.body())) changed |= lower_vector_index(shader, b, *index);
    return changed;
  });
}

}  // namespace shakedown::tree
