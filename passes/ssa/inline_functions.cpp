// Replaces each call by a copy of its callee, and removes the functions that are no longer called. Parameters are
// references, so each deref of one becomes a deref of the argument, and aliasing stays as it was.
//
//   f(p) { store p.x, 1 }   main() { call f(a[i]) }   =>   main() { store a[i].x, 1 }
//
// A return would leave the caller, and an initialiser would run only once in it, so callees that have either stay.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/edit.h"
#include "passes/ssa/eligibility.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

using Arguments = std::unordered_map<const Variable*, Path>;

bool can_be_inlined(const Function& function) {
  return std::ranges::none_of(function.blocks(), [](const Block& block) { return is_return(block.jump()); }) &&
         std::ranges::all_of(function.locals(), [](const Variable& local) { return local.initializer.empty(); });
}

Arguments arguments_of(const Call& call) {
  Arguments arguments;
  for (const Variable& parameter : call.callee().parameters()) {
    arguments.emplace(&parameter, call.derefs()[arguments.size()]);
  }
  return arguments;
}

bool names_parameter(const Deref& deref) { return deref.variable() != nullptr && deref.variable()->is_parameter; }

Path substitute(const Deref& deref, const Arguments& arguments) {
  if (!names_parameter(deref)) return deref;
  Path path = arguments.at(deref.variable()).followed_by(deref.steps());
  path.non_uniform |= deref.is_non_uniform();
  return path;
}

void bind_parameters(Instruction& instruction, const Arguments& arguments) {
  if (std::ranges::none_of(instruction.derefs(), names_parameter)) return;
  std::vector<Path> paths;
  for (const Deref& deref : instruction.derefs()) paths.push_back(substitute(deref, arguments));
  instruction.replace_with(Builder(Cursor::before(instruction)).with_derefs(instruction, paths));
}

void inline_call(Call& call) {
  const auto scratch = alloc::make_scratch();
  Builder b(Cursor::before(call));
  Region& body = clone_body_into(*scratch, call.callee(), b.function());
  const std::vector<Instruction*> instructions = collect(body.blocks());

  // A callee that ends in a kill needs a block of its own to end. What follows the call is left to opt_dead_cf.
  if (body.last_block().jump() != nullptr) b.begin_if(b.boolean(true));
  paste(b.cursor(), body);

  const Arguments arguments = arguments_of(call);
  for (Instruction* instruction : instructions) bind_parameters(*instruction, arguments);
  call.remove();
}

// Callees come first, so each body is flattened once however often it is copied.
bool inline_calls(const Shader& shader) {
  std::unordered_set<const Function*> inlinable;
  bool changed = false;
  for (const Function* function : callees_first(shader)) {
    for (Call* call : collect<Call>(function->blocks())) {
      if (!inlinable.contains(&call->callee())) continue;
      inline_call(*call);
      changed = true;
    }
    if (can_be_inlined(*function)) inlinable.insert(function);
  }
  return changed;
}

bool remove_uncalled_functions(Shader& shader) {
  const std::vector<Function*> order = callees_first(shader);
  const std::unordered_set<const Function*> called(order.begin(), order.end());
  bool changed = false;
  for (Function& function : shader.functions()) {
    if (called.contains(&function)) continue;
    shader.remove_function(function);
    changed = true;
  }
  return changed;
}

}  // namespace

bool inline_functions(Shader& shader) {
  const bool inlined = inlining_fits(shader) && inline_calls(shader);
  const bool removed = remove_uncalled_functions(shader);
  return inlined || removed;
}

}  // namespace shakedown::ssa
