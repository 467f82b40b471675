#include "core/ssa/loops.h"

#include <unordered_map>

#include "core/ssa/dominance.h"
#include "core/ssa/float_controls.h"
#include "core/ssa/fold.h"
#include "core/support/faults.h"

namespace shakedown::ssa {
namespace {

// The most values that a condition and its induction variables may depend on. It also bounds the recursion.
constexpr size_t kMaxValuesPerTrip = 64;

void add_jumps(const Region& region, LoopJumps& jumps) {
  for (const FlowNode& node : region.nodes()) {
    if (const If* branch = node.as<If>()) {
      add_jumps(branch->then_region(), jumps);
      add_jumps(branch->else_region(), jumps);
    } else if (Jump* jump = node.is<Block>() ? node.to<Block>().jump() : nullptr) {
      if (jump->jump_kind() == JumpKind::kBreak) jumps.breaks.push_back(jump);
      if (jump->jump_kind() == JumpKind::kContinue) jumps.continues.push_back(jump);
    }
  }
}

// Works out the values of one trip after another, as far as they follow from constants. The first trip asks for every
// induction variable that the later ones need, since each evaluates the same instructions.
class Simulation {
 public:
  explicit Simulation(const Loop& loop)
      : loop_(loop),
        dominance_(loop.function().dominance()),
        fold_floats_(!has_float_controls(loop.function().shader())) {}

  std::optional<ConstantValue> evaluate(Source source) {
    if (source.value->is<Constant>()) return constant_of(source);

    // A value is unknown while it is being worked out, which ends the cycles of inner loops.
    const auto [entry, is_new] = values_.try_emplace(source.value);
    std::optional<ConstantValue>& whole = entry->second;
    if (is_new && values_.size() <= kMaxValuesPerTrip) whole = compute(source.value->definition());
    if (!whole) return std::nullopt;

    ConstantValue part{source.type()};
    for (unsigned index = 0; index < source.swizzle.count; ++index) {
      part.bits[index] = whole->bits[source.swizzle[index]];
    }
    return part;
  }

  // False if some induction variable turns out not to be one.
  bool advance() {
    std::vector<ConstantValue> next;
    while (next.size() < variables_.size()) {
      const std::optional<ConstantValue> value = common_source(*variables_[next.size()].phi, &loop_.block_before());
      if (!value) return false;
      next.push_back(*value);
    }
    values_.clear();
    for (size_t index = 0; index < next.size(); ++index) {
      values_[variables_[index].phi] = variables_[index].last = next[index];
    }
    return true;
  }

  const std::vector<InductionVariable>& variables() const { return variables_; }

 private:
  std::optional<ConstantValue> compute(const Instruction& instruction) {
    if (const Alu* alu = instruction.as<Alu>()) return compute_alu(*alu);

    // A phi outside the loop can hold a value from an earlier run of it, which is not the one of this trip.
    Phi* phi = instruction.as<Phi>();
    if (phi == nullptr || !loop_.contains(phi->block())) return std::nullopt;
    if (&phi->block() != &loop_.header()) return common_source(*phi, nullptr);

    const std::optional<ConstantValue> first = evaluate(phi->source_from(loop_.block_before())->value());
    if (first) variables_.push_back({phi, *first, *first});
    return first;
  }

  std::optional<ConstantValue> compute_alu(const Alu& alu) {
    if (!fold_floats_ && computes_with_floats(alu.info())) return std::nullopt;
    return fold(alu, [this](Source source) { return evaluate(source); });
  }

  // What the phi gets whichever edge is taken. An undefined source may be anything, so it agrees with the others.
  std::optional<ConstantValue> common_source(const Phi& phi, const Block* except) {
    std::optional<ConstantValue> common;
    for (const PhiSource& source : phi.sources()) {
      if (&source.block() == except || !dominance_.is_reachable(source.block()) || source.value().is<Undef>()) continue;
      const std::optional<ConstantValue> value = evaluate(source.value());
      if (!value || (common && common != value && !planted(Fault::kUnequalStepsTakenAsOne))) return std::nullopt;
      common = value;
    }
    return common;
  }

  const Loop& loop_;
  const Dominance& dominance_;
  bool fold_floats_;
  std::vector<InductionVariable> variables_;
  std::unordered_map<const Value*, std::optional<ConstantValue>> values_;
};

void count_trips(const Loop& loop, LoopExit& exit, uint32_t max_trip_count) {
  Simulation simulation(loop);
  for (uint32_t trips = 0;; ++trips) {
    const std::optional<ConstantValue> condition = simulation.evaluate(exit.branch->condition().source());
    if (!condition) return;
    if ((condition->bits[0] != 0) == exit.leaves_when && !(planted(Fault::kTripCountAtLeastOne) && trips == 0)) {
      exit.trip_count = trips;
      exit.induction_variables = simulation.variables();
      return;
    }
    if (trips == max_trip_count || !simulation.advance()) return;
  }
}

bool always_leaves(const Region& arm) {
  const Jump* jump = arm.last_block().jump();
  return jump != nullptr && jump->jump_kind() == JumpKind::kBreak && find_jumps(arm).continues.empty();
}

}  // namespace

LoopJumps find_jumps(const Region& body) {
  LoopJumps jumps;
  add_jumps(body, jumps);
  return jumps;
}

const LoopExit* LoopInfo::limiting_exit() const {
  const LoopExit* least = nullptr;
  for (const LoopExit& exit : exits) {
    if (exit.trip_count && (least == nullptr || exit.trip_count < least->trip_count)) least = &exit;
  }
  return least;
}

LoopInfo analyze_loop(const Loop& loop, uint32_t max_trip_count) {
  LoopInfo info{find_jumps(loop.body()), {}};
  for (const FlowNode& node : loop.body().nodes()) {
    if (node.is<Block>() && node.to<Block>().jump() != nullptr) break;
    If* branch = node.as<If>();
    if (branch == nullptr) continue;

    for (const bool side : {true, false}) {
      if (always_leaves(branch->arm(side))) count_trips(loop, info.exits.emplace_back(branch, side), max_trip_count);
    }
    // A trip can pass by all that follows a continue.
    if (!info.jumps.continues.empty() && branch->contains(info.jumps.continues.front()->block())) break;
  }
  return info;
}

std::optional<ConstantValue> value_in_trip(const Loop& loop, Value& value, uint32_t trips) {
  Simulation simulation(loop);
  for (; trips > 0; --trips) {
    if (!simulation.evaluate(value) || !simulation.advance()) return std::nullopt;
  }
  return simulation.evaluate(value);
}

}  // namespace shakedown::ssa
