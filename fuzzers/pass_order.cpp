#include "fuzzers/pass_order.h"

#include <algorithm>

namespace shakedown::fuzz {
namespace {

constexpr size_t kLongestMutatedOrder = 64;

class OrderWriter {
 public:
  void append(const Pass& pass) {
    if (!may_follow(order, pass)) return;
    for (const Pass& other : all_passes()) {
      if ((other.establishes & pass.needs & ~established_) != 0) append(other);
    }
    order.push_back(&pass);
    established_ |= pass.establishes;
  }

  void append_some(Random& random, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (random.percent(80)) append(*find_pass(name));
    }
  }

  PassList order;

 private:
  Properties established_ = 0;
};

PassList with_needs(const PassList& order) {
  OrderWriter writer;
  for (const Pass* pass : order) writer.append(*pass);
  return writer.order;
}

const Pass& draw_pass(Random& random, Start ir) {
  for (;;) {
    const Pass& pass = random.pick(all_passes());
    if (ir == Start::kTree ? pass.on_tree != nullptr : pass.on_ssa != nullptr) return pass;
  }
}

// Anywhere among the passes of its own IR.
int place_for(Random& random, const PassList& order, const Pass& pass) {
  const auto size = static_cast<int>(order.size());
  const auto trees = static_cast<int>(end_of_tree_passes(order) - order.begin());
  if (pass.on_tree != nullptr) return random.between(0, pass.on_ssa != nullptr ? size : trees);
  if (pass.on_ssa == nullptr) return trees;
  return random.between(trees < size && order[trees]->name == kTreeToSsa ? trees + 1 : trees, size);
}

}  // namespace

PassList draw_pass_order(Random& random, Start start, int length) {
  OrderWriter writer;
  // Most passes have little to work on while code is in other functions, and values are in memory.
  if (start == Start::kTree) {
    if (random.percent(40)) writer.append_some(random, {"lower_jumps", "inline_calls", "propagate_constants"});
    for (int count = random.between(0, length); count > 0; --count) writer.append(draw_pass(random, Start::kTree));
    // The SSA passes have SPIR-V to work on too, so half of the orders save the time.
    if (random.percent(50)) return writer.order;
    writer.append(*find_pass(kTreeToSsa));
  }
  if (random.percent(70)) {
    writer.append_some(random, {"inline_functions", "lower_var_copies", "lower_vars_to_ssa", "opt_copy_prop"});
  }
  for (int count = random.between(0, length); count > 0; --count) writer.append(draw_pass(random, Start::kSsa));
  return writer.order;
}

PassList draw_algebra_order(Random& random, Start start) {
  OrderWriter writer;
  if (start == Start::kTree) {
    writer.append_some(random, {"fold_constants"});
    writer.append(*find_pass("simplify_algebra"));
    if (random.percent(85)) return writer.order;
    writer.append(*find_pass(kTreeToSsa));
    writer.append(*find_pass("lower_vars_to_ssa"));
  }
  writer.append_some(random, {"opt_copy_prop", "opt_cse"});
  writer.append(*find_pass("opt_algebraic"));
  return writer.order;
}

PassList mutate_pass_order(Random& random, Start start, PassList order) {
  const Pass* added = nullptr;
  if (!order.empty() && (random.percent(60) || order.size() >= kLongestMutatedOrder)) {
    const auto chosen = order.begin() + random.below(order.size());
    const bool is_repeated = random.percent(30) && order.size() < kLongestMutatedOrder;
    if (is_repeated || random.percent(50)) added = *chosen;
    if (!is_repeated) order.erase(chosen);
  } else {
    added = &draw_pass(random, start == Start::kTree && random.percent(50) ? Start::kTree : Start::kSsa);
  }
  if (added != nullptr) order.insert(order.begin() + place_for(random, order, *added), added);
  return with_needs(order);
}

PassList ending_with(PassList order, const Pass& last) {
  if (!order.empty() && order.back() == &last) return order;
  while (!may_follow(order, last)) order.pop_back();
  order.push_back(&last);
  return with_needs(order);
}

}  // namespace shakedown::fuzz
