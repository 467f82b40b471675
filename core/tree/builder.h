// Makes expressions, and statements at a cursor. It alone knows the current function.
//
// A new expression is owned by the function until it is given a parent. An operand that already has a parent is taken
// from it, so an expression that is needed twice must be copied. The allocation site of all that the builder makes is
// the place where its cursor was last set.

#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "core/tree/clone.h"

namespace shakedown::tree {

// The type that a row of the table gives for these operands, by the rules of Operation; null if it does not take them.
// An integer result has the sign of the first integer operand, or else none. See ssa::result_type() for `result_bits`.
const Type* result_type(ssa::Op op, std::span<const Type* const> operands, unsigned result_bits = 0);

// Null if the two cannot be a Product.
const Type* product_type(const Type& left, const Type& right);

// An element of a braced list of operands.
class Operand {
 public:
  Operand(Expression& expression) : expression_(&expression) {}
  Expression& get() const { return *expression_; }

 private:
  Expression* expression_;
};

// Either a braced list of expressions, or a vector of pointers to them.
class Operands {
 public:
  Operands() = default;
  Operands(std::initializer_list<Operand> operands);
  Operands(std::vector<Expression*> operands) : operands_(std::move(operands)) {}

  Operands prefixed_by(Expression& first) const;

  auto begin() const { return operands_.begin(); }
  auto end() const { return operands_.end(); }

 private:
  std::vector<Expression*> operands_;
};

struct Cursor {
  Block* block;
  Node* next;  // Null at the end.
};

class Builder {
 public:
  using Site = alloc::Site;

  // Starts at the end of the function.
  explicit Builder(Function& function, Site site = Site::current())
      : function_(&function), cursor_{&function.body(), nullptr}, site_(site) {}

  Function& function() const { return *function_; }
  Cursor cursor() const { return cursor_; }

  // The cursor must be set again once the statement that follows it has been removed. An expression stands for the
  // statement that it is in.
  Builder& at(Cursor cursor, Site site = Site::current());
  Builder& before(const Node& node, Site site = Site::current());
  Builder& after(const Node& node, Site site = Site::current());
  Builder& at_start_of(Block& block, Site site = Site::current()) {
    return at({&block, block.children().first()}, site);
  }
  Builder& at_end_of(Block& block, Site site = Site::current()) { return at({&block, nullptr}, site); }

  // Whether the expressions made from now on are precise.
  void set_precise(bool precise) { precise_ = precise; }

  Variable& local(const Type& type, std::string_view name = {}) { return function_->add_local(type, name, site_); }

  Constant& constant(const Type& type, std::span<const uint64_t> bits);
  Constant& number(const Type& type, double value);  // In every component of a scalar, a vector or a matrix.
  Constant& integer(const Type& type, int64_t value);
  Constant& boolean(bool value) { return integer(bool_type(), value ? 1 : 0); }

  Reference& reference(Variable& variable);
  Index& index(Expression& base, Expression& index);
  Field& field(Expression& base, uint32_t member);
  Swizzle& swizzle(Expression& base, std::span<const uint8_t> components);
  Swizzle& swizzle(Expression& base, std::string_view letters);  // Of "xyzw".

  // A member, an element, a column or a component, as a Field, an Index or a Swizzle.
  Expression& part(Expression& base, uint32_t number);

  // Without `type`, the result has its result_type().
  Operation& operation(ssa::Op op, const Operands& operands);
  Operation& operation(ssa::Op op, const Type& type, const Operands& operands);
  Product& product(Expression& left, Expression& right);
  Equality& equality(Expression& left, Expression& right, bool negated = false);
  Construct& construct(const Type& type, const Operands& operands);
  Expression& convert(Expression& value, const Type& type);  // Makes nothing if it has that type.
  Call& call(const Function& callee, const Operands& arguments);
  Intrinsic& intrinsic(ssa::IntrinsicOp op, const Type& type, const Operands& operands = {}, uint32_t literal = 0);
  Atomic& atomic(const ssa::AtomicMode& mode, const Type& type, Expression& place, const Operands& data);
  ImageAccess& image_access(const ssa::ImageMode& mode, const Type& type, Expression& handle,
                            std::span<const ssa::ImageOperand> roles, const Operands& operands);
  ArrayLength& array_length(Expression& array);
  BufferAccess& buffer_access(const Type& type, Expression& buffer, Expression& offset);
  BufferSize& buffer_size(Expression& buffer);

  template <std::derived_from<Node> T>
  T& copy(const T& node) {
    return tree::clone({*function_, site_}, node);
  }

  // Puts `make_other(expression)` where `expression` was. It may use `expression`, or its operands, as operands.
  Expression& rewrite(Expression& expression, FunctionRef<Expression&(Expression&)> make_other);

  // Assigns `value` to a new local. If `value` had a parent, a Reference to the local takes its place.
  Variable& save(Expression& value, std::string_view name = {});

  // Saves each index of `place` that is not a Constant, so that its copies name one place whatever is written later.
  void pin_indices(Expression& place);

  Assign& assign(Expression& target, Expression& value);
  Assign& assign(Variable& target, Expression& value) { return assign(reference(target), value); }
  Evaluate& evaluate(Expression& value);
  Jump& jump(JumpKind kind, Expression* value = nullptr);

  // Their blocks are empty, and the cursor stays after them.
  If& branch(Expression& condition);
  Loop& loop();

  // A block that is in no tree, and is owned by the function as a new expression is.
  Block& block();

  // These move a statement, or all those of a block, to the cursor.
  void insert(Statement& statement);
  void splice(Block& statements);

 private:
  template <class T, class... Arguments>
  T& make(const Operands& operands, Arguments&&... arguments);
  template <class T, class... Arguments>
  T& add(const Operands& operands, Arguments&&... arguments);

  Function* function_;
  Cursor cursor_;
  Site site_;
  bool precise_ = false;
};

}  // namespace shakedown::tree
