// Applies the identities in algebraic/rules.cpp until none is left to apply.
//
//   udiv(iadd(a, 0), 8)   =>   ushr(a, 3)

#include <algorithm>
#include <vector>

#include "core/ssa/float_controls.h"
#include "core/support/faults.h"
#include "passes/rewrites.h"
#include "passes/rules.h"
#include "passes/ssa/algebraic/rule.h"
#include "passes/ssa/local_steps.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// The rules whose pattern has `op` at its root, in the order of the table.
std::span<const algebraic::Rule> rules_for(Op op) {
  static const auto kRulesByRoot = [] {
    std::vector<std::vector<algebraic::Rule>> rules(all_ops().size());
    for (const algebraic::RuleText& text : algebraic::rule_texts()) {
      algebraic::Rule rule = algebraic::parse(text);
      rule.row = &text;
      rules[static_cast<size_t>(rule.pattern.op)].push_back(std::move(rule));
    }
    return rules;
  }();
  return kRulesByRoot[static_cast<size_t>(op)];
}

bool simplify(Instruction& instruction, bool rewrite_floats) {
  Alu* alu = instruction.as<Alu>();
  if (alu == nullptr || (!rewrite_floats && computes_with_floats(alu->info()))) return false;
  if (!may_rewrite(alu->info().name)) return false;
  for (const auto& [fault, rule] : algebraic::faulty_rules()) {
    if (planted(fault) && apply(rule, *alu)) return true;
  }
  const algebraic::Makeup lacks = ~algebraic::makeup_of(*alu);
  for (const algebraic::Rule& rule : rules_for(alu->op())) {
    if ((rule.needs & lacks) != 0 || !apply(rule, *alu)) continue;
    count_firing(*rule.row);
    return true;
  }
  return false;
}

// A rule can uncover a constant or a copy, which lets another rule apply, and so on, with a round of the pipeline for
// each link. In a function of more values than this those rounds would be too many and too dear, so the walk follows
// the chain itself. In a smaller one each kind of change keeps its own pass, and so its own blame.
constexpr uint32_t kLargeFunction = 2048;

// Finds a constant in a vector that is not all constant, though the vector has come through a phi.
bool read_past_decided_phi(Builder& b, Use& use) {
  constexpr unsigned kMostCopies = 8;
  const Phi* phi = use.value().as<Phi>();
  Value* taken = phi != nullptr ? decided_source(*phi) : nullptr;
  if (taken == nullptr) return false;
  std::optional<Source> source = Source(*taken, use.swizzle());
  for (unsigned copies = 0; source && copies < kMostCopies; ++copies, source = copied_from(*source)) {
    const std::optional<ConstantValue> constant = constant_of(*source);
    if (!constant) continue;
    use.set(b.before(use).constant(*constant));
    return true;
  }
  return false;
}

bool follow_chain(Instruction& instruction, bool rewrite_floats) {
  if (!may_rewrite(instruction.name())) return false;
  Builder b(instruction.block().function());
  bool changed = false;
  if (instruction.is<Alu>()) {
    instruction.for_each_use([&](Use& use) { changed |= propagate_copy(use) || read_past_decided_phi(b, use); });
  }
  Value* simpler = fold_instruction(b, instruction, rewrite_floats);
  if (simpler != nullptr) instruction.replace_with(*simpler);
  return changed || simpler != nullptr;
}

// Operands come before their users, so one walk is enough if it also goes over what each rule builds.
bool simplify(const Block& block, bool rewrite_floats) {
  bool changed = false;
  const bool is_large = block.function().value_count() > kLargeFunction;
  const Instruction* settled = nullptr;
  while (Instruction* next = settled != nullptr ? settled->next() : block.instructions().first()) {
    if ((is_large && follow_chain(*next, rewrite_floats)) || simplify(*next, rewrite_floats)) {
      changed = true;
    } else {
      settled = next;
    }
  }
  return changed;
}

}  // namespace

bool opt_algebraic(Shader& shader) {
  const bool rewrite_floats = !has_float_controls(shader);
  return for_each_function(shader, [&](Function& function) {
    bool changed = false;
    for (const Block& block : function.blocks()) changed |= simplify(block, rewrite_floats);
    return changed;
  });
}

}  // namespace shakedown::ssa
