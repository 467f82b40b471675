// Changes one instruction of a module, or the code that feeds it, in a way that keeps the module valid.

#include <algorithm>
#include <array>
#include <utility>

#include "fuzzers/shaders.h"
#include "fuzzers/spirv/analysis.h"
#include "fuzzers/spirv/block_order.h"
#include "fuzzers/spirv/constants.h"
#include "fuzzers/spirv/function.h"
#include "fuzzers/spirv/rewrite.h"
#include "fuzzers/spirv/shapes.h"

namespace shakedown::fuzz {
namespace spirv {
namespace {

// Opcodes that take the same types and need the same guards. A row ends at its first 0.
using Class = std::array<uint32_t, 12>;

constexpr auto kCoreClasses = std::to_array<Class>({
    {spv::OpIAdd, spv::OpISub, spv::OpIMul, spv::OpBitwiseAnd, spv::OpBitwiseOr, spv::OpBitwiseXor},
    {spv::OpSDiv, spv::OpSRem, spv::OpSMod},
    {spv::OpUDiv, spv::OpUMod},
    {spv::OpShiftLeftLogical, spv::OpShiftRightLogical, spv::OpShiftRightArithmetic},
    {spv::OpSNegate, spv::OpNot},
    {spv::OpBitFieldSExtract, spv::OpBitFieldUExtract},
    {spv::OpIAddCarry, spv::OpISubBorrow, spv::OpUMulExtended},
    {spv::OpIEqual, spv::OpINotEqual, spv::OpULessThan, spv::OpULessThanEqual, spv::OpUGreaterThan,
     spv::OpUGreaterThanEqual, spv::OpSLessThan, spv::OpSLessThanEqual, spv::OpSGreaterThan, spv::OpSGreaterThanEqual},
    {spv::OpFOrdEqual, spv::OpFOrdNotEqual, spv::OpFOrdLessThan, spv::OpFOrdLessThanEqual, spv::OpFOrdGreaterThan,
     spv::OpFOrdGreaterThanEqual, spv::OpFUnordEqual, spv::OpFUnordNotEqual, spv::OpFUnordLessThan,
     spv::OpFUnordLessThanEqual, spv::OpFUnordGreaterThan, spv::OpFUnordGreaterThanEqual},
    {spv::OpFAdd, spv::OpFSub, spv::OpFMul, spv::OpFDiv, spv::OpFRem, spv::OpFMod},
    {spv::OpConvertSToF, spv::OpConvertUToF},
    {spv::OpLogicalAnd, spv::OpLogicalOr, spv::OpLogicalEqual, spv::OpLogicalNotEqual},
    {spv::OpAny, spv::OpAll},
    {spv::OpAtomicIAdd, spv::OpAtomicISub, spv::OpAtomicSMin, spv::OpAtomicUMin, spv::OpAtomicSMax, spv::OpAtomicUMax,
     spv::OpAtomicAnd, spv::OpAtomicOr, spv::OpAtomicXor},
});

constexpr auto kGlslClasses = std::to_array<Class>({
    {GLSLstd450SMin, GLSLstd450SMax, GLSLstd450UMin, GLSLstd450UMax},
    {GLSLstd450SAbs, GLSLstd450SSign},
    {GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450NMin, GLSLstd450NMax, GLSLstd450Step},
    {GLSLstd450FAbs, GLSLstd450FSign, GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Trunc, GLSLstd450Round,
     GLSLstd450RoundEven, GLSLstd450Fract, GLSLstd450Sqrt, GLSLstd450InverseSqrt},
    {GLSLstd450Exp, GLSLstd450Exp2, GLSLstd450Log, GLSLstd450Log2, GLSLstd450Sin, GLSLstd450Cos, GLSLstd450Atan},
    {GLSLstd450Fma, GLSLstd450FMix, GLSLstd450FClamp, GLSLstd450NClamp, GLSLstd450SmoothStep},
});

// Each mutation tries one place, and says whether it changed the module. After one that has, the analysis is stale.
class Mutator {
 public:
  Mutator(Module& module, Swarm& swarm) : module_(module), swarm_(swarm), analysis_(module) {}

