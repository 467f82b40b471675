// Algebraic rules for the tree IR. They are written as passes/ssa/algebraic/notation.h says, with limits:
// a rule has no condition, a replacement names each operand at most once, and a number can only be all of one.

#pragma once

#include <span>

#include "core/tree/builder.h"
#include "passes/ssa/algebraic/rule.h"

namespace shakedown::tree::algebraic {

using ssa::algebraic::FaultyRule;
using ssa::algebraic::Rule;
using ssa::algebraic::RuleText;
using ssa::algebraic::Term;

std::span<const RuleText> rule_texts();
std::span<const FaultyRule> faulty_rules();

// If the rule applies, replaces `root` and gives what has taken its place. Otherwise changes nothing, and gives null.
Expression* apply(Builder& b, const Rule& rule, Operation& root);

}  // namespace shakedown::tree::algebraic
