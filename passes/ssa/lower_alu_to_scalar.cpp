// Splits vector arithmetic into scalar operations, as a machine with one lane for each invocation needs.
//
//   v = fadd a, b   =>   v = vec2(fadd a.x, b.x;  fadd a.y, b.y)
//   d = dot a, b    =>   d = fadd (fmul a.x, b.x), (fmul a.y, b.y)
//
// Moves compute nothing, and packing and dynamic indexing have no scalar form, so those stay.

#include <algorithm>
#include <array>

#include "core/ssa/builder.h"
#include "passes/rewrites.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// An operation that makes a term of each component, and combines the terms from left to right.
struct Reduction {
  Op op;
  std::optional<Op> term;  // With none, the component is the term.
  Op combine;
};

constexpr auto kReductions = std::to_array<Reduction>({
    {Op::kDot, Op::kFMul, Op::kFAdd},
    {Op::kAll, std::nullopt, Op::kBAnd},
    {Op::kAny, std::nullopt, Op::kBOr},
});

const Reduction* find_reduction(Op op) {
  for (const Reduction& reduction : kReductions) {
    if (reduction.op == op) return &reduction;
  }
  return nullptr;
}

// Applies `op` to one component of the operands of `alu`.
Value& apply_to_component(Builder& b, Op op, const Alu& alu, unsigned component) {
  const OpInfo& info = alu.info();
  std::array<Source, kMaxOperands> operands;
  for (unsigned index = 0; index < info.operand_count; ++index) {
    const Source source = alu.source(index);
    operands[index] = info.operands[index].has_shared_width() ? source.component(component) : source;
  }
  return b.alu(op, std::span(operands).first(info.operand_count), alu.type().bits);
}

Value& split_by_component(Builder& b, const Alu& alu) {
  const unsigned width = alu.type().components;
  std::array<Source, kMaxComponents> scalars;
  for (unsigned component = 0; component < width; ++component) {
    scalars[component] = apply_to_component(b, alu.op(), alu, component);
  }
  return b.vec(std::span(scalars).first(width));
}

Value& reduce(Builder& b, const Alu& alu, const Reduction& reduction) {
  const auto term = [&](unsigned component) {
    return reduction.term ? Source(apply_to_component(b, *reduction.term, alu, component))
                          : alu.source(0).component(component);
  };
  Source total = term(0);
  for (unsigned component = 1; component < alu.source(0).type().components; ++component) {
    total = b.alu(reduction.combine, {total, term(component)});
  }
  return b.value_of(total);
}

bool can_split(const Alu& alu) {
  return alu.info().is_componentwise() && !alu.type().is_scalar() && alu.op() != Op::kMov;
}

// Each becomes up to five, so past this many the shader is left in its compact form.
bool has_too_many_to_split(const Shader& shader) {
  constexpr ptrdiff_t kMostSplits = 1 << 13;
  ptrdiff_t count = 0;
  for (const Function& function : shader.functions()) {
    for (const Block& block : function.blocks()) {
      count += std::ranges::count_if(block.instructions(),
                                     [](const Instruction& at) { return at.is<Alu>() && can_split(at.to<Alu>()); });
    }
  }
  return count > kMostSplits;
}

bool scalarize(Function& function) {
  Builder b(function);
  bool changed = false;
  for (Alu* alu : collect<Alu>(function.blocks())) {
    const Reduction* reduction = find_reduction(alu->op());
    if ((reduction == nullptr && !can_split(*alu)) || !may_rewrite(alu->name())) continue;
    b.before(*alu).set_precise(alu->is_precise());
    alu->replace_with(reduction != nullptr ? reduce(b, *alu, *reduction) : split_by_component(b, *alu));
    changed = true;
  }
  return changed;
}

}  // namespace

bool lower_alu_to_scalar(Shader& shader) {
  return !has_too_many_to_split(shader) && for_each_function(shader, &scalarize);
}

}  // namespace shakedown::ssa
