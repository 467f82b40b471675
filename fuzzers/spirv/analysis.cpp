#include "fuzzers/spirv/analysis.h"

#include <algorithm>
#include <array>

namespace shakedown::fuzz::spirv {
namespace {

constexpr size_t kAll = SIZE_MAX;

// Enough for the generator's longest guard: a mask, a conversion, a product and an absolute value.
constexpr int kGuardDepth = 5;

// The operands that are values, and the first of those that must stay in bounds.
struct Layout {
  spv::Op first_opcode;
  spv::Op last_opcode;
  size_t begin;
  size_t end;
  size_t first_guarded = kAll;
  bool is_pure = true;
};

constexpr auto kLayouts = std::to_array<Layout>({
    {spv::OpExtInst, spv::OpExtInst, 2, kAll, kAll, false},
    {spv::OpFunctionCall, spv::OpFunctionCall, 1, kAll, kAll, false},
    {spv::OpStore, spv::OpStore, 1, 2, kAll, false},
    {spv::OpAccessChain, spv::OpPtrAccessChain, 1, kAll, 1},
    {spv::OpVectorExtractDynamic, spv::OpVectorExtractDynamic, 0, 2, 1},
    {spv::OpVectorInsertDynamic, spv::OpVectorInsertDynamic, 0, 3, 2},
    {spv::OpVectorShuffle, spv::OpVectorShuffle, 0, 2},
    {spv::OpCompositeConstruct, spv::OpCompositeConstruct, 0, kAll},
    {spv::OpCompositeExtract, spv::OpCompositeExtract, 0, 1},
    {spv::OpCompositeInsert, spv::OpCompositeInsert, 0, 2},
    {spv::OpCopyObject, spv::OpTranspose, 0, 1},
    {spv::OpImageFetch, spv::OpImageFetch, 1, 2, 1, false},
    {spv::OpImageRead, spv::OpImageWrite, 1, 2, 1, false},
    {spv::OpConvertFToU, spv::OpQuantizeToF16, 0, 1},
    {spv::OpBitcast, spv::OpFMul, 0, kAll},
    {spv::OpUDiv, spv::OpSDiv, 0, 2, 1},
    {spv::OpFDiv, spv::OpFDiv, 0, 2},
    {spv::OpUMod, spv::OpSMod, 0, 2, 1},
    {spv::OpFRem, spv::OpFUnordGreaterThanEqual, 0, kAll},
    {spv::OpShiftRightLogical, spv::OpShiftLeftLogical, 0, 2, 1},
    {spv::OpBitwiseOr, spv::OpNot, 0, kAll},
    {spv::OpBitFieldInsert, spv::OpBitFieldInsert, 0, 4, 2},
    {spv::OpBitFieldSExtract, spv::OpBitFieldUExtract, 0, 3, 1},
    {spv::OpBitReverse, spv::OpBitCount, 0, 1},
    {spv::OpDPdx, spv::OpFwidthCoarse, 0, 1, kAll, false},
    {spv::OpAtomicExchange, spv::OpAtomicExchange, 3, 4, kAll, false},
    {spv::OpAtomicIAdd, spv::OpAtomicXor, 3, 4, kAll, false},
    {spv::OpPhi, spv::OpPhi, 0, kAll, kAll, false},  // Its labels have no type, so they are passed over.
    {spv::OpBranchConditional, spv::OpSwitch, 0, 1, kAll, false},
    {spv::OpReturnValue, spv::OpReturnValue, 0, 1, kAll, false},
});

const Layout* layout_of(spv::Op opcode) {
  const auto* found = std::ranges::find_if(
      kLayouts, [&](const Layout& layout) { return layout.first_opcode <= opcode && opcode <= layout.last_opcode; });
  return found != kLayouts.end() ? found : nullptr;
}

// A texel hangs on floats, and a part of a pair may be the exponent of one. A subgroup may have nothing to give.
bool is_loose_by_nature(const Instruction& instruction, const Module& module) {
  const spv::Op opcode = instruction.opcode;
  const bool is_pair = opcode == spv::OpExtInst && !module.numeric(instruction.type);
  return opcode == spv::OpUndef || is_pair ||
         (opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageDrefGather) ||
         (opcode >= spv::OpGroupNonUniformElect && opcode <= spv::OpGroupNonUniformQuadSwap);
}

bool is_terminator(spv::Op opcode) {
  return (opcode >= spv::OpBranch && opcode <= spv::OpUnreachable) || opcode == spv::OpTerminateInvocation;
}

}  // namespace

bool is_pure(spv::Op opcode) {
  const Layout* layout = layout_of(opcode);
  return layout != nullptr && layout->is_pure;
}

std::span<const uint32_t> value_operands(const Instruction& instruction) {
  const Layout* layout = layout_of(instruction.opcode);
  const size_t count = instruction.operands.size();
  if (layout == nullptr || layout->begin > count) return {};
  return std::span(instruction.operands).first(std::min(layout->end, count)).subspan(layout->begin);
}

Analysis::Analysis(const Module& module)
    : module_(module), code_(module.functions), is_guard_(code_.size()), is_loose_(code_.size()) {
  size_t function = 0;
  size_t label = 0;
  for (size_t place = 0; place < code_.size(); ++place) {
    const Instruction& instruction = code_[place];
    if (instruction.result != 0) places_[instruction.result] = place;
    if (instruction.opcode == spv::OpFunction) function = place;
    if (instruction.opcode == spv::OpLabel) label = place;
    if (instruction.opcode == spv::OpStore && instruction.operands.size() >= 2)
      stores_.emplace(instruction.operands[0], place);
    if (is_terminator(instruction.opcode)) blocks_.push_back({label, place, function});
  }
  for (size_t block = 0; block < blocks_.size(); ++block) successors_.push_back(successors(block));

  find_loop_guards();
  for (size_t place = 0; place < code_.size(); ++place) {
    const Instruction& instruction = code_[place];
    const std::optional<Numeric> result = module_.numeric(instruction.type);
    is_loose_[place] = is_loose_by_nature(instruction, module_);
    for (const uint32_t& id : value_operands(instruction)) {
      if (is_guarded(instruction, &id - instruction.operands.data())) mark_guard(id, kGuardDepth);
      if (result && result->is_float()) continue;
      const auto source = places_.find(id);
      const bool is_undefined = module_.declaration(id) != nullptr && module_.declaration(id)->opcode == spv::OpUndef;
      if (type_of(id).value_or(kInt).is_float() || (is_undefined && instruction.opcode != spv::OpPhi) ||
          (source != places_.end() && is_loose_[source->second])) {
        is_loose_[place] = true;
      }
    }
  }
  find_branch_guards();
}

std::vector<size_t> Analysis::free_operands(size_t place) const {
  std::vector<size_t> operands;
  if (is_guard_[place]) return operands;
  const Instruction& instruction = code_[place];
  // The instructions of other sets, such as those for debuggers, may want constants.
  if (instruction.opcode == spv::OpExtInst && !module_.numeric(instruction.type)) return operands;
  for (const uint32_t& id : value_operands(instruction)) {
    const size_t index = &id - instruction.operands.data();
    if (type_of(id) && !is_guarded(instruction, index)) operands.push_back(index);
  }
  return operands;
}

std::optional<size_t> Analysis::place_for_operand(size_t place, size_t operand) const {
  if (code_[place].opcode == spv::OpPhi) {
    const Operands& operands = code_[place].operands;
    const std::optional<size_t> source =
        operand + 1 < operands.size() ? block_labelled(operands[operand + 1]) : std::nullopt;
    if (!source) return std::nullopt;
    place = blocks_[*source].terminator;
  }
  const spv::Op previous = place > 0 ? code_[place - 1].opcode : spv::OpNop;
  return previous == spv::OpLoopMerge || previous == spv::OpSelectionMerge ? place - 1 : place;
}

std::vector<Value> Analysis::available_at(size_t place) const {
  std::vector<Value> values;
  const auto add = [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      const std::optional<Numeric> type = module_.numeric(code_[index].type);
      if (type && !is_loose_[index]) values.push_back({code_[index].result, *type});
    }
  };
  const size_t home = std::ranges::lower_bound(blocks_, place, {}, &Block::terminator) - blocks_.begin();
  if (home == blocks_.size()) return values;
  const size_t entry =
      std::ranges::lower_bound(blocks_, blocks_[home].function, {}, &Block::function) - blocks_.begin();
  add(blocks_[entry].function + 1, blocks_[entry].label);