  bool mutate() {
    using Mutation = bool (Mutator::*)(size_t);
    static constexpr auto kMutations = std::to_array<Choice<Mutation>>({
        {6, Feature::kAlways, &Mutator::swap_opcode},
        {5, Feature::kAlways, &Mutator::nudge_constant},
        {2, Feature::kAlways, &Mutator::shape_operand},
        {2, Feature::kAlways, &Mutator::call_on_operand},
        {1, Feature::kAlways, &Mutator::change_branch},
        {1, Feature::kAlways, &Mutator::remove_store},
        {1, Feature::kOddBlocks, &Mutator::reorder_blocks},
        {3, Feature::kAlways, &Mutator::make_operand_constant},
        {3, Feature::kAlways, &Mutator::replace_operand},
        {4, Feature::kAlways, &Mutator::compute_on_operand},
        {2, Feature::kAlways, &Mutator::mix_operands},
        {1, Feature::kAlways, &Mutator::change_shuffle},
    });
    constexpr int kMutationAttempts = 8;
    constexpr int kPlaceAttempts = 32;
    for (int attempt = 0; attempt < kMutationAttempts; ++attempt) {
      const Mutation mutation = swarm_.choose(kMutations);
      for (int count = 0; count < kPlaceAttempts; ++count) {
        const size_t place = swarm_.below(module_.functions.size());
        if (!analysis_.is_guard(place) && (this->*mutation)(place)) return true;
      }
    }
    return false;
  }

 private:
  bool swap_opcode(size_t place) {
    Instruction& instruction = module_.functions[place];
    if (instruction.opcode == spv::OpExtInst) {
      Operands& operands = instruction.operands;
      return analysis_.is_arithmetic(instruction) && module_.numeric(instruction.type) &&
             swap_within(kGlslClasses, operands[1]);
    }
    uint32_t opcode = instruction.opcode;
    if (!swap_within(kCoreClasses, opcode)) return false;
    instruction.opcode = static_cast<spv::Op>(opcode);
    return true;
  }

  bool swap_within(std::span<const Class> classes, uint32_t& opcode) {
    for (const Class& row : classes) {
      const std::span members(row.begin(), std::ranges::find(row, 0U));
      if (std::ranges::count(members, opcode) == 0) continue;
      const uint32_t replacement = swarm_.pick(members);
      return std::exchange(opcode, replacement) != replacement;
    }
    return false;
  }

  bool make_operand_constant(size_t place) {
    return rewrite_operand(place, [](Expressions& expressions, Value old) { return expressions.constant(old.type); });
  }

  bool nudge_constant(size_t place) {
    return rewrite_operand(place, [&](Expressions& /*expressions*/, Value old) -> Id {
      std::optional<Components> components = module_.components(old.id);
      if (!components) return 0;
      uint64_t& lane = components->at(swarm_.below(old.type.components));
      lane = swarm_.percent(50) ? draw_edge(swarm_, old.type)
                                : draw_neighbour(swarm_, old.type, lane & bit_mask(old.type.bits));
      return module_.constant(old.type, swarm_.percent(40) ? splat(lane) : *components);
    });
  }

  bool shape_operand(size_t place) {
    return rewrite_operand(place,
                           [](Expressions& expressions, Value old) { return exact_shape(expressions, old.type, 0); });
  }

  // Sends the operand through a new function, which brings branches, loops and locals into any module.
  bool call_on_operand(size_t place) {
    Callee callee = {};
    Program program = {module_, swarm_};
    const bool is_called = rewrite_operand(place, [&](Expressions& expressions, Value old) -> Id {
      if (std::ranges::count(expressions.available, old.id, &Value::id) == 0) return 0;
      const Value other = swarm_.pick(expressions.available);
      program.types = {module_.type(old.type), module_.type(other.type)};
      callee = {module_.new_id(), program.types[0]};
      for (const Id type : program.types) callee.parameters.push_back({type, Parameter::Mode::kValue});
      return expressions.emit(spv::OpFunctionCall, old.type, {callee.function, old.id, other.id});
    });
    if (is_called) FunctionWriter(program, callee, swarm_.between(2, 5)).write_callee();
    return is_called;
  }

