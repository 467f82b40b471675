#include "fuzzers/pass_order.h"

namespace shakedown::fuzz {
namespace {

void append(const Pass& pass, PassList& order, Properties& established) {
  for (const Pass& other : all_passes()) {
    if ((other.establishes & pass.needs & ~established) != 0) append(other, order, established);
  }
  order.push_back(&pass);
  established |= pass.establishes;
}

template <class Run>
const Pass& draw_pass(Random& random, Run Pass::* run) {
  for (;;) {
    if (const Pass& pass = random.pick(all_passes()); pass.*run != nullptr) return pass;
  }
}

}  // namespace

PassList draw_pass_order(Random& random, Start start) {
  PassList order;
  Properties established = 0;
  if (start == Start::kTree) {
    for (int count = random.between(0, 20); count > 0; --count) {
      append(draw_pass(random, &Pass::on_tree), order, established);
    }
    order.push_back(find_pass(kTreeToSsa));
  }
  // Most passes have little to work on while values are still in memory.
  if (random.percent(60)) {
    for (const std::string_view name : {"inline_functions", "lower_var_copies", "lower_vars_to_ssa"}) {
      if (random.percent(80)) append(*find_pass(name), order, established);
    }
  }
  for (int count = random.between(3, 24); count > 0; --count) {
    append(draw_pass(random, &Pass::on_ssa), order, established);
  }
  return order;
}

}  // namespace shakedown::fuzz
