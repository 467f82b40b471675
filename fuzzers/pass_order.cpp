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

}  // namespace

PassList draw_pass_order(Random& random) {
  PassList order;
  Properties established = 0;
  // Most passes have little to work on while values are still in memory.
  if (random.percent(60)) {
    for (const std::string_view name : {"inline_functions", "lower_var_copies", "lower_vars_to_ssa"}) {
      if (random.percent(80)) append(*find_pass(name), order, established);
    }
  }
  for (int count = random.between(3, 24); count > 0; --count) append(random.pick(all_passes()), order, established);
  return order;
}

}  // namespace shakedown::fuzz
