// Makes a constant of each local or private variable whose scalars are each only ever given one value.
//
//   float t[2]; t[0] = 1.0; t[1] = 3.0; x = t[i]   =>   const float t[2] = {1.0, 3.0}; x = t[i]
//
// Where the assignments are does not matter: a read that comes before them is undefined, and may give that value too.

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/support/faults.h"
#include "passes/tree/common/variables.h"
#include "passes/tree/passes.h"

namespace shakedown::tree {
namespace {

struct VariableHistory {
  std::vector<Reference*> reads;
  std::vector<Assign*> assignments;  // Of a Constant to a fixed place.
  bool has_other_writes = false;     // Then the lists are left unfinished.
};

using VariableHistories = std::unordered_map<const Variable*, VariableHistory>;

VariableHistories histories_of(const Shader& shader) {
  VariableHistories histories;
  for (const Function& function : shader.functions()) {
    for_each<Reference>(function.body(), [&](Reference& reference) {
      const Variable& variable = reference.variable();
      if (!is_unshared(variable) || variable.is_constant) return;
      VariableHistory& history = histories[&variable];
      if (history.has_other_writes) return;
      if (!is_written(reference)) return history.reads.push_back(&reference);

      Assign* assign = enclosing<Statement>(reference)->as<Assign>();
      if (assign != nullptr && assign->value().is<Constant>() && scalar_range(assign->target())) {
        history.assignments.push_back(assign);
      } else {
        history.has_other_writes = true;
      }
    });
  }
  return histories;
}

// Empty if some scalar has two values, or none.
std::vector<uint64_t> only_value_of(const Variable& variable, const VariableHistory& history) {
  uint64_t given = variable.initializer.size();
  for (const Assign* assign : history.assignments) given += assign->value().type().scalar_count;
  if (history.has_other_writes || given < variable.type->scalar_count) return {};

  std::vector<uint64_t> bits(variable.initializer.begin(), variable.initializer.end());
  std::vector<bool> is_set(variable.type->scalar_count, !bits.empty());
  bits.resize(is_set.size());
  for (const Assign* assign : history.assignments) {
    const ScalarRange range = *scalar_range(assign->target());
    const std::span<const uint64_t> value = assign->value().to<Constant>().bits();
    for (uint64_t n = 0; n < range.count; ++n) {
      if (is_set[range[n]] && bits[range[n]] != value[n]) return {};
      is_set[range[n]] = true;
      bits[range[n]] = value[n];
    }
  }
  if (std::ranges::find(is_set, false) != is_set.end()) return {};
  return bits;
}

// A local gives way to a new global, and is left for remove_dead_code, as is a variable that nothing reads.
bool promote_variable(Shader& shader, Variable& variable, const VariableHistories& histories) {
  const auto found = histories.find(&variable);
  if (found == histories.end() || found->second.reads.empty()) return false;
  const VariableHistory& history = found->second;
  const std::vector<uint64_t> bits = only_value_of(variable, history);
  if (bits.empty()) return false;

  Variable& constant = variable.storage == Storage::kPrivate
                           ? variable
                           : shader.add_global(*variable.type, Storage::kPrivate, variable.name.view());
  constant.is_constant = true;
  constant.initializer.assign(planted(Fault::kPromotedInitializerOnLocal) ? variable : constant, bits);
  for (Assign* assign : history.assignments) assign->remove();
  for (Reference* read : history.reads) read->set_variable(constant);
  return true;
}

}  // namespace

bool promote_constant_variables(Shader& shader) {
  const VariableHistories histories = histories_of(shader);
  bool changed = false;
  for (Variable& global : shader.globals()) changed |= promote_variable(shader, global, histories);
  for (const Function& function : shader.functions()) {
    for (Variable& local : function.locals()) changed |= promote_variable(shader, local, histories);
    if (!planted(Fault::kParameterTakenForConstant)) continue;
    for (Variable& parameter : function.parameters()) changed |= promote_variable(shader, parameter, histories);
  }
  return changed;
}

}  // namespace shakedown::tree
