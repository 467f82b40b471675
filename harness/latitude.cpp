#include "harness/latitude.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <string>

#include "core/tree/builder.h"

namespace shakedown {
namespace {

using ssa::Op;

// The text is gone, so a half counts as rounded, and so does a float unless its shortest spelling is exact.
bool may_be_rounded(const tree::Constant& literal) {
  const Type& type = literal.type();
  if (&type != &float_type()) return type.is_scalar() && type.value == ValueType::floating(16);
  const auto value = std::bit_cast<float>(static_cast<uint32_t>(literal.bits()[0]));
  const std::string text = fmt::format("{}", value);
  double written = 0;
  std::from_chars(text.data(), text.data() + text.size(), written);
  return written != static_cast<double>(value) || std::abs(value) >= 0x1p24F;
}

// One that goes straight to the interface is rounded there by any front end.
bool is_stored_as_it_is(const tree::Constant& literal) {
  const tree::Assign* assign = literal.parent()->as<tree::Assign>();
  if (assign == nullptr) return false;
  const Storage storage = tree::variable_of(assign->target())->storage;
  return storage != Storage::kFunction && storage != Storage::kPrivate;
}

void widen_literal(tree::Builder& b, tree::Constant& literal) {
  if (!may_be_rounded(literal) || is_stored_as_it_is(literal)) return;
  literal.replace_with(b.operation(Op::kFDiv, {b.copy(literal), b.number(literal.type(), 1)}));
}

void undefine_negative_remainder(tree::Builder& b, tree::Operation& remainder) {
  const Type& type = remainder.type();
  tree::Variable& left = b.before(remainder).save(remainder.operand(0), "left");
  tree::Variable& right = b.save(remainder.operand(1), "right");
  tree::Expression& either = b.operation(Op::kIOr, type, {b.reference(left), b.reference(right)});
  tree::Expression& sign = b.operation(Op::kSShr, type, {either, b.integer(int_type(), type.value.bits - 1)});
  remainder.replace_with(b.operation(Op::kShl, type, {b.copy(remainder), sign}));
}

}  // namespace

void spell_out_latitude(tree::Shader& shader) {
  for (tree::Function& function : shader.functions()) {
    tree::Builder b(function);
    for (tree::Constant* literal : tree::collect<tree::Constant>(function.body())) widen_literal(b, *literal);
    for (tree::Operation* operation : tree::collect<tree::Operation>(function.body())) {
      if (operation->op() == Op::kSMod) undefine_negative_remainder(b, *operation);
    }
  }
}

}  // namespace shakedown
