// The expressions of the tree IR.
//
// An expression evaluates all its operands, and has no side effect, so it may be moved within its statement or, if
// unused, dropped. The exceptions, for which has_effects() holds, stand only as the whole value of an Assign or an
// Evaluate. Types are compared by address; unlike the SSA IR's values, integers have a sign.
//
// A place is a Reference or a BufferAccess, or an Index, a Field or a Swizzle of a place.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/ssa/image.h"
#include "core/tree/node.h"
#include "core/tree/variable.h"

namespace shakedown::tree {

class Function;

class Expression : public Node {
 public:
  static bool matches(Kind kind) { return kind <= Kind::kBufferSize; }

  const Type& type() const { return *type_; }
  void set_type(const Type& type) { type_ = &type; }

  Expression& operand(size_t index) const { return child(index).to<Expression>(); }
  std::vector<Expression*> operands() const;

  // Its float arithmetic may not be fused or rearranged. On a call of a built-in function, that goes for all its body.
  bool is_precise() const { return precise_; }
  void set_precise(bool precise) { precise_ = precise; }

  void list_fields(alloc::Fields& fields) const {
    Node::list_fields(fields);
    fields.refers("type", type_);
  }

 protected:
  Expression(Kind kind, const Type& type) : Node(kind), type_(&type) {}

 private:
  bool precise_ = false;
  const Type* type_;
};

// A value of any type that holds no handle.
class Constant : public Expression {
 public:
  static constexpr Kind kKind = Kind::kConstant;

  // All zeros.
  Constant(const Type& type, alloc::Site site) : Expression(kKind, type) {
    bits_.create({*this, site}, type.scalar_count);
  }

  // Of every scalar, zero-extended, in the order of members, elements, columns and components.
  std::span<uint64_t> bits() const { return bits_.span(); }

  ConstantValue value() const;                    // Of a scalar or a vector.
  int64_t integer(unsigned component = 0) const;  // Extended as the type's sign says.

  void list_fields(alloc::Fields& fields) const {
    Expression::list_fields(fields);
    fields.owns("bits", bits_);
  }

 private:
  alloc::Array<uint64_t> bits_;
};

class Reference : public Expression {
 public:
  static constexpr Kind kKind = Kind::kReference;

  explicit Reference(Variable& variable) : Expression(kKind, *variable.type), variable_(&variable) {}

  Variable& variable() const { return *variable_; }
  void set_variable(Variable& variable) {
    variable_ = &variable;
    set_type(*variable.type);
  }

  void list_fields(alloc::Fields& fields) const {
    Expression::list_fields(fields);
    fields.refers("variable", variable_);
  }

 private:
  Variable* variable_;
};

// An element, a column or a component. An index out of range is undefined behaviour.
class Index : public Expression {
 public:
  static constexpr Kind kKind = Kind::kIndex;

  explicit Index(const Type& type) : Expression(kKind, type) {}

  Expression& base() const { return operand(0); }
  Expression& index() const { return operand(1); }  // An integer scalar of any size and sign.

  // Internal: old versions of GLSL let a loop's counter index an array of samplers, as long as unrolling makes it
  // constant. This is the error to give if it does not, or empty.
  alloc::Text error_unless_constant;

  void list_fields(alloc::Fields& fields) const {
    Expression::list_fields(fields);
    fields.owns("error_unless_constant", error_unless_constant);
  }
};

// A member of a struct or a block.
class Field : public Expression {
 public:
  static constexpr Kind kKind = Kind::kField;

  Field(const Type& type, uint32_t member) : Expression(kKind, type), member_(member) {}

  Expression& base() const { return operand(0); }
  uint32_t member() const { return member_; }

 private:
  uint32_t member_;
};

// Of a scalar or a vector. One that is assigned to repeats no component, and writes only those that it names.
class Swizzle : public Expression {
 public:
  static constexpr Kind kKind = Kind::kSwizzle;

  Swizzle(const Type& type, std::span<const uint8_t> components);

  Expression& base() const { return operand(0); }
  std::span<const uint8_t> components() const { return std::span(components_).first(type().value.components); }

 private:
  std::array<uint8_t, kMaxComponents> components_{};
};

// A row of core/ssa/ops.def, which says how integers are read, whatever their types' signs. A scalar may stand where
// the row wants a vector, and is repeated. fneg, fadd, fsub, fmul and fdiv also work on matrices, component by
// component.
class Operation : public Expression {
 public:
  static constexpr Kind kKind = Kind::kOperation;

  Operation(const Type& type, ssa::Op op) : Expression(kKind, type), op_(op) {}

  ssa::Op op() const { return op_; }
  const ssa::OpInfo& info() const { return ssa::info(op_); }

 private:
  ssa::Op op_;
};

// The product of linear algebra: a matrix by a vector, a vector by a matrix, or two matrices.
class Product : public Expression {
 public:
  static constexpr Kind kKind = Kind::kProduct;

  explicit Product(const Type& type) : Expression(kKind, type) {}

  Expression& left() const { return operand(0); }
  Expression& right() const { return operand(1); }
};

// Whether every scalar of one value equals that of another of its type, as feq, ieq and beq have it; or the opposite.
class Equality : public Expression {
 public:
  static constexpr Kind kKind = Kind::kEquality;

