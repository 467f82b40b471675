#include "harness/load/flow.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace shakedown::loading {
namespace {

constexpr uint32_t first_word(spv::Op opcode, uint32_t length) {
  return length << spv::WordCountShift | std::to_underlying(opcode);
}

constexpr std::array kEnd = {first_word(spv::Op::OpUnreachable, 1)};
constexpr std::array kNothing = {first_word(spv::Op::OpNop, 1)};

bool is_merge(spv::Op opcode) { return opcode == spv::Op::OpSelectionMerge || opcode == spv::Op::OpLoopMerge; }

std::unordered_set<uint32_t> labels_in(std::span<const Instruction> function) {
  std::unordered_set<uint32_t> labels;
  for (const Instruction& instruction : function) {
    if (instruction.opcode() == spv::Op::OpLabel) labels.insert(instruction.word(1));
  }
  return labels;
}

// A case's literal has one word or two, and only one of those readings finds a label after each.
size_t case_length(const Instruction& choice, const std::unordered_set<uint32_t>& labels) {
  for (size_t index = 4; index < choice.words.size(); index += 2) {
    if (!labels.contains(choice.word(index))) return 3;
  }
  return 2;
}

// Gives the index of each word that names a target, if the instruction is a branch.
void for_each_target(const Instruction& branch, const std::unordered_set<uint32_t>& labels, const auto& visit) {
  if (branch.opcode() == spv::Op::OpBranch) visit(1);
  if (branch.opcode() == spv::Op::OpBranchConditional) {
    visit(2);
    visit(3);
  }
  if (branch.opcode() != spv::Op::OpSwitch) return;
  for (size_t index = 2, step = case_length(branch, labels); index < branch.words.size(); index += step) visit(index);
}

// The budget is about a quarter of a second. It takes a thousand instructions to come near it.
bool is_costly(std::span<const Instruction> function) {
  constexpr uint64_t kBudget = uint64_t{1} << 27;
  constexpr uint64_t kCostOfALevel = 16;
  if (function.size() < 512) return false;
  const FlowSize size = flow_size(function);
  return size.blocks * (function.size() + kCostOfALevel * size.total_depth) > kBudget;
}

// Only some stages may have these.
bool ends_invocation(spv::Op opcode) {
  using enum spv::Op;
  static constexpr std::array kOpcodes = {OpKill, OpTerminateInvocation, OpTerminateRayKHR, OpIgnoreIntersectionKHR,
                                          OpEmitMeshTasksEXT};
  return std::ranges::count(kOpcodes, opcode) != 0;
}

bool is_control_flow(spv::Op opcode) {
  using enum spv::Op;
  static constexpr std::array kOpcodes = {OpLabel,  OpSelectionMerge, OpLoopMerge,   OpBranch,     OpBranchConditional,
                                          OpSwitch, OpReturn,         OpReturnValue, OpUnreachable};
  return std::ranges::count(kOpcodes, opcode) != 0 || ends_invocation(opcode);
}

}  // namespace

std::vector<std::span<const Instruction>> functions_of(std::span<const Instruction> module) {
  std::vector<std::span<const Instruction>> functions;
  const Instruction* start = nullptr;
  for (const Instruction& instruction : module) {
    if (instruction.opcode() == spv::Op::OpFunction) start = &instruction;
    if (instruction.opcode() != spv::Op::OpFunctionEnd || start == nullptr) continue;
    functions.emplace_back(std::exchange(start, nullptr), &instruction);
  }
  return functions;
}

// A block comes after those that dominate it, so the first mention of its label tells how deep it is.
FlowSize flow_size(std::span<const Instruction> function) {
  const std::unordered_set<uint32_t> labels = labels_in(function);
  std::unordered_map<uint32_t, uint32_t> depths;
  FlowSize size;
  uint32_t depth = 0;
  for (const Instruction& instruction : function) {
    const auto mention = [&](size_t index) { depths.try_emplace(instruction.word(index), depth); };
    switch (instruction.opcode()) {
      case spv::Op::OpLabel:
        depth = depths[instruction.word(1)];
        size = {size.blocks + 1, size.total_depth + depth, std::max(size.depth, depth)};
        break;
      case spv::Op::OpSelectionMerge:
      case spv::Op::OpLoopMerge:
        mention(1);
        ++depth;
        if (instruction.opcode() == spv::Op::OpLoopMerge) mention(2);
        break;
      default: for_each_target(instruction, labels, mention); break;
    }
  }
  return size;
}

