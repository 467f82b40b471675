#include "core/glsl/built_ins/functions/term.h"

#include <vector>

namespace shakedown::glsl::built_ins {
namespace {

std::vector<tree::Expression*> use_all(std::span<const Term> terms) {
  std::vector<tree::Expression*> copies;
  for (const Term& term : terms) copies.push_back(&term.use());
  return copies;
}

}  // namespace

Term operate(ssa::Op op, const Type& result, std::span<const Term> operands) {
  tree::Builder& builder = operands.front().builder();
  return {builder, builder.operation(op, result, use_all(operands))};
}

Term operate(ssa::Op op, std::initializer_list<Term> operands) {
  tree::Builder& builder = operands.begin()->builder();
  return {builder, builder.operation(op, use_all(operands))};
}

Term construct(const Type& type, std::span<const Term> parts) {
  tree::Builder& builder = parts.front().builder();
  return {builder, builder.construct(type, use_all(parts))};
}

}  // namespace shakedown::glsl::built_ins
