// Replaces phis by registers, after Boissinot and others, "Revisiting Out-of-SSA Translation" (2009).
//
//   loop { i = phi(0, n);  n = iadd i, 1 }   =>   store_register r, 0;  loop { store_register r, (iadd r, 1) }
//
// A phi is first thought of as a place of its own, its carrier: each predecessor copies its source there, and the phi
// copies its result from there. That is always right. The two sides of each copy then join one web, unless they are
// live at the same point. A web becomes a register, which its values are stored to when made and loaded from at each
// use, and the copies within it vanish.
//
// The copies at one point happen at once, so all their loads come before their stores: that is what keeps a swap right.
// A result that is still live when its carrier is written again, the lost copy, stays out of the carrier's web.

#include <algorithm>
#include <utility>

#include "core/ssa/builder.h"
#include "core/support/faults.h"
#include "passes/ssa/live_ranges.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

// Sets of values and carriers, no two of which are live at one point.
class Webs {
 public:
  using Id = uint32_t;

  Id add(LiveRange range) {
    const Id id = static_cast<Id>(webs_.size());
    webs_.push_back({id, std::move(range)});
    return id;
  }

  void join_unless_interfering(Id first, Id second) {
    Web& one = find(first);
    Web& other = find(second);
    if (&one == &other || one.range.overlaps(other.range)) return;
    one.range.absorb(other.range);
    other.parent = one.parent;
  }

  Register*& register_of(Id id) { return find(id).reg; }

 private:
  struct Web {
    Id parent;
    LiveRange range;
    Register* reg = nullptr;
  };

  Web& find(Id id) {
    while (webs_[id].parent != id) id = webs_[id].parent = webs_[webs_[id].parent].parent;
    return webs_[id];
  }

  std::vector<Web> webs_;
};

unsigned loop_depth(const Block& block) {
  unsigned depth = 0;
  for (const Loop* loop = block.enclosing_loop(); loop != nullptr; loop = loop->enclosing_loop()) ++depth;
  return depth;
}

// A constant costs nothing to copy, and some of its uses may need to see that it is one.
bool can_join_web(const Value& value) { return !value.is<Constant>() && !value.is<Undef>(); }

class OutOfSsa {
 public:
  OutOfSsa(Function& function, std::vector<Phi*> phis)
      : function_(function),
        b_(function),
        phis_(std::move(phis)),
        value_webs_(function.value_count(), kNoWeb),
        carrier_webs_(function.value_count(), kNoWeb) {}

  void run() {
    coalesce();
    for (const Phi* phi : phis_) {
      Register*& reg = webs_.register_of(carrier_webs_[phi->id()]);
      if (reg == nullptr) reg = &b_.reg(phi->type());
      if (planted(Fault::kExtraRegisterOf32Bits) && reg != register_of(*phi) && !reg->type.is_bool())
        reg->type.bits = 32;
    }
    copy_to_carriers();
    for (Instruction* member : members_) keep_in_register(*member);
    for (Block& block : function_.blocks()) copy_from_carriers(block);
    for (Phi* phi : phis_) phi->remove();
  }

 private:
  static constexpr Webs::Id kNoWeb = ~0U;

  struct Affinity {
    unsigned loop_depth;
    Webs::Id carrier;
    Webs::Id value;

    auto operator<=>(const Affinity&) const = default;
  };

  Webs::Id web_of(Value& value, Liveness& liveness) {
    Webs::Id& web = value_webs_[value.id()];
    if (web == kNoWeb) {
      web = webs_.add(liveness.of_value(value.definition()));
      members_.push_back(&value.definition());
    }
    return web;
  }

  // The copies that would run most often get the first chance to go.
  void coalesce() {
    Liveness liveness(function_);
    std::vector<Affinity> copies;
    for (Phi* phi : phis_) {
      const Webs::Id carrier = carrier_webs_[phi->id()] = webs_.add(liveness.of_incoming(*phi));
      copies.push_back({loop_depth(phi->block()), carrier, web_of(*phi, liveness)});
      for (const PhiSource& source : phi->sources()) {
        if (!can_join_web(source.value())) continue;
        copies.push_back({loop_depth(source.block()), carrier, web_of(source.value(), liveness)});
      }
    }
    std::ranges::sort(copies, std::ranges::greater());
    for (const Affinity& copy : copies) webs_.join_unless_interfering(copy.carrier, copy.value);
  }

  Register& carrier_of(const Phi& phi) { return *webs_.register_of(carrier_webs_[phi.id()]); }

  // Null for a value that joined no carrier, and so stays an SSA value.
  Register* register_of(const Value& value) {
    const Webs::Id web = value_webs_[value.id()];
    return web == kNoWeb ? nullptr : webs_.register_of(web);
  }

  void store_pending() {
    for (const auto& [reg, value] : pending_) b_.store_register(*reg, *value);
    pending_.clear();
  }

  void copy_to_carriers() {
    std::vector<std::vector<const PhiSource*>> outgoing(function_.block_count());
    for (const Phi* phi : phis_) {
      for (const PhiSource& source : phi->sources()) outgoing[source.block().id()].push_back(&source);
    }
    for (Block& block : function_.blocks()) {
      b_.at_end_of(block);
      for (const PhiSource* source : outgoing[block.id()]) {
        Register& carrier = carrier_of(source->phi());
        Register* home = register_of(source->value());
        if (home == &carrier || source->value().is<Undef>()) continue;
        pending_.emplace_back(&carrier, home != nullptr ? &b_.load_register(*home) : &source->value());
        if (planted(Fault::kPhiCopiesInSequence)) store_pending();
      }
      store_pending();
    }
  }

  void keep_in_register(Instruction& value) {
    Register* home = register_of(value);
    if (home == nullptr) return;
    for (Use* use : value.uses()) {
      if (!use->user().is<PhiSource>()) use->set({b_.before(*use).load_register(*home), use->swizzle()});
    }
    if (!value.is<Phi>()) b_.after(value).store_register(*home, value);
  }

  void copy_from_carriers(Block& block) {
    b_.at_start_of(block);
    for (Phi* phi : block.phis()) {
      Register* home = register_of(*phi);
      if (home == &carrier_of(*phi)) continue;
      Value& result = b_.load_register(carrier_of(*phi));
      phi->replace_uses_with(result);
      if (home != nullptr) pending_.emplace_back(home, &result);
    }
    store_pending();
  }

  Function& function_;
  Builder b_;
  std::vector<Phi*> phis_;
  Webs webs_;
  std::vector<Webs::Id> value_webs_;    // By value.
  std::vector<Webs::Id> carrier_webs_;  // By phi.
  std::vector<Instruction*> members_;   // The values that are in a web.
  std::vector<std::pair<Register*, Value*>> pending_;
};

}  // namespace

bool from_ssa(Shader& shader) {
  return for_each_function(shader, [](Function& function) {
    std::vector<Phi*> phis = collect<Phi>(function.blocks());
    if (phis.empty()) return false;
    OutOfSsa(function, std::move(phis)).run();
    return true;
  });
}

}  // namespace shakedown::ssa
