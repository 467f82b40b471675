#include "core/spirv/reader/flow_graph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/support/faults.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

bool is_terminator(spv::Op opcode) {
  switch (opcode) {
    case OpBranch:
    case OpBranchConditional:
    case OpSwitch:
    case OpReturn:
    case OpReturnValue:
    case OpKill:
    case OpTerminateInvocation:
    case OpUnreachable: return true;
    default: return false;
  }
}

// `code` runs from an OpLabel up to the next.
FlowBlock split_block(Instructions code) {
  FlowBlock block;
  block.label = code.front().result;
  block.terminator = &code.back();
  code.back().blamed_for([&] { require(is_terminator(code.back().opcode), "the block does not end in a branch"); });
  code = code.subspan(1, code.size() - 2);
  if (!code.empty() && (code.back().opcode == OpSelectionMerge || code.back().opcode == OpLoopMerge)) {
    block.merge = &code.back();
    code = code.first(code.size() - 1);
  }
  size_t phi_count = 0;
  while (phi_count < code.size() && code[phi_count].opcode == OpPhi) ++phi_count;
  block.phis = code.first(phi_count);
  block.body = code.subspan(phi_count);
  return block;
}

// Of blocks that are in order. The latest goes first, so that a loop with many exits climbs its spine once.
BlockIndex common_dominator(std::span<const BlockIndex> blocks, std::span<const BlockIndex> dominators) {
  BlockIndex common = blocks.empty() ? kNoBlock : blocks.back();
  for (size_t index = blocks.size(); index-- > 0;) {
    for (BlockIndex other = blocks[index]; other != common;) {
      BlockIndex& later = other > common ? other : common;
      later = dominators[later];
    }
  }
  return common;
}

class GraphReader {
 public:
  GraphReader(const Declarations& declarations, Instructions function) : declarations_(declarations) {
    const auto next_label = [&](auto from) {
      return std::ranges::find(from, function.end(), OpLabel, &Instruction::opcode);
    };
    for (auto label = next_label(function.begin()); label != function.end();) {
      const auto end = next_label(label + 1);
      labels_[label->result] = static_cast<BlockIndex>(blocks_.size());
      blocks_.push_back(split_block({label, end}));
      label = end;
    }
    if (blocks_.empty()) decline("functions that are imported from another module are not supported");
  }

  std::vector<FlowBlock> finish() && {
    merges_.resize(blocks_.size(), kNoBlock);
    for (BlockIndex index = 0; index < blocks_.size(); ++index) link(index);

    // The first walk finds the merge blocks that no branch leads to, and the second orders what is left.
    const std::vector<BlockIndex> reachable = places_in(reverse_postorder(false));
    for (BlockIndex& merge : merges_) {
      if (merge != kNoBlock && reachable[merge] == kNoBlock) merge = kNoBlock;
    }
    reorder(reverse_postorder(true));
    find_followers();
    return std::move(blocks_);
  }

 private:
  BlockIndex find(Id label) const {
    const auto found = labels_.find(label);
    if (found == labels_.end()) reject("%{} is not a block of this function", label);
    return found->second;
  }

  void link(BlockIndex index) {
    FlowBlock& block = blocks_[index];
    block.terminator->blamed_for([&] { read_targets(block); });
    if (block.merge == nullptr) return;
    block.merge->blamed_for([&] {
      merges_[index] = find((*block.merge)[0]);
      if (!block.is_loop_header()) return;
      FlowBlock& latch = blocks_[find((*block.merge)[1])];
      latch.is_bare_latch |= latch.phis.empty() && latch.body.empty() && latch.merge == nullptr &&
                             latch.terminator->opcode == OpBranch && (*latch.terminator)[0] == block.label;
    });
  }

  void read_targets(FlowBlock& block) const {
    const Instruction& branch = *block.terminator;
    if (branch.opcode == OpBranch) block.targets = {find(branch[0])};
    if (branch.opcode == OpSwitch) read_cases(block);
    if (branch.opcode == OpBranchConditional) {
      block.targets = {find(branch[1])};
      if (branch[2] != branch[1]) block.targets.push_back(find(branch[2]));
    }
  }

