// What the mutator must know of a module's code: which values may be used where, and which must be left alone.
// The module need not be valid. If it is not, the answers are of no use, but they come.

#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "fuzzers/spirv/expressions.h"
#include "fuzzers/spirv/module.h"

namespace shakedown::fuzz::spirv {

// Whether it only computes a result from values, and is one whose operands the analysis knows.
bool is_pure(spv::Op opcode);

// The operands that are ids of values, as far as the analysis knows.
std::span<const uint32_t> value_operands(const Instruction& instruction);

// A place is an index into Module::functions.
class Analysis {
 public:
  struct Block {
    size_t label;
    size_t terminator;
    size_t function;  // The place of its OpFunction.
  };

  explicit Analysis(const Module& module);

  std::span<const Block> blocks() const { return blocks_; }
  std::span<const size_t> successors_of(size_t block) const { return successors_[block]; }

  // The scalar and vector operands for which any other value of the type would do, by index.
  std::vector<size_t> free_operands(size_t place) const;

  // Whether the instruction helps to keep a divisor, a count, an index or a loop within bounds.
  bool is_guard(size_t place) const { return is_guard_[place]; }

  // Whether it is an integer or a boolean that may not be exact, or is undefined.
  bool is_loose(size_t place) const { return is_loose_[place]; }

  // Whether it is pure, or is an instruction of GLSL.std.450, and would mean the same in any module.
  bool is_arithmetic(const Instruction& instruction) const;

  // Where code that computes an operand must go. That of a phi goes at the end of the block that it comes from.
  std::optional<size_t> place_for_operand(size_t place, size_t operand) const;

  // The values that dominate a place, without the integers and booleans that may not be exact.
  std::vector<Value> available_at(size_t place) const;

  std::optional<Numeric> type_of(Id value) const;
  std::optional<size_t> place_of(Id id) const;

 private:
  const Instruction* definition(Id id) const;
  std::optional<size_t> block_labelled(Id label) const;
  std::vector<size_t> successors(size_t block) const;
  std::vector<bool> reachable_without(size_t entry, size_t avoided) const;
  bool is_guarded(const Instruction& instruction, size_t operand) const;
  void find_loop_guards();
  void find_branch_guards();
  bool tests_a_counter(Id condition) const;
  void mark_guard(Id id, int depth);

  const Module& module_;
  const Code& code_;
  std::unordered_map<Id, size_t> places_;
  std::unordered_multimap<Id, size_t> stores_;  // By pointer.
  std::vector<Block> blocks_;
  std::vector<std::vector<size_t>> successors_;
  std::vector<bool> is_guard_;
  std::vector<bool> is_loose_;
};

}  // namespace shakedown::fuzz::spirv