std::vector<std::span<const Instruction>> unreached_blocks(std::span<const Instruction> function, Edges edges) {
  const auto next_label = [&](auto from) {
    return std::ranges::find(from, function.end(), spv::Op::OpLabel, &Instruction::opcode);
  };
  std::map<uint32_t, std::span<const Instruction>> left;
  std::vector<uint32_t> reached;
  for (auto label = next_label(function.begin()); label != function.end(); label = next_label(label + 1)) {
    if (left.empty()) reached.push_back(label->word(1));
    left[label->word(1)] = {label, next_label(label + 1)};
  }
  const std::unordered_set<uint32_t> labels = labels_in(function);
  while (!reached.empty()) {
    const auto block = left.extract(reached.back());
    reached.pop_back();
    if (block.empty()) continue;
    for (const Instruction& branch : block.mapped()) {
      for_each_target(branch, labels, [&](size_t index) { reached.push_back(branch.word(index)); });
      if (edges == Edges::kBranches || !is_merge(branch.opcode())) continue;
      reached.push_back(branch.word(1));
      if (branch.opcode() == spv::Op::OpLoopMerge) reached.push_back(branch.word(2));
    }
  }
  std::vector<std::span<const Instruction>> blocks;
  blocks.reserve(left.size());
  for (const auto& [label, block] : left) blocks.push_back(block);
  return blocks;
}

Instruction Straightener::made(const Instruction& original, spv::Op opcode, uint32_t first, uint32_t second) {
  made_.push_back({first_word(opcode, 3), first, second});
  return {original.offset, made_.back()};
}

Instructions Straightener::cut_off_unreached_cases(Instructions module) {
  const auto editable = [&](std::span<const Instruction> code) {
    return std::span(module).subspan(code.data() - module.data(), code.size());
  };
  for (const std::span<const Instruction> function : functions_of(module)) {
    for (const std::span<const Instruction> block : unreached_blocks(function, Edges::kBranches)) {
      const std::span<Instruction> code = editable(block);
      const auto choice = std::ranges::find(code, spv::Op::OpSwitch, &Instruction::opcode);
      if (choice == code.end() || choice[-1].opcode() != spv::Op::OpSelectionMerge) continue;
      *choice = made(*choice, spv::Op::OpSwitch, choice->word(1), choice[-1].word(1));
    }
    const std::unordered_set<uint32_t> labels = labels_in(function);
    for (const std::span<const Instruction> block : unreached_blocks(function, Edges::kBranchesAndMerges)) {
      for (Instruction& instruction : editable(block)) {
        bool is_branch = false;
        for_each_target(instruction, labels, [&](size_t) { is_branch = true; });
        if (is_branch) instruction.words = kEnd;
        if (is_merge(instruction.opcode())) instruction.words = kNothing;
      }
    }
    for (Instruction& phi : editable(function)) {
      if (phi.opcode() == spv::Op::OpPhi) phi = made(phi, spv::Op::OpUndef, phi.word(1), phi.word(2));
    }
  }
  return module;
}

Instructions Straightener::straighten_costly_functions(Instructions module) {
  Instructions edited;
  std::unordered_set<uint32_t> dropped_labels;
  const Instruction* copied = module.data();
  for (const std::span<const Instruction> function : functions_of(module)) {
    if (!is_costly(function)) continue;
    edited.insert(edited.end(), std::exchange(copied, function.data() + function.size()), function.data());
    bool has_label = false;
    for (const Instruction& instruction : function) {
      const spv::Op opcode = instruction.opcode();
      if (opcode == spv::Op::OpPhi) {
        edited.push_back(made(instruction, spv::Op::OpUndef, instruction.word(1), instruction.word(2)));
      } else if (!is_control_flow(opcode) || (opcode == spv::Op::OpLabel && !std::exchange(has_label, true))) {
        edited.push_back(instruction);
      } else if (opcode == spv::Op::OpLabel) {
        dropped_labels.insert(instruction.word(1));
      }
    }
    const auto end = std::ranges::find_if(function, ends_invocation, &Instruction::opcode);
    edited.push_back(end != function.end() ? *end : Instruction{function.back().offset, kEnd});
  }
  if (edited.empty()) return module;

  edited.insert(edited.end(), copied, std::as_const(module).data() + module.size());
  std::erase_if(edited, [&](const Instruction& instruction) {
    return instruction.opcode() == spv::Op::OpName && dropped_labels.contains(instruction.word(1));
  });
  return edited;
}

}  // namespace shakedown::loading