  explicit Equality(bool negated) : Expression(kKind, bool_type()), negated_(negated) {}

  Expression& left() const { return operand(0); }
  Expression& right() const { return operand(1); }
  bool is_negated() const { return negated_; }

 private:
  bool negated_;
};

// A constructor, as GLSL 4.60 section 5.4 has it. It is also how a value is converted.
//
//   array, struct    one operand for each element or member, of its very type
//   scalar, vector   from one scalar, repeated; or from the operands' scalars in order, with any spare in the last
//   matrix           from one scalar, on the diagonal; from one matrix, cut or filled with the identity; or as a vector
//   sampled image    from an image and a sampler; only as the handle of an ImageAccess
class Construct : public Expression {
 public:
  static constexpr Kind kKind = Kind::kConstruct;

  explicit Construct(const Type& type) : Expression(kKind, type) {}
};

// Its operands are the arguments. That of an out or inout parameter is a Reference to a local that no other argument of
// that kind names. The callee is the shader's, or a frozen built-in function.
class Call : public Expression {
 public:
  static constexpr Kind kKind = Kind::kCall;

  explicit Call(const Function& callee);

  const Function& callee() const { return *callee_; }

  void list_fields(alloc::Fields& fields) const {
    Expression::list_fields(fields);
    fields.refers("callee", callee_);
  }

 private:
  const Function* callee_;
};

// A row of core/ssa/intrinsics.def. A `p` of its shape is a place here, and a `c` is a Constant.
class Intrinsic : public Expression {
 public:
  static constexpr Kind kKind = Kind::kIntrinsic;

  Intrinsic(const Type& type, ssa::IntrinsicOp op, uint32_t literal)
      : Expression(kKind, type), op_(op), literal_(literal) {}

  ssa::IntrinsicOp op() const { return op_; }
  const ssa::IntrinsicInfo& info() const { return ssa::info(op_); }
  uint32_t literal() const { return literal_; }

 private:
  ssa::IntrinsicOp op_;
  uint32_t literal_;
};

// On a scalar place in a buffer or in shared memory, or on an atomic counter. The data, as ssa::AtomicOp has it,
// follows.
class Atomic : public Expression {
 public:
  static constexpr Kind kKind = Kind::kAtomic;

  Atomic(const Type& type, const ssa::AtomicMode& mode) : Expression(kKind, type), mode_(mode) {}

  const ssa::AtomicMode& mode() const { return mode_; }
  Expression& place() const { return operand(0); }

 private:
  ssa::AtomicMode mode_;
};

// As ssa::ImageAccess. The handle comes first, and then one operand for each role. A constant offset is a Constant.
class ImageAccess : public Expression {
 public:
  static constexpr Kind kKind = Kind::kImageAccess;

  ImageAccess(const Type& type, const ssa::ImageMode& mode, std::span<const ssa::ImageOperand> roles);

  const ssa::ImageMode& mode() const { return mode_; }
  Expression& handle() const { return operand(0); }
  std::span<const ssa::ImageOperand> roles() const { return std::span(roles_).first(role_count_); }

 private:
  ssa::ImageMode mode_;
  std::array<ssa::ImageOperand, ssa::ImageAccess::kMaxOperands> roles_{};
  uint8_t role_count_;
};

// Of a place that is a run-time array, as an int.
class ArrayLength : public Expression {
 public:
  static constexpr Kind kKind = Kind::kArrayLength;

  ArrayLength() : Expression(kKind, int_type()) {}

  Expression& array() const { return operand(0); }
};

// The integers or floats, a scalar or a vector, that lie next to each other at a byte offset. The offset is a uint, and
// a multiple of a component's size. A shared variable is reached either by these alone, or by none of them.
class BufferAccess : public Expression {
 public:
  static constexpr Kind kKind = Kind::kBufferAccess;

  explicit BufferAccess(const Type& type) : Expression(kKind, type) {}

  // The place of one block, or a Reference to a shared variable or to a uniform with no block. It is not read.
  Expression& buffer() const { return operand(0); }
  Expression& offset() const { return operand(1); }
};

// The bytes that are bound to a storage block, as a uint.
class BufferSize : public Expression {
 public:
  static constexpr Kind kKind = Kind::kBufferSize;

  BufferSize() : Expression(kKind, uint_type()) {}

  Expression& buffer() const { return operand(0); }
};

// The variable that a place is in. Null if `expression` is not a place.
Variable* variable_of(const Expression& expression);

// Of the node itself, and not of its operands: a call of the shader's own function or one with an out parameter, an
// atomic, a write to an image, or an intrinsic that writes.
bool has_effects(const Expression& expression);

// Whether it is a place, or the base of one, that its parent wants as a place and not for its value: as the target of
// an assignment, an out argument or a handle does. It may not be replaced by its value.
bool is_used_as_place(const Expression& expression);

// Whether it is a place, or the base of one, that its parent may write to.
bool is_written(const Expression& expression);

// The value of an integer scalar Constant.
std::optional<int64_t> constant_integer(const Expression& expression);

}  // namespace shakedown::tree
