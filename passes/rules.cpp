#include "passes/rules.h"

#include <fmt/core.h>

#include <functional>

#include "passes/tree/algebraic/rule.h"

namespace shakedown {

std::vector<std::string> algebraic_rule_names() {
  std::vector<std::string> names;
  const auto add = [&](std::string_view pass, std::span<const ssa::algebraic::RuleText> table) {
    for (const auto& [pattern, replacement, condition] : table) {
      names.push_back(
          fmt::format("{}: {} => {}{}{}", pass, pattern, replacement, condition.empty() ? "" : " if ", condition));
    }
  };
  add("simplify_algebra", tree::algebraic::rule_texts());
  add("opt_algebraic", ssa::algebraic::rule_texts());
  return names;
}

std::span<uint64_t> rule_firings() {
  thread_local std::vector<uint64_t> firings(tree::algebraic::rule_texts().size() +
                                             ssa::algebraic::rule_texts().size());
  return firings;
}

void count_firing(const ssa::algebraic::RuleText& text) {
  const auto first = tree::algebraic::rule_texts();
  const bool is_in_first = !std::less()(&text, first.data()) && std::less()(&text, first.data() + first.size());
  ++rule_firings()[is_in_first ? &text - first.data()
                               : std::ssize(first) + (&text - ssa::algebraic::rule_texts().data())];
}

}  // namespace shakedown
