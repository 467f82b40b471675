// Breaks arithmetic on matrices into arithmetic on their columns.
//
//   m * v    =>   m[0] * v.x + m[1] * v.y
//   v * m    =>   vec2(dot(v, m[0]), dot(v, m[1]))
//   m * n    =>   mat2(m * n[0], m * n[1]), each column as above
//   m + n    =>   mat2(m[0] + n[0], m[1] + n[1])
//   m == n   =>   all(m[0] == n[0]) && all(m[1] == n[1])

#include <vector>

#include "core/support/faults.h"
#include "passes/rewrites.h"
#include "passes/tree/common/hoisting.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

bool is_matrix_arithmetic(const Expression& expression) {
  if (expression.is<Equality>()) return expression.operand(0).type().is_matrix();
  return expression.is<Product>() || (expression.is<Operation>() && expression.type().is_matrix());
}

// Every operand that it is given is cheap to copy, and is only copied.
class ColumnArithmetic {
 public:
  explicit ColumnArithmetic(Builder& builder) : b_(builder) {}

  Expression& of(const Expression& expression) {
    if (const Product* product = expression.as<Product>()) return multiply(*product);
    if (const Equality* equality = expression.as<Equality>()) return compare(*equality);
    return componentwise(expression.to<Operation>());
  }

 private:
  using Op = ssa::Op;
  using Part = FunctionRef<Expression&(uint32_t)>;

  Expression& part(const Expression& whole, uint32_t number) { return b_.part(b_.copy(whole), number); }

  Expression& construct(const Type& type, Part make_part) {
    std::vector<Expression*> parts(type.length);
    for (uint32_t n = 0; n < type.length; ++n) parts[n] = &make_part(n);
    return b_.construct(type, parts);
  }

  Expression& reduce(Op op, uint32_t count, Part make_term) {
    Expression* result = &make_term(0);
    for (uint32_t n = 1; n < count; ++n) result = &b_.operation(op, {*result, make_term(n)});
    return *result;
  }

  Expression& weigh_columns(const Expression& matrix, Part weight) {
    return reduce(Op::kFAdd, matrix.type().length, [&](uint32_t column) -> Expression& {
      return b_.operation(Op::kFMul, {part(matrix, column), weight(column)});
    });
  }

  Expression& multiply(const Product& product) {
    const Expression& left = product.left();
    const Expression& right = product.right();
    if (!right.type().is_matrix())
      return weigh_columns(left, [&](uint32_t n) -> Expression& { return part(right, n); });
    return construct(product.type(), [&](uint32_t column) -> Expression& {
      if (!left.type().is_matrix()) return b_.operation(Op::kDot, {b_.copy(left), part(right, column)});
      return weigh_columns(left, [&](uint32_t row) -> Expression& { return b_.part(part(right, column), row); });
    });
  }

  Expression& compare(const Equality& equality) {
    const bool differ = equality.is_negated();
    return reduce(differ ? Op::kBOr : Op::kBAnd, equality.left().type().length, [&](uint32_t column) -> Expression& {
      const Operands columns = {part(equality.left(), column), part(equality.right(), column)};
      return b_.operation(differ ? Op::kAny : Op::kAll, {b_.operation(differ ? Op::kFNeUnordered : Op::kFEq, columns)});
    });
  }

  Expression& componentwise(const Operation& operation) {
    return construct(operation.type(), [&](uint32_t column) -> Expression& {
      std::vector<Expression*> operands = operation.operands();
      for (Expression*& each : operands) each = each->type().is_matrix() ? &part(*each, column) : &b_.copy(*each);
      return b_.operation(operation.op(), operands);
    });
  }

  Builder& b_;
};

// Inside another expression the result goes through a local, so that the tree gets no deeper there.
void lower_to_columns(Builder& b, Expression& expression) {
  move_ahead_of(b, expression);
  b.set_precise(expression.is_precise());
  for (Expression* operand : expression.operands()) make_cheap(b, *operand);
  Expression& lowered = ColumnArithmetic(b).of(expression);
  expression.replace_with(lowered);
  if (!lowered.parent()->is<Expression>()) return;
  const Variable& result = b.save(lowered);
  if (planted(Fault::kMatrixResultOnReplacedNode)) alloc::move_to(expression, result);
}

}  // namespace

bool lower_matrix_ops(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    Builder b(function);
    bool changed = false;
    for (Expression* expression : collect<Expression>(function.body())) {
      if (!is_matrix_arithmetic(*expression) || !may_rewrite(name_of(expression->kind()))) continue;
      lower_to_columns(b, *expression);
      changed = true;
    }
    return changed;
  });
}

}  // namespace shakedown::tree