  void read_cases(FlowBlock& block) const {
    const Instruction& branch = *block.terminator;
    const ValueType selector = declarations_.type(declarations_.module().definition(branch[0]).type).value;
    require(selector.is_int() && selector.is_scalar(), "the selector is not an integer");

    std::unordered_map<Id, uint32_t> positions;
    const auto position_of = [&](Id label) {
      const auto [entry, is_new] = positions.try_emplace(label, block.targets.size());
      if (is_new || planted(Fault::kSwitchTargetListedTwice)) block.targets.push_back(find(label));
      return entry->second;
    };
    position_of(branch[1]);
    std::unordered_set<uint64_t> literals;
    for (size_t next = 2; next < branch.operands.size();) {
      uint64_t literal = branch[next++] & bit_mask(selector.bits);
      if (selector.bits == 64) literal |= uint64_t{branch[next++]} << 32;
      if (!literals.insert(literal).second) reject("there are two cases for {}", literal);
      block.cases.push_back({literal, position_of(branch[next++])});
    }
  }

  // What is visited first comes last: a merge block, and then the targets from the last to the first.
  std::vector<BlockIndex> reverse_postorder(bool with_merges) const {
    struct Visit {
      BlockIndex block;
      size_t edges_left;
    };
    std::vector<BlockIndex> order;
    std::vector<bool> seen(blocks_.size());
    std::vector<Visit> stack;
    const auto enter = [&](BlockIndex block) {
      if (block == kNoBlock || seen[block]) return;
      seen[block] = true;
      stack.push_back({block, blocks_[block].targets.size() + (with_merges ? 1 : 0)});
    };
    enter(0);
    while (!stack.empty()) {
      const BlockIndex block = stack.back().block;
      if (stack.back().edges_left == 0) {
        order.push_back(block);
        stack.pop_back();
        continue;
      }
      const size_t edge = --stack.back().edges_left;
      enter(edge < blocks_[block].targets.size() ? blocks_[block].targets[edge] : merges_[block]);
    }
    std::ranges::reverse(order);
    return order;
  }

  std::vector<BlockIndex> places_in(std::span<const BlockIndex> order) const {
    std::vector<BlockIndex> places(blocks_.size(), kNoBlock);
    for (BlockIndex place = 0; place < order.size(); ++place) places[order[place]] = place;
    return places;
  }

  void reorder(std::span<const BlockIndex> order) {
    const std::vector<BlockIndex> places = places_in(order);
    std::vector<FlowBlock> blocks;
    std::vector<BlockIndex> merges;
    for (const BlockIndex old : order) {
      for (BlockIndex& target : blocks_[old].targets) target = places[target];
      blocks.push_back(std::move(blocks_[old]));
      merges.push_back(merges_[old] == kNoBlock ? kNoBlock : places[merges_[old]]);
    }
    blocks_ = std::move(blocks);
    merges_ = std::move(merges);
  }

  // Back edges do not change dominance in a structured function, so one pass in order finds it.
  void find_followers() {
    std::vector<BlockIndex> dominators(blocks_.size(), kNoBlock);
    std::vector<std::vector<BlockIndex>> sources(blocks_.size());
    for (BlockIndex index = 0; index < blocks_.size(); ++index) {
      dominators[index] = common_dominator(sources[index], dominators);
      if (blocks_[index].is_follower) add_follower(dominators[index], index);
      for (const BlockIndex target : blocks_[index].targets) {
        if (target <= index) continue;
        blocks_[target].is_follower |= !sources[target].empty() && !blocks_[target].is_bare_latch;
        sources[target].push_back(index);
      }
      if (const BlockIndex merge = merges_[index]; merge != kNoBlock && merge > index) {
        blocks_[merge].is_follower = true;
        sources[merge].push_back(index);
      }
    }
  }

  void add_follower(BlockIndex dominator, BlockIndex follower) {
    FlowBlock& header = blocks_[dominator];
    if (header.is_loop_header() && merges_[dominator] == follower) {
      header.loop_exit = follower;
    } else {
      header.followers.push_back(follower);
    }
  }

  const Declarations& declarations_;
  std::vector<FlowBlock> blocks_;
  std::vector<BlockIndex> merges_;  // Each block's merge block.
  std::unordered_map<Id, BlockIndex> labels_;
};

}  // namespace

std::vector<FlowBlock> read_flow_graph(const Declarations& declarations, Instructions function) {
  return GraphReader(declarations, function).finish();
}

}  // namespace shakedown::spirv::reader
