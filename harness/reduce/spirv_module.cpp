#include "harness/reduce/spirv_module.h"

#include <algorithm>
#include <ranges>
#include <spirv-tools/libspirv.hpp>
#include <unordered_map>
#include <utility>

#include "harness/load/instructions.h"
#include "harness/load/word_bytes.h"

namespace shakedown::reduce {
namespace {

using enum spv::Op;

constexpr size_t kBoundWord = 3;
constexpr size_t kEntryFunctionOperand = 1;  // The ids after it are the interface.

spv_result_t add_parsed(void* code, const spv_parsed_instruction_t* parsed) {
  Instruction instruction = {static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
  const size_t first = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    if (operand.offset < first) continue;
    const bool is_id = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
                       operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
                       operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    for (const uint32_t word : std::span(parsed->words + operand.offset, operand.num_words)) {
      instruction.operands.push_back({word, is_id});
    }
  }
  static_cast<std::vector<Instruction>*>(code)->push_back(std::move(instruction));
  return SPV_SUCCESS;
}

bool is_a_use(const Instruction& instruction, size_t operand) {
  if (!instruction.operands[operand].is_id) return false;
  if (instruction.is(OpEntryPoint)) return operand == kEntryFunctionOperand;
  return operand > 0 || !instruction.is_annotation();
}

std::vector<Id> targets_of(const Instruction& terminator) {
  std::vector<Id> targets;
  if (!terminator.is(OpBranch) && !terminator.is(OpBranchConditional) && !terminator.is(OpSwitch)) return targets;
  for (size_t index = terminator.is(OpBranch) ? 0 : 1; index < terminator.operands.size(); ++index) {
    if (terminator.operands[index].is_id) targets.push_back(terminator.word(index));
  }
  return targets;
}

}  // namespace

bool Instruction::mentions(Id id) const {
  return std::ranges::any_of(operands, [&](const Operand& operand) { return operand.is_id && operand.word == id; });
}

bool Instruction::is_annotation() const {
  return is(OpName) || is(OpMemberName) || is(OpDecorate) || is(OpMemberDecorate) || is(OpDecorateId) ||
         is(OpDecorateString) || is(OpMemberDecorateString) || is(OpExecutionMode) || is(OpExecutionModeId) ||
         is(OpTypeForwardPointer);
}

bool Instruction::has_effect() const {
  const bool is_atomic = opcode >= OpAtomicLoad && opcode <= OpAtomicXor;
  return result == 0 || is_atomic || is(OpFunctionCall) || is(OpLabel) || is(OpFunctionParameter);
}

bool Instruction::ends_block() const {
  return (opcode >= OpBranch && opcode <= OpUnreachable) || is(OpTerminateInvocation);
}

std::optional<Module> Module::parse(std::string_view bytes) {
  const std::vector<uint32_t> words = words_of(bytes);
  if (words.size() < loading::kHeaderWords || words[0] != spv::MagicNumber) return std::nullopt;
  Module module;
  module.header_.assign(words.begin(), words.begin() + loading::kHeaderWords);
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  const spv_result_t result =
      spvBinaryParse(context.CContext(), &module.code, words.data(), words.size(), nullptr, add_parsed, nullptr);
  return result == SPV_SUCCESS ? std::optional(std::move(module)) : std::nullopt;
}

std::string Module::bytes() const {
  std::vector<uint32_t> words = header_;
  for (const Instruction& instruction : code) {
    const size_t start = words.size();
    words.push_back(std::to_underlying(instruction.opcode));
    if (instruction.type != 0) words.push_back(instruction.type);
    if (instruction.result != 0) words.push_back(instruction.result);
    for (const Operand& operand : instruction.operands) words.push_back(operand.word);
    words[start] |= (words.size() - start) << spv::WordCountShift;
  }
  return bytes_of(words);
}

size_t Module::index_of(Id id) const {
  return id == 0 ? code.size() : std::ranges::find(code, id, &Instruction::result) - code.begin();
}

Instruction Module::definition(Id id) const {
  const size_t index = index_of(id);
  return index < code.size() ? code[index] : Instruction{OpNop};
}

size_t Module::first_function() const {
  return std::ranges::find(code, OpFunction, &Instruction::opcode) - code.begin();
}

size_t Module::end_of_function(size_t inside) const {
  while (inside + 1 < code.size() && !code[inside].is(OpFunctionEnd)) ++inside;
  return inside;
}

std::vector<Block> Module::blocks() const {
  std::vector<Block> found;
  std::optional<size_t> first;
  for (size_t index = 0; index < code.size(); ++index) {
    if (code[index].is(OpLabel)) first = index;
    if (!first || !code[index].ends_block()) continue;
    found.push_back({code[*first].result, *first, index});
    first.reset();
  }
  return found;
}

size_t Module::count_uses(Id id) const {
  size_t count = 0;
  for (const Instruction& instruction : code) {
    for (size_t at = 0; at < instruction.operands.size(); ++at)
      count += instruction.word(at) == id && is_a_use(instruction, at);
  }
  return count;
}

void Module::replace_uses(Id id, Id replacement) {
  for (Instruction& instruction : code) {
    if (instruction.type == id) instruction.type = replacement;
    for (size_t at = 0; at < instruction.operands.size(); ++at) {
      if (instruction.word(at) == id && is_a_use(instruction, at)) instruction.operands[at].word = replacement;
    }
  }
}

Id Module::new_id() { return header_[kBoundWord]++; }

Id Module::declare(const Instruction& constant) {
  for (const Instruction& other : code) {
    if (other.is(constant.opcode) && other.type == constant.type && other.operands == constant.operands)
      return other.result;
  }
  code.insert(code.begin() + std::min(index_of(constant.type) + 1, first_function()), constant);
  return constant.result;
}

// What is in a function counts only once the function does, and an annotation once its subject does.
std::unordered_set<Id> Module::needed_results(const std::unordered_set<Id>& doubtful) const {
  std::unordered_multimap<Id, const Instruction*> waiting;
  std::vector<const Instruction*> work;
  Id function = 0;
  for (const Instruction& instruction : code) {
    if (instruction.is(OpFunction)) function = instruction.result;
    const Id condition = doubtful.contains(instruction.result) ? instruction.result
                         : instruction.is_annotation()         ? instruction.word(0)
                         : doubtful.contains(function)         ? function
                                                               : 0;
    if (condition == 0) work.push_back(&instruction);
    waiting.emplace(condition, &instruction);
  }
  std::unordered_set<Id> needed = {0};
  const auto need = [&](Id id) {
    if (!needed.insert(id).second) return;
    for (auto [at, end] = waiting.equal_range(id); at != end; ++at) work.push_back(at->second);
  };
  while (!work.empty()) {
    const Instruction& instruction = *work.back();
    work.pop_back();
    need(instruction.type);
    need(instruction.result);
    for (size_t at = 0; at < instruction.operands.size(); ++at) {
      if (is_a_use(instruction, at)) need(instruction.word(at));
    }
  }
  return needed;
}

std::vector<Id> Module::dead_results() const {
  std::unordered_set<Id> pure;
  for (const Instruction& instruction : code) {
    if (!instruction.has_effect()) pure.insert(instruction.result);
  }
  const std::unordered_set<Id> needed = needed_results(pure);
  std::vector<Id> dead;
  for (const Instruction& at : std::views::reverse(code)) {
    if (!at.has_effect() && !needed.contains(at.result)) dead.push_back(at.result);
  }
  return dead;
}

void Module::remove_unless_needed(std::span<const Id> results) {
  const std::unordered_set<Id> needed = needed_results({results.begin(), results.end()});
  bool is_in_dead_function = false;
  for (Instruction& instruction : code) {
    if (instruction.is(OpFunction)) is_in_dead_function = !needed.contains(instruction.result);
    if (is_in_dead_function || !needed.contains(instruction.result)) instruction = {OpNop};
  }
  compact();
}

void Module::compact() {
  std::unordered_set<Id> defined;
  for (const Instruction& instruction : code) defined.insert(instruction.result);
  std::erase_if(code, [&](const Instruction& instruction) {
    return instruction.is(OpNop) || (instruction.is_annotation() && !defined.contains(instruction.word(0)));
  });
  for (Instruction& instruction : code) {
    if (!instruction.is(OpEntryPoint)) continue;
    std::erase_if(instruction.operands,
                  [&](const Operand& operand) { return operand.is_id && !defined.contains(operand.word); });
  }
}

void Module::mend_control_flow() {
  compact();
  const std::vector<Block> all = blocks();
  std::unordered_map<Id, const Block*> unreached;
  std::vector<const Block*> work;
  for (const Block& block : all) {
    const bool is_entry =
        block.first == 0 || code[block.first - 1].is(OpFunction) || code[block.first - 1].is(OpFunctionParameter);
    if (is_entry) {
      work.push_back(&block);
    } else {
      unreached[block.label] = &block;
    }
  }
  // A merge block or a continue target stays, even if it is not reached, but with only this in it.
  std::unordered_map<Id, Instruction> stubs;
  while (!work.empty()) {
    const Block& block = *work.back();
    work.pop_back();
    const Instruction& merge = code[block.last - 1];
    if (merge.is(OpSelectionMerge) || merge.is(OpLoopMerge)) stubs.emplace(merge.word(0), Instruction{OpUnreachable});
    if (merge.is(OpLoopMerge)) stubs.emplace(merge.word(1), Instruction{OpBranch, 0, 0, {{block.label}}});
    for (const Id target : targets_of(code[block.last])) {
      if (const auto found = unreached.extract(target)) work.push_back(found.mapped());
    }
  }
  for (const auto& [label, block] : unreached) {
    const auto stub = stubs.find(label);
    std::fill(code.begin() + block->first + (stub != stubs.end() ? 1 : 0), code.begin() + block->last + 1,
              Instruction{OpNop});
    if (stub != stubs.end()) code[block->last] = stub->second;
  }
  compact();
  mend_phis();
}

// A way in that has no value, or has lost it, takes that of another.
void Module::mend_phis() {
  const std::vector<Block> all = blocks();
  std::unordered_map<Id, std::vector<Id>> predecessors;
  for (const Block& block : all) {
    for (const Id target : targets_of(code[block.last])) {
      std::vector<Id>& labels = predecessors[target];
      if (labels.empty() || labels.back() != block.label) labels.push_back(block.label);
    }
  }
  for (const Block& block : all) {
    for (Instruction& phi : std::span(code).subspan(block.first, block.last - block.first)) {
      if (!phi.is(OpPhi)) continue;
      std::vector<std::pair<Id, Id>> values;  // Each after its label.
      for (size_t at = 0; at + 1 < phi.operands.size(); at += 2) {
        if (index_of(phi.word(at)) < code.size()) values.emplace_back(phi.word(at + 1), phi.word(at));
      }
      if (values.empty()) continue;
      phi.operands.clear();
      for (const Id label : predecessors[block.label]) {
        const auto own = std::ranges::find(values, label, &std::pair<Id, Id>::first);
        phi.operands.insert(phi.operands.end(), {{own != values.end() ? own->second : values.front().second}, {label}});
      }
    }
  }
}

}  // namespace shakedown::reduce
