// The reach of `precise` (GLSL 4.60 section 4.9): every operation whose result flows, within one function, into a
// precise variable or a precise result. Conditions are not part of that flow.
//
// It goes by whole variables and ignores the order of statements, so it may mark more than it must, which is allowed.

#include <unordered_map>
#include <vector>

#include "core/glsl/semantics/code.h"

namespace shakedown::glsl {
namespace {

// The expressions whose results each variable is given.
using Sources = std::unordered_map<const tree::Variable*, std::vector<const tree::Expression*>>;

Sources find_sources(const tree::Function& function) {
  Sources sources;
  tree::for_each<tree::Reference>(function.body(), [&](const tree::Reference& reference) {
    if (!tree::is_written(reference)) return;
    const tree::Node& statement = *tree::enclosing<tree::Statement>(reference);
    sources[&reference.variable()].push_back(&statement.children().last()->to<tree::Expression>());
  });
  return sources;
}

bool does_float_arithmetic(const tree::Expression& expression) {
  if (const tree::Call* call = expression.as<tree::Call>()) return call->callee().is_built_in();
  if (!expression.is<tree::Operation>() && !expression.is<tree::Product>()) return false;
  return expression.type().scalar().value.is_float();
}

void propagate_within(const Program& program, const tree::Function& function) {
  Sources sources = find_sources(function);
  std::vector<const tree::Expression*> pending;
  const auto reach = [&](const tree::Variable* variable) {
    const auto found = sources.find(variable);
    if (found == sources.end()) return;
    pending.insert(pending.end(), found->second.begin(), found->second.end());
    sources.erase(found);
  };

  for (const tree::Variable* variable : program.precise) reach(variable);
  if (program.precise_results.contains(&function)) {
    tree::for_each<tree::Jump>(function.body(), [&](const tree::Jump& jump) {
      if (jump.value() != nullptr) pending.push_back(jump.value());
    });
  }
  while (!pending.empty()) {
    const tree::Expression& source = *pending.back();
    pending.pop_back();
    tree::for_each<tree::Expression>(source, [&](tree::Expression& expression) {
      if (does_float_arithmetic(expression)) expression.set_precise(true);
      if (const tree::Reference* reference = expression.as<tree::Reference>()) reach(&reference->variable());
    });
  }
}

}  // namespace

void propagate_precise(const Program& program) {
  if (program.precise.empty() && program.precise_results.empty()) return;
  for (const tree::Function& function : program.shader.functions()) propagate_within(program, function);
}

}  // namespace shakedown::glsl
