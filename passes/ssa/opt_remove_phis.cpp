// Removes each phi that can only ever hold one value.
//
//   loop { p = phi(a, q); if (c) { ... } q = phi(p, p); f(q) }   =>   loop { if (c) { ... } f(a) }
//
// A source does not count if it is the phi itself, is undefined, or comes along an edge that cannot be taken. The value
// that is left need not dominate the phi then, as in `phi(x, undef)` after the arm that computes x, and the phi stays.

#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// Each arm of an if tends to have its own copy of a swizzle.
Source past_move(Value& value) {
  const Alu* alu = value.as<Alu>();
  return alu != nullptr && alu->op() == Op::kMov ? alu->source(0) : Source(value);
}

bool same_value(Source a, Source b) { return a == b || (constant_of(a) && constant_of(a) == constant_of(b)); }

// What the phi always holds, as a value that is available in its block; or null.
Value* only_value(Phi& phi, const Dominance& dominance) {
  std::optional<Source> only;
  for (const PhiSource& incoming : phi.sources()) {
    const Source source = past_move(incoming.value());
    if (source == Source(phi) || source.value->is<Undef>() || !dominance.is_reachable(incoming.block())) continue;
    if (only && !same_value(*only, source)) return nullptr;
    only = source;
  }

  Builder b(Cursor::after(phi));
  if (!only) return &b.undef(phi.type());
  if (const std::optional<ConstantValue> constant = constant_of(*only)) return &b.constant(*constant);

  // A value of the phi's own block reaches it round a loop, so the phi holds the one from the trip before.
  const Block& home = only->value->definition().block();
  if (&home == &phi.block() || !dominance.dominates(home, phi.block())) return nullptr;
  return &b.value_of(*only);
}

bool remove_trivial_phis(Function& function) {
  std::vector<Phi*> pending = collect<Phi>(function.blocks());
  bool changed = false;
  for (size_t next = 0; next < pending.size(); ++next) {
    Phi& phi = *pending[next];
    Value* value = phi.is_in_block() ? only_value(phi, function.dominance()) : nullptr;
    if (value == nullptr) continue;

    for (const Use* use = phi.first_use(); use != nullptr; use = use->next()) {
      if (const PhiSource* source = use->user().as<PhiSource>()) pending.push_back(&source->phi());
    }
    phi.replace_with(*value);
    changed = true;
  }
  return changed;
}

}  // namespace

bool opt_remove_phis(Shader& shader) { return for_each_function(shader, &remove_trivial_phis); }

}  // namespace shakedown::ssa
