// The statements of the tree IR. The front end has already made ifs and loops of `switch`, `?:`, `&&` and `||`.

#pragma once

#include <cstdint>

#include "core/tree/expressions.h"

namespace shakedown::tree {

// Its children are statements. Those that follow a jump are never run.
class Block : public Node {
 public:
  static constexpr Kind kKind = Kind::kBlock;

  Block() : Node(kKind) {}

  bool empty() const { return children().empty(); }
};

class Statement : public Node {
 public:
  static bool matches(Kind kind) { return kind >= Kind::kAssign && kind <= Kind::kJump; }

  Block& block() const { return parent()->to<Block>(); }

 protected:
  using Node::Node;
};

// The whole value is computed first, and then the indices of the target, which is a place of the value's type.
class Assign : public Statement {
 public:
  static constexpr Kind kKind = Kind::kAssign;

  Assign() : Statement(kKind) {}

  Expression& target() const { return child(0).to<Expression>(); }
  Expression& value() const { return child(1).to<Expression>(); }
};

// Computes a value, which may be void, for its effects.
class Evaluate : public Statement {
 public:
  static constexpr Kind kKind = Kind::kEvaluate;

  Evaluate() : Statement(kKind) {}

  Expression& value() const { return child(0).to<Expression>(); }
};

class If : public Statement {
 public:
  static constexpr Kind kKind = Kind::kIf;

  If() : Statement(kKind) {}

  Expression& condition() const { return child(0).to<Expression>(); }
  Block& then_block() const { return child(1).to<Block>(); }
  Block& else_block() const { return child(2).to<Block>(); }
};

// Runs its body and then its step, until a break in either. A continue, in the body, goes to the step.
//
//   for (a; b; c) d    is   a; loop { if (!b) break; d } step { c }
//   do d while (b)     is   loop { d } step { if (!b) break; }
class Loop : public Statement {
 public:
  static constexpr Kind kKind = Kind::kLoop;

  Loop() : Statement(kKind) {}

  Block& body() const { return child(0).to<Block>(); }
  Block& step() const { return child(1).to<Block>(); }
};

enum class JumpKind : uint8_t { kBreak, kContinue, kReturn, kDiscard };

class Jump : public Statement {
 public:
  static constexpr Kind kKind = Kind::kJump;

  explicit Jump(JumpKind jump_kind) : Statement(kKind), jump_kind_(jump_kind) {}

  JumpKind jump_kind() const { return jump_kind_; }

  // What a function that is not void returns. If it reaches its end, its result is an undefined value.
  Expression* value() const { return children().empty() ? nullptr : &child(0).to<Expression>(); }

 private:
  JumpKind jump_kind_;
};

}  // namespace shakedown::tree
