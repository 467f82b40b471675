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

// Operands come before their users, so one walk is enough if it also goes over what each rule builds.
bool simplify(const Block& block, bool rewrite_floats) {
  bool changed = false;
  const Instruction* settled = nullptr;
  while (Instruction* next = settled != nullptr ? settled->next() : block.instructions().first()) {
    if (simplify(*next, rewrite_floats)) {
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
