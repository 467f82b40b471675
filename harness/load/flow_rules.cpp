// From sections 2.11 and 2.16 of the specification, and OpPhi:
//
//   - A block comes after those that dominate it, and only a loop's header is the target of a back edge, and of one.
//   - Variables are in the first block.
//   - A header dominates its merge block and its continue target, and no two share a merge block.
//   - A switch has a merge block, and so has a conditional branch that does not leave or continue a construct.
//   - A definition dominates its uses. A phi has one value of its own type for each predecessor.
//
// The reader sees to the types of conditions and returned values, and refuses an exit that it cannot structure.

#include "harness/load/flow_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>
#include <utility>
#include <vector>

namespace shakedown::loading {
namespace {

class FlowRules {
 public:
  void take(const spv_parsed_instruction_t& parsed) {
    Code code = {++count_, static_cast<spv::Op>(parsed.opcode), parsed.type_id, blocks_.size() - 1};
    if (code.opcode == spv::Op::OpFunctionEnd) return check_function();
    if (code.opcode == spv::Op::OpLabel) {
      labels_[parsed.result_id] = blocks_.size();
      blocks_.push_back({.number = count_, .label = parsed.result_id});
      return;
    }
    if (parsed.result_id != 0) definitions_[parsed.result_id] = code;
    if (blocks_.empty()) return;
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_ID) code.ids.push_back(parsed.words[operand.offset]);
    }
    code_.push_back(std::move(code));
  }

  const std::optional<ToolError>& error() const { return error_; }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Code {
    size_t number;
    spv::Op opcode;
    uint32_t type;
    size_t block;  // kNone outside the blocks.
    std::vector<uint32_t> ids = {};
  };

  struct Block {
    size_t number;
    uint32_t label;
    std::vector<size_t> successors = {};
    std::vector<size_t> predecessors = {};
    bool heads_loop = false;
    bool heads_selection = false;
    bool has_back_edge = false;
    bool is_merge = false;
    bool is_way_out = false;  // A merge block, a continue target, a loop's header or a case.

    // If it is reached: its place in postorder, and the span of its subtree in the dominator tree.
    size_t finished = kNone;
    size_t dominator = kNone;
    size_t tree_begin = 0;
    size_t tree_size = 1;

    bool is_reached() const { return finished != kNone; }
  };

  template <class... Arguments>
  void require(bool holds, size_t number, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    if (!holds && !error_)
      error_ = {{.line = 0, .column = 0, .index = number}, fmt::format(message, std::forward<Arguments>(arguments)...)};
  }

  void check_function() {
    for (const Code& code : code_) link(code);
    if (!blocks_.empty() && !error_) find_dominators(postorder());
    for (const Code& code : code_) {
      if (!error_) check(code);
    }
    blocks_.clear();
    code_.clear();
    labels_ = {};
  }

  size_t block_named(uint32_t label, const Code& user) {
    const auto found = labels_.find(label);
    require(found != labels_.end(), user.number, "%{} is not a block of this function", label);
    return found != labels_.end() ? found->second : 0;
  }

  void link(const Code& code) {
    Block& block = blocks_[code.block];
    switch (code.opcode) {
      case spv::Op::OpLoopMerge:
        block.heads_loop = block.is_way_out = blocks_[block_named(code.ids[1], code)].is_way_out = true;
        return claim_merge(code);
      case spv::Op::OpSelectionMerge: block.heads_selection = true; return claim_merge(code);
      case spv::Op::OpBranch: return add_edges(code, code.ids);
      case spv::Op::OpBranchConditional:
      case spv::Op::OpSwitch: return add_edges(code, std::span(code.ids).subspan(1));
      default: return;
    }
  }

  void claim_merge(const Code& code) {
    Block& merge = blocks_[block_named(code.ids[0], code)];
    require(!merge.is_merge, code.number, "%{} is the merge block of two headers", merge.label);
    merge.is_merge = merge.is_way_out = true;
  }

  void add_edges(const Code& branch, std::span<const uint32_t> labels) {
    for (const uint32_t label : labels) {
      const size_t target = block_named(label, branch);
      require(target != 0, branch.number, "the first block of a function is the target of a branch");
      blocks_[target].is_way_out |= branch.opcode == spv::Op::OpSwitch;
      std::vector<size_t>& predecessors = blocks_[target].predecessors;
      if (!predecessors.empty() && predecessors.back() == branch.block) continue;
      predecessors.push_back(branch.block);
      blocks_[branch.block].successors.push_back(target);
    }
  }

  std::vector<size_t> postorder() {
    std::vector<size_t> order;
    std::vector<size_t> edges_taken(blocks_.size());
    std::vector<bool> is_seen(blocks_.size());
    for (std::vector<size_t> path = {0}; !path.empty();) {
      Block& block = blocks_[path.back()];
      if (size_t& taken = edges_taken[path.back()]; taken < block.successors.size()) {
        const size_t next = block.successors[taken++];
        if (!is_seen[next]) path.push_back(next);
        is_seen[next] = true;
        continue;
      }
      block.finished = order.size();
      order.push_back(path.back());
      path.pop_back();
    }
    return order;
  }

