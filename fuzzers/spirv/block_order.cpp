#include "fuzzers/spirv/block_order.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/spirv/analysis.h"

namespace shakedown::fuzz::spirv {
namespace {

// Each block follows one of its predecessors. So it follows a whole path from the entry, and all its dominators.
std::vector<size_t> draw_order(const Analysis& analysis, size_t entry, size_t end, Random& random) {
  std::vector<size_t> order;
  std::vector<bool> is_seen(end - entry);
  is_seen[0] = true;
  for (std::vector<size_t> ready = {entry}; !ready.empty();) {
    std::swap(random.pick(ready), ready.back());
    order.push_back(ready.back());
    ready.pop_back();
    for (const size_t next : analysis.successors_of(order.back())) {
      if (next < entry || next >= end || is_seen[next - entry]) continue;
      is_seen[next - entry] = true;
      ready.push_back(next);
    }
  }
  for (size_t block = entry; block < end; ++block) {
    if (!is_seen[block - entry]) order.push_back(block);
  }
  return order;
}

}  // namespace

bool shuffle_blocks(Module& module, Random& random) {
  const Analysis analysis(module);
  const std::span<const Analysis::Block> blocks = analysis.blocks();
  const Code& old = module.functions;
  Code code;
  bool has_moved = false;
  const auto copy = [&](size_t begin, size_t end) {
    for (size_t place = begin; place < end; ++place) code.push_back(old[place]);
  };
  for (size_t entry = 0, end = 0; entry < blocks.size(); entry = end) {
    while (end < blocks.size() && blocks[end].function == blocks[entry].function) ++end;
    copy(code.size(), blocks[entry].label);
    const std::vector<size_t> order = draw_order(analysis, entry, end, random);
    has_moved |= !std::ranges::is_sorted(order);
    for (const size_t block : order) {
      // A line number may stand between two blocks.
      copy(block == entry ? blocks[block].label : blocks[block - 1].terminator + 1, blocks[block].terminator + 1);
    }
  }
  copy(code.size(), old.size());
  if (has_moved) module.functions = std::move(code);
  return has_moved;
}

}  // namespace shakedown::fuzz::spirv
