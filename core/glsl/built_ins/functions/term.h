// Expressions of the tree IR with C++'s operators, so that the body of a built-in function reads as its formula does.

#pragma once

#include <span>
#include <string_view>

#include "core/tree/builder.h"

namespace shakedown::glsl::built_ins {

// Each use makes a copy of the expression, and the originals are left for a sweep.
class Term {
 public:
  Term(tree::Builder& builder, tree::Expression& expression) : builder_(&builder), expression_(&expression) {}

  tree::Builder& builder() const { return *builder_; }
  const Type& type() const { return expression_->type(); }
  const Type& result_type() const { return builder_->function().result(); }
  tree::Expression& use() const { return builder_->copy(*expression_); }

  Term operator[](uint32_t part) const { return {*builder_, builder_->part(use(), part)}; }
  Term swizzle(std::string_view letters) const { return {*builder_, builder_->swizzle(use(), letters)}; }
  Term converted(const Type& to) const { return {*builder_, builder_->convert(use(), to)}; }
  Term number(double value) const { return {*builder_, builder_->number(type().scalar(), value)}; }  // Of its scalar.

  // Computes it once, into a local, for a formula that needs it more often.
  Term saved(std::string_view name) const { return {*builder_, builder_->reference(builder_->save(use(), name))}; }

  // Of an out parameter.
  void assign(Term value) const { builder_->assign(use(), value.converted(type()).use()); }

 private:
  tree::Builder* builder_;
  tree::Expression* expression_;
};

Term operate(ssa::Op op, const Type& result, std::span<const Term> operands);
Term operate(ssa::Op op, std::initializer_list<Term> operands);
Term construct(const Type& type, std::span<const Term> parts);

// Of floats.
inline Term operator-(Term x) { return operate(ssa::Op::kFNeg, {x}); }
inline Term operator+(Term x, Term y) { return operate(ssa::Op::kFAdd, {x, y}); }
inline Term operator-(Term x, Term y) { return operate(ssa::Op::kFSub, {x, y}); }
inline Term operator*(Term x, Term y) { return operate(ssa::Op::kFMul, {x, y}); }
inline Term operator/(Term x, Term y) { return operate(ssa::Op::kFDiv, {x, y}); }
inline Term operator-(double x, Term y) { return y.number(x) - y; }
inline Term operator*(double x, Term y) { return y.number(x) * y; }
inline Term operator<(Term x, double y) { return operate(ssa::Op::kFLt, {x, x.number(y)}); }

inline Term select(Term condition, Term yes, Term no) { return operate(ssa::Op::kSelect, {condition, yes, no}); }

}  // namespace shakedown::glsl::built_ins
