// Removes the instructions that nothing needs, and the locals, private variables and registers that nothing reads.
//
//   loop { n = phi(0, m); m = iadd(n, 1); store unread, m; ... }   =>   loop { ... }
//
// Everything is dead until it is shown to lead to a branch or to an effect outside the invocation, so cycles through
// phis and through variables go too.

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/ssa/shader.h"
#include "passes/rewrites.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// A parameter stands for a place of the caller's, which the call keeps alive.
bool is_internal(const Variable* variable) {
  return variable != nullptr && !variable->is_parameter &&
         (variable->storage == Storage::kFunction || variable->storage == Storage::kPrivate);
}

// The variable or the register, if writing it is all that the instruction does and no one else can see it.
const alloc::Object* internal_destination(const Instruction& instruction) {
  if (const StoreRegister* store = instruction.as<StoreRegister>()) return &store->reg();
  if (!instruction.is<Store>() && !instruction.is<Copy>()) return nullptr;
  const Variable* variable = instruction.derefs()[0].variable();
  return is_internal(variable) ? variable : nullptr;
}

// It covers the whole shader, because one function may read a private variable that another writes.
class Needs {
 public:
  explicit Needs(const Shader& shader) {
    for (const Function& function : shader.functions()) add_roots(function);
    while (!pending_.empty()) {
      const Entry entry = pending_.back();
      pending_.pop_back();
      mark_inputs(entry);
    }
  }

  // By the id of the instruction.
  const std::vector<bool>& instructions(const Function& function) const { return marks_.at(&function); }

  bool is_needed(const alloc::Object& storage) const {
    const auto found = storage_.find(&storage);
    return found != storage_.end() && found->second.is_needed;
  }

 private:
  struct Entry {
    const Instruction* instruction;
    std::vector<bool>* marks;  // Those of its function.
  };

  struct Place {
    bool is_needed = false;
    std::vector<Entry> writers;
  };

  void add_roots(const Function& function) {
    std::vector<bool>& marks = marks_[&function];
    marks.resize(function.value_count());
    // Backwards, so that leave to drop an instruction is asked for only after that for its users.
    std::vector<Instruction*> instructions = collect(function.blocks());
    std::ranges::reverse(instructions);
    for (const Instruction* instruction : instructions) {
      if (!may_rewrite(instruction->name())) mark({instruction, &marks});
      if (const alloc::Object* destination = internal_destination(*instruction)) {
        storage_[destination].writers.push_back({instruction, &marks});
      } else if (instruction->effect() == Effect::kWrites) {
        mark({instruction, &marks});
      }
    }
    for (const If* branch : collect_constructs<If>(function.blocks())) {
      mark({&branch->condition().value().definition(), &marks});
    }
  }

  void mark(Entry entry) {
    if ((*entry.marks)[entry.instruction->id()]) return;
    (*entry.marks)[entry.instruction->id()] = true;
    pending_.push_back(entry);
  }

  void mark_storage(const alloc::Object& storage) {
    Place& place = storage_[&storage];
    if (std::exchange(place.is_needed, true)) return;
    for (const Entry& writer : place.writers) mark(writer);
  }

  void mark_inputs(Entry entry) {
    const Instruction& instruction = *entry.instruction;
    instruction.for_each_use([&](const Use& use) { mark({&use.value().definition(), entry.marks}); });
    if (const LoadRegister* load = instruction.as<LoadRegister>()) mark_storage(load->reg());
    for (const Deref& deref : instruction.derefs()) {
      if (is_internal(deref.variable())) mark_storage(*deref.variable());
    }
  }

  std::unordered_map<const Function*, std::vector<bool>> marks_;
  std::unordered_map<const alloc::Object*, Place> storage_;
  std::vector<Entry> pending_;
};

bool remove_dead(Function& function, const Needs& needs) {
  bool changed = false;
  const std::vector<bool>& live = needs.instructions(function);
  for (Instruction* instruction : collect(function.blocks())) {
    if (live[instruction->id()]) continue;
    instruction->remove();
    changed = true;
  }
  for (Variable& local : function.locals()) {
    if (needs.is_needed(local)) continue;
    function.remove_local(local);
    changed = true;
  }
  for (Register& reg : function.registers()) {
    if (needs.is_needed(reg)) continue;
    function.remove_register(reg);
    changed = true;
  }
  return changed;
}

}  // namespace

bool opt_dce(Shader& shader) {
  const Needs needs(shader);
  bool changed = for_each_function(shader, [&](Function& function) { return remove_dead(function, needs); });
  for (Variable& global : shader.globals()) {
    if (!is_internal(&global) || needs.is_needed(global)) continue;
    shader.remove_global(global);
    changed = true;
  }
  return changed;
}

}  // namespace shakedown::ssa
