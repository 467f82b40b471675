// Turns vector_insert into a select, for a machine that cannot index a register.
//
//   vector_insert(v, x, i)   =>   select(i == ivec3(0, 1, 2), x, v)

#include <array>

#include "core/tree/builder.h"
#include "passes/tree/common/folding.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

void lower_insert_to_select(Builder& b, Operation& insert) {
  static constexpr std::array<uint64_t, kMaxComponents> kNumbers = {0, 1, 2, 3};
  const uint32_t width = insert.type().length;
  Expression& index = insert.operand(2);

  Constant& numbers = b.before(insert).constant(vector_type(index.type(), width), std::span(kNumbers).first(width));
  Operation& is_chosen = b.operation(ssa::Op::kIEq, {index, numbers});
  insert.replace_with(b.operation(ssa::Op::kSelect, insert.type(), {is_chosen, insert.operand(1), insert.operand(0)}));
  fold_in_place(b.function(), is_chosen);
}

}  // namespace

bool lower_vector_insert(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    Builder b(function);
    bool changed = false;
    for_each<Operation>(function.body(), [&](Operation& operation) {
      if (operation.op() != ssa::Op::kVectorInsert) return;
      lower_insert_to_select(b, operation);
      changed = true;
    });
    return changed;
  });
}

}  // namespace shakedown::tree
