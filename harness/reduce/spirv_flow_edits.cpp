// Edits to SPIR-V's control flow and calls.

#include <algorithm>
#include <utility>

#include "harness/reduce/spirv_edits.h"

namespace shakedown::reduce {
namespace {

using enum spv::Op;

Instruction branch_to(Id label) { return {OpBranch, 0, 0, {{label}}}; }

// A switch that something breaks out of must stay a switch.
void take_branch(Module& module, const Block& block, Id target, bool stays_a_switch) {
  Instruction& terminator = module.code[block.last];
  if (stays_a_switch) {
    terminator.operands = {terminator.operands[0], {target}};
  } else {
    terminator = branch_to(target);
    if (module.code[block.last - 1].is(OpSelectionMerge)) module.code[block.last - 1] = {OpNop};
  }
  module.mend_control_flow();
}

// The body runs once: no way out is taken, and the way back leads on.
void run_loop_once(Module& module, const Block& header) {
  const Id merge = module.code[header.last - 1].word(0);
  module.code[header.last - 1] = {OpNop};
  for (const Block& block : module.blocks()) {
    Instruction& terminator = module.code[block.last];
    if (block.first < header.first) continue;
    if (terminator.mentions(header.label)) {
      terminator = branch_to(merge);
    } else if (terminator.is(OpBranchConditional) && terminator.mentions(merge)) {
      terminator = branch_to(terminator.word(terminator.word(1) == merge ? 2 : 1));
      if (module.code[block.last - 1].is(OpSelectionMerge)) module.code[block.last - 1] = {OpNop};
    }
  }
  module.mend_control_flow();
}

void skip_construct(Module& module, const Block& header) {
  module.code[header.last] = branch_to(std::exchange(module.code[header.last - 1], {OpNop}).word(0));
  module.mend_control_flow();
}

void join_blocks(Module& module, const Block& first, const Block& second) {
  std::vector<Instruction>& code = module.code;
  for (size_t index = second.first; index < second.last; ++index) {
    if (!code[index].is(OpPhi)) continue;
    const Instruction phi = std::exchange(code[index], {OpNop});
    module.replace_uses(phi.result, phi.word(0));
  }
  // A loop's merge instruction moves along, to stay before the terminator.
  const Instruction merge =
      code[first.last - 1].is(OpLoopMerge) ? std::exchange(code[first.last - 1], {OpNop}) : Instruction{OpNop};
  code[first.last] = code[second.first] = {OpNop};
  module.replace_uses(second.label, first.label);
  code.insert(code.begin() + second.last, merge);
  std::rotate(code.begin() + first.last, code.begin() + second.first, code.begin() + second.last + 2);
}

// The callee has no other call, and returns only at its end.
void inline_call(Module& module, size_t call_index) {
  std::vector<Instruction>& code = module.code;
  const Instruction call = code[call_index];
  const size_t begin = module.index_of(call.word(0));
  const size_t end = module.end_of_function(begin);
  Id callers_label = 0;
  size_t callers_entry = 0;
  for (size_t index = 1; index < call_index; ++index) {
    if (!code[index].is(OpLabel)) continue;
    callers_label = code[index].result;
    if (!code[index - 1].ends_block()) callers_entry = index;
  }
  size_t entry = begin + 1;
  for (; code[entry].is(OpFunctionParameter); ++entry)
    module.replace_uses(code[entry].result, call.word(entry - begin));
  if (entry + 1 >= end) return;
  if (code[end - 1].is(OpReturnValue)) module.replace_uses(call.result, code[end - 1].word(0));

  // The caller's block goes on in the callee's last, so that is now where its successors are entered from.
  Id last_label = callers_label;
  for (size_t index = entry + 1; index < end; ++index)
    last_label = code[index].is(OpLabel) ? code[index].result : last_label;
  for (Instruction& phi : code) {
    for (Operand& operand : phi.operands) {
      if (phi.is(OpPhi) && operand.word == callers_label) operand.word = last_label;
    }
  }
  module.replace_uses(code[entry].result, callers_label);

  std::vector<Instruction> variables;
  std::vector<Instruction> body;
  for (size_t index = entry + 1; index + 1 < end; ++index)
    (code[index].is(OpVariable) ? variables : body).push_back(code[index]);
  std::fill(code.begin() + begin, code.begin() + end + 1, Instruction{OpNop});
  code[call_index] = {OpNop};
  code.insert(code.begin() + call_index, body.begin(), body.end());
  code.insert(code.begin() + callers_entry + 1, variables.begin(), variables.end());
}

void remove_parameter(Module& module, size_t function_index, size_t number) {
  const Instruction function = module.code[function_index];
  module.code[function_index + 1 + number] = {OpNop};
  for (Instruction& instruction : module.code) {
    const bool is_call = instruction.is(OpFunctionCall) && instruction.word(0) == function.result;
    if ((is_call || instruction.result == function.word(1)) && number + 1 < instruction.operands.size()) {
      instruction.operands.erase(instruction.operands.begin() + 1 + number);
    }
  }
  // No two function types may be alike.
  const Instruction type = module.definition(function.word(1));
  const auto twin = std::ranges::find_if(module.code, [&](const Instruction& other) {
    return other.is(OpTypeFunction) && other.result != type.result && other.operands == type.operands;
  });
  if (twin != module.code.end()) module.replace_uses(type.result, twin->result);
}

}  // namespace

SpirvEdits branch_cuts(const Module& module) {
  SpirvEdits edits;
  for (const Block& block : module.blocks()) {
    const Instruction& merge = module.code[block.last - 1];
    const Instruction& terminator = module.code[block.last];
    if (merge.is(OpLoopMerge) || merge.is(OpSelectionMerge)) {
      edits.emplace_back([=](Module& copy) { skip_construct(copy, block); });
    }
    if (merge.is(OpLoopMerge)) edits.emplace_back([=](Module& copy) { run_loop_once(copy, block); });
    if (!terminator.is(OpBranchConditional) && !terminator.is(OpSwitch)) continue;
    for (const bool stays_a_switch : {false, true}) {
      for (const Operand& target : std::span(terminator.operands).subspan(1)) {
        if (!target.is_id || (stays_a_switch && !terminator.is(OpSwitch))) continue;
        edits.emplace_back([=](Module& copy) { take_branch(copy, block, target.word, stays_a_switch); });
      }
    }
  }
  return edits;
}

SpirvEdits block_merges(const Module& module) {
  SpirvEdits edits;
  const std::vector<Block> blocks = module.blocks();
  for (const Block& first : blocks) {
    const Instruction& terminator = module.code[first.last];
    if (!terminator.is(OpBranch)) continue;
    const auto second = std::ranges::find(blocks, terminator.word(0), &Block::label);
    if (second == blocks.end() || second->first <= first.first) continue;
    const auto ways_in = std::ranges::count_if(module.code, [&](const Instruction& instruction) {
      return instruction.ends_block() && instruction.mentions(second->label);
    });
    if (ways_in == 1) edits.emplace_back([first, second = *second](Module& copy) { join_blocks(copy, first, second); });
    if (first.first + 1 != first.last || !module.code[first.first - 1].ends_block()) continue;
    // An empty block is gone round.
    edits.emplace_back([first, target = second->label](Module& copy) {
      for (const Block& block : copy.blocks()) {
        for (Operand& operand : copy.code[block.last].operands) {
          if (operand.is_id && operand.word == first.label) operand.word = target;
        }
      }
      copy.mend_control_flow();
    });
  }
  return edits;
}

SpirvEdits call_cuts(const Module& module) {
  SpirvEdits edits;
  size_t function = 0;
  for (size_t index = 0; index < module.code.size(); ++index) {
    const Instruction& instruction = module.code[index];
    if (instruction.is(OpFunction)) function = index;
    if (instruction.is(OpFunctionParameter) && function > 0 && module.count_uses(instruction.result) == 0) {
      edits.emplace_back([=](Module& copy) { remove_parameter(copy, function, index - function - 1); });
    }
    if (!instruction.is(OpFunctionCall) || module.count_uses(instruction.word(0)) != 1) continue;
    const size_t callee = module.index_of(instruction.word(0));
    if (callee == function || callee == module.code.size() || !module.code[callee].is(OpFunction)) continue;
    if (module.code[module.end_of_function(callee)].is(OpFunctionEnd)) {
      edits.emplace_back([=](Module& copy) { inline_call(copy, index); });
    }
  }
  return edits;
}

}  // namespace shakedown::reduce