  // A block dominates another if there is no way round it. Asking only about the nearest keeps this linear.
  constexpr size_t kNearest = 24;
  if (reachable_without(entry, blocks_.size())[home]) {
    for (size_t block = entry; block < home; ++block) {
      if (block != entry && (block + kNearest < home || reachable_without(entry, block)[home])) continue;
      add(blocks_[block].label, blocks_[block].terminator);
    }
  }
  add(blocks_[home].label, place);
  return values;
}

std::optional<Numeric> Analysis::type_of(Id value) const {
  const Instruction* found = definition(value);
  return found != nullptr && found->opcode != spv::OpFunction ? module_.numeric(found->type) : std::nullopt;
}

std::optional<size_t> Analysis::place_of(Id id) const {
  const auto found = places_.find(id);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

bool Analysis::is_arithmetic(const Instruction& instruction) const {
  const Operands& operands = instruction.operands;
  const bool is_glsl =
      instruction.opcode == spv::OpExtInst && operands.size() > 2 && module_.is_glsl_instructions(operands[0]);
  return (is_glsl || is_pure(instruction.opcode)) &&
         std::ranges::all_of(value_operands(instruction), [&](Id id) { return type_of(id).has_value(); });
}

const Instruction* Analysis::definition(Id id) const {
  const auto found = places_.find(id);
  return found != places_.end() ? &code_[found->second] : module_.declaration(id);
}

std::optional<size_t> Analysis::block_labelled(Id label) const {
  const auto place = places_.find(label);
  if (place == places_.end()) return std::nullopt;
  const auto block = std::ranges::lower_bound(blocks_, place->second, {}, &Block::label);
  if (block == blocks_.end() || block->label != place->second) return std::nullopt;
  return block - blocks_.begin();
}

std::vector<size_t> Analysis::successors(size_t block) const {
  const Instruction& terminator = code_[blocks_[block].terminator];
  const Operands& operands = terminator.operands;
  std::vector<size_t> targets;
  if (terminator.opcode > spv::OpSwitch || operands.empty()) return targets;
  const bool is_switch = terminator.opcode == spv::OpSwitch;
  size_t stride = 1;
  if (is_switch) stride = type_of(operands[0]).value_or(kInt).bits == 64 ? 3 : 2;
  const size_t end = is_switch ? operands.size() : std::min<size_t>(operands.size(), 3);
  for (size_t index = terminator.opcode == spv::OpBranch ? 0 : 1; index < end; index += stride) {
    if (const std::optional<size_t> target = block_labelled(operands[index])) targets.push_back(*target);
  }
  return targets;
}

std::vector<bool> Analysis::reachable_without(size_t entry, size_t avoided) const {
  std::vector<bool> reached(blocks_.size());
  for (std::vector<size_t> pending = {entry}; !pending.empty();) {
    const size_t block = pending.back();
    pending.pop_back();
    if (block == avoided || reached[block]) continue;
    reached[block] = true;
    pending.insert(pending.end(), successors_[block].begin(), successors_[block].end());
  }
  return reached;
}

bool Analysis::is_guarded(const Instruction& instruction, size_t operand) const {
  const Operands& operands = instruction.operands;
  if (operand >= layout_of(instruction.opcode)->first_guarded) return true;
  if (instruction.opcode == spv::OpExtInst && operand > 2) {
    if (operands[1] == GLSLstd450UClamp || operands[1] == GLSLstd450SClamp) return true;
    if (operands[1] == GLSLstd450InterpolateAtSample) return true;
  }
  const std::optional<Numeric> result = module_.numeric(instruction.type);
  const bool leaves_floats = result && !result->is_float() && type_of(operands[operand]).value_or(kInt).is_float();
  return leaves_floats && instruction.opcode != spv::OpFunctionCall;
}

// A loop's test is in its header, in the block after that or on its back edge, or else it tests a counter.
void Analysis::find_loop_guards() {
  const auto is_header = [&](size_t block) {
    const size_t end = blocks_[block].terminator;
    return end > 0 && code_[end - 1].opcode == spv::OpLoopMerge;
  };
  std::vector<bool> follows_header(blocks_.size());
  for (size_t block = 0; block < blocks_.size(); ++block) {
    if (is_header(block) && successors_[block].size() == 1) follows_header[successors_[block][0]] = true;
  }
  for (size_t block = 0; block < blocks_.size(); ++block) {
    const size_t place = blocks_[block].terminator;
    if (code_[place].opcode != spv::OpBranchConditional || code_[place].operands.empty() || place == 0) continue;
    const Id condition = code_[place].operands[0];
    if (is_header(block) || (follows_header[block] && code_[place - 1].opcode != spv::OpSelectionMerge) ||
        std::ranges::any_of(successors_[block], is_header) || tests_a_counter(condition)) {
      is_guard_[place] = true;
      mark_guard(condition, kGuardDepth);
    }
  }
}

// Whether it compares a phi of two numbers, or a component of one.
bool Analysis::tests_a_counter(Id condition) const {
  const Instruction* test = definition(condition);
  return test != nullptr && std::ranges::any_of(value_operands(*test), [&](Id id) {
           const Instruction* phi = definition(id);
           if (phi != nullptr && phi->opcode == spv::OpCompositeExtract && !phi->operands.empty())
             phi = definition(phi->operands[0]);
           return phi != nullptr && phi->opcode == spv::OpPhi && phi->operands.size() == 4 && phi->type != test->type;
         });
}

// if (d != 0) x / d
void Analysis::find_branch_guards() {
  for (const Block& block : blocks_) {
    const Instruction& branch = code_[block.terminator];
    if (branch.opcode != spv::OpBranchConditional || branch.operands.empty()) continue;
    const std::optional<size_t> test = place_of(branch.operands[0]);
    const auto is_bounded = [&](Id id) { return place_of(id) && is_guard_[*place_of(id)]; };
    if (test && std::ranges::any_of(value_operands(code_[*test]), is_bounded)) {
      is_guard_[*test] = is_guard_[block.terminator] = true;
    }
  }
}

void Analysis::mark_guard(Id id, int depth) {
  const auto found = places_.find(id);
  if (depth == 0 || found == places_.end() || is_guard_[found->second]) return;
  is_guard_[found->second] = true;
  const Instruction& instruction = code_[found->second];
  const Operands& operands = instruction.operands;
  if (instruction.opcode == spv::OpLoad && !operands.empty()) {
    const auto [first, last] = stores_.equal_range(operands[0]);
    for (auto store = first; store != last; ++store) {
      is_guard_[store->second] = true;
      mark_guard(code_[store->second].operands[1], 1);
    }
  }
  // What goes into a mask may be anything.
  const bool is_mask = (instruction.opcode == spv::OpBitwiseAnd || instruction.opcode == spv::OpUMod) &&
                       operands.size() == 2 && module_.declaration(operands[1]) != nullptr;
  if (is_mask) return;
  for (const Id operand : value_operands(instruction)) mark_guard(operand, depth - 1);
}

}  // namespace shakedown::fuzz::spirv