  // One round is enough where each back edge goes to a dominator, which check() makes sure of.
  void find_dominators(const std::vector<size_t>& order) {
    const auto later_blocks = order | std::views::reverse | std::views::drop(1);
    for (const size_t index : later_blocks) {
      Block& block = blocks_[index];
      // From the last, so that each of many breaks is a short way above the one before.
      for (size_t from : block.predecessors | std::views::reverse) {
        if (!blocks_[from].is_reached() || blocks_[from].finished <= block.finished) continue;
        if (block.dominator == kNone) block.dominator = from;
        while (from != block.dominator) {
          size_t& lower = blocks_[from].finished < blocks_[block.dominator].finished ? from : block.dominator;
          lower = blocks_[lower].dominator;
        }
      }
      require(block.dominator < index, block.number, "block %{} comes before %{}, which dominates it", block.label,
              blocks_[block.dominator].label);
    }
    for (const size_t index : later_blocks | std::views::reverse) {
      Block& block = blocks_[index];
      block.tree_begin = blocks_[block.dominator].tree_size;  // For now, from the start of its dominator's.
      blocks_[block.dominator].tree_size += block.tree_size;
    }
    for (const size_t index : later_blocks) blocks_[index].tree_begin += blocks_[blocks_[index].dominator].tree_begin;
  }

  // Every block dominates those that are not reached.
  bool dominates(size_t first, size_t second) const {
    const Block& above = blocks_[first];
    const Block& below = blocks_[second];
    return !below.is_reached() || (above.is_reached() && below.tree_begin - above.tree_begin < above.tree_size);
  }

  void check(const Code& code) {
    if (code.opcode == spv::Op::OpPhi) return check_phi(code);
    require(code.opcode != spv::Op::OpVariable || code.block == 0, code.number, "a variable is not in the first block");
    if (!blocks_[code.block].is_reached()) return;
    for (const uint32_t id : code.ids) check_use(id, code, code.block);
    switch (code.opcode) {
      case spv::Op::OpSelectionMerge:
      case spv::Op::OpLoopMerge:
        for (const uint32_t label : code.ids)
          require(dominates(code.block, labels_[label]), code.number, "the header does not dominate %{}", label);
        return;
      case spv::Op::OpBranch:
      case spv::Op::OpBranchConditional:
      case spv::Op::OpSwitch: return check_branch(code);
      default: return;
    }
  }

  void check_branch(const Code& branch) {
    const Block& block = blocks_[branch.block];
    size_t ways_on = 0;
    for (const size_t index : block.successors) {
      Block& target = blocks_[index];
      if (target.finished >= block.finished) {
        require(target.heads_loop && dominates(index, branch.block), branch.number,
                "the branch back to %{} is not to the header of a loop around it", target.label);
        require(!std::exchange(target.has_back_edge, true), branch.number, "loop %{} has two back edges", target.label);
      }
      ways_on += target.is_way_out ? 0 : 1;
    }
    require(block.heads_selection || (branch.opcode != spv::Op::OpSwitch && ways_on < 2), branch.number,
            "a selection has no OpSelectionMerge");
  }

  // A phi uses its value at the end of a predecessor.
  void check_use(uint32_t id, const Code& user, size_t block) {
    const auto found = definitions_.find(id);
    if (found == definitions_.end() || found->second.block == kNone) return;
    const Code& definition = found->second;
    const bool is_in_this_function = definition.number > blocks_.front().number;
    const bool is_in_time =
        definition.block != block || definition.number < user.number || user.opcode == spv::Op::OpPhi;
    require(is_in_this_function && dominates(definition.block, block) && is_in_time, user.number,
            "the definition of %{} does not dominate this use", id);
  }

  void check_phi(const Code& phi) {
    std::vector<size_t> parents;
    for (size_t pair = 0; pair + 1 < phi.ids.size(); pair += 2) {
      const uint32_t id = phi.ids[pair];
      parents.push_back(block_named(phi.ids[pair + 1], phi));
      const auto value = definitions_.find(id);
      require(value != definitions_.end() && value->second.type == phi.type, phi.number,
              "%{} is not a value of the phi's type", id);
      check_use(id, phi, parents.back());
    }
    std::ranges::sort(parents);
    require(parents == blocks_[phi.block].predecessors, phi.number,
            "a phi does not have one value for each predecessor");
  }

  size_t count_ = 0;
  std::unordered_map<uint32_t, Code> definitions_;
  std::optional<ToolError> error_;

  // Of the function that is being read.
  std::vector<Block> blocks_;
  std::vector<Code> code_;
  std::unordered_map<uint32_t, size_t> labels_;
};

}  // namespace

std::optional<ToolError> check_flow_rules(std::span<const uint32_t> words) {
  ToolError malformed;
  spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  context.SetMessageConsumer(first_error_into(malformed));
  FlowRules rules;
  const auto take = [](void* taker, const spv_parsed_instruction_t* instruction) {
    static_cast<FlowRules*>(taker)->take(*instruction);
    return SPV_SUCCESS;
  };
  if (spvBinaryParse(context.CContext(), &rules, words.data(), words.size(), nullptr, take, nullptr) != SPV_SUCCESS)
    return malformed;
  return rules.error();
}

}  // namespace shakedown::loading
