// Removes each phi that can only ever hold one value, whether it gets it directly or by way of other phis.
//
//   loop { p = phi(a, q); if (c) { ... } q = phi(a, p); f(q) }   =>   loop { if (c) { ... } f(a) }
//
// A source does not count if it is the phi itself, is undefined, or comes along an edge that cannot be taken. The value
// that is left need not dominate the phi then, as in `phi(x, undef)` after the arm that computes x, and the phi stays.

#include <algorithm>
#include <vector>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "core/support/faults.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

constexpr size_t kMaxPhisInWeb = 16;

// Each arm of an if tends to have its own copy of a swizzle.
Source past_move(Value& value) {
  const Alu* alu = value.as<Alu>();
  return alu != nullptr && alu->op() == Op::kMov ? alu->source(0) : Source(value);
}

bool same_value(Source a, Source b) { return a == b || (constant_of(a) && constant_of(a) == constant_of(b)); }

// Some phis, and the one value that enters them from outside, if any does.
struct Web {
  std::vector<const Phi*> phis;
  std::optional<Source> input = {};
};

// Takes in the phis among the sources, up to `max_phis` in all. Nothing if two different values enter.
std::optional<Web> find_web(const Phi& first, size_t max_phis, const Dominance& dominance) {
  Web web{{&first}};
  for (size_t next = 0; next < web.phis.size(); ++next) {
    for (const PhiSource& incoming : web.phis[next]->sources()) {
      const Source source = past_move(incoming.value());
      const Phi* phi = source.is_whole() ? source.value->as<Phi>() : nullptr;
      if (source.value->is<Undef>() || !dominance.is_reachable(incoming.block())) continue;
      if (std::ranges::find(web.phis, phi) != web.phis.end()) continue;

      if (phi != nullptr && web.phis.size() < max_phis) {
        web.phis.push_back(phi);
      } else if (web.input && !same_value(*web.input, source)) {
        return std::nullopt;
      } else {
        web.input = source;
      }
    }
  }
  return web;
}

// What the phi always holds, as a value that is available in its block; or null.
Value* only_value(Phi& phi, size_t max_phis) {
  const Dominance& dominance = phi.block().function().dominance();
  const std::optional<Web> web = find_web(phi, max_phis, dominance);
  if (!web) return nullptr;

  Builder b(Cursor::after(phi));
  if (!web->input) return &b.undef(phi.type());
  if (const std::optional<ConstantValue> constant = constant_of(*web->input)) return &b.constant(*constant);

  // A value of a phi's own block reaches it round a loop, so the phi holds the one from the trip before.
  const Block& home = web->input->value->definition().block();
  for (const Phi* member : web->phis) {
    if (&home == &member->block() || !dominance.dominates(home, member->block())) return nullptr;
  }
  if (Value& first = phi.sources().first()->value(); planted(Fault::kPhiReplacedByItsSource) && first.is<Alu>())
    return &first;
  return &b.value_of(*web->input);
}

bool remove_trivial_phis(Function& function) {
  std::vector<Phi*> pending = collect<Phi>(function.blocks());
  bool changed = false;
  for (size_t next = 0; next < pending.size(); ++next) {
    Phi& phi = *pending[next];
    if (!phi.is_in_block()) continue;
    Value* value = only_value(phi, 1);
    if (value == nullptr) value = only_value(phi, kMaxPhisInWeb);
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
