// What can be done with an algebraic rule. Their notation is in notation.h.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ssa/instructions.h"
#include "core/support/faults.h"
#include "passes/ssa/algebraic/notation.h"

namespace shakedown::ssa::algebraic {

// A wrong rule. It is tried before all others while its fault is planted, and is no part of the table.
struct FaultyRule {
  Fault fault;
  Rule rule;
};

std::span<const FaultyRule> faulty_rules();

struct Match {
  std::array<Source, kMaxVariables> variables;
  bool is_precise = false;  // Some instruction that it covers is.
};

Makeup makeup_of(const Alu& alu);

// Tries one of the rule's orders. It does not look at the condition.
std::optional<Match> match(const Rule& rule, unsigned order, Alu& root);

// Replaces `root` if the rule applies to it, and otherwise changes nothing. New instructions take the place of `root`.
bool apply(const Rule& rule, Alu& root);

}  // namespace shakedown::ssa::algebraic