  bool change_branch(size_t place) {
    Instruction& branch = module_.functions[place];
    if (branch.opcode != spv::OpBranchConditional || branch.operands.size() != 3) return false;
    if (swarm_.percent(50)) return make_operand_constant(place);
    std::swap(branch.operands[1], branch.operands[2]);
    return branch.operands[1] != branch.operands[2];
  }

  // Only from a buffer, where it leaves nothing undefined. Whatever only the store needed goes with it.
  bool remove_store(size_t place) {
    const Instruction& store = module_.functions[place];
    if (store.opcode != spv::OpStore || store.operands.empty()) return false;
    const std::optional<size_t> pointer = analysis_.place_of(store.operands[0]);
    const Instruction* type = pointer ? module_.declaration(module_.functions[*pointer].type) : nullptr;
    if (type == nullptr || type->operands.empty() || type->operands[0] != spv::StorageClassStorageBuffer) return false;
    module_.functions.erase(module_.functions.begin() + static_cast<ptrdiff_t>(place));
    return true;
  }

  bool reorder_blocks(size_t place) {
    return module_.functions[place].opcode == spv::OpSelectionMerge && shuffle_blocks(module_, swarm_);
  }

  bool replace_operand(size_t place) {
    return rewrite_operand(
        place, [&](Expressions& expressions, Value old) { return expressions.value(old.type, swarm_.between(0, 2)); });
  }

  bool compute_on_operand(size_t place) {
    return rewrite_operand(place, [&](Expressions& expressions, Value old) {
      // The old value crowds out the others of its type. It is not among them if it may be inexact.
      std::vector<Value>& values = expressions.available;
      if (std::ranges::count(values, old.id, &Value::id) != 0) values.insert(values.end(), values.size(), old);
      return expressions.value(old.type, swarm_.between(1, 2));
    });
  }

  bool rewrite_operand(size_t place, FunctionRef<Id(Expressions&, Value)> compute) {
    return spirv::rewrite_operand(module_, analysis_, swarm_, place, compute);
  }

  // Swaps two operands, or repeats one.
  bool mix_operands(size_t place) {
    Instruction& instruction = module_.functions[place];
    const std::vector<size_t> candidates = analysis_.free_operands(place);
    if (candidates.size() < 2 || instruction.opcode == spv::OpPhi) return false;
    Id& first = instruction.operands[swarm_.pick(candidates)];
    Id& second = instruction.operands[swarm_.pick(candidates)];
    if (first == second || analysis_.type_of(first) != analysis_.type_of(second)) return false;
    first = swarm_.percent(50) ? std::exchange(second, first) : second;
    return true;
  }

  bool change_shuffle(size_t place) {
    Instruction& instruction = module_.functions[place];
    if (instruction.opcode != spv::OpVectorShuffle || instruction.operands.size() < 3) return false;
    const std::optional<Numeric> source = analysis_.type_of(instruction.operands[0]);
    if (!source) return false;
    const uint32_t component = swarm_.below(source->components);
    return std::exchange(swarm_.pick(std::span(instruction.operands).subspan(2)), component) != component;
  }

  Module& module_;
  Swarm& swarm_;
  const Analysis analysis_;
};

}  // namespace
}  // namespace spirv

std::optional<std::vector<uint32_t>> mutate_spirv(std::span<const uint32_t> words, uint64_t seed) {
  std::optional<spirv::Module> module = spirv::Module::parse(words);
  if (!module || module->functions.empty()) return std::nullopt;
  Swarm swarm(seed);
  if (!spirv::Mutator(*module, swarm).mutate()) return std::nullopt;
  // What a mutation has cut off would otherwise pile up. Some is left, for the passes that remove dead code.
  if (swarm.percent(70)) module->remove_unused(spirv::is_pure);
  return module->words();
}

}  // namespace shakedown::fuzz
