// A SPIR-V module as one list of instructions, which know which of their operands are ids, and the tidying that every
// edit needs. It shares nothing with the reader or the writer, whose bugs it helps to show.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace shakedown::reduce {

using Id = uint32_t;

struct Operand {
  uint32_t word;
  bool is_id = true;

  bool operator==(const Operand&) const = default;
};

struct Instruction {
  spv::Op opcode;
  Id type = 0;
  Id result = 0;
  std::vector<Operand> operands = {};

  bool is(spv::Op other) const { return opcode == other; }
  uint32_t word(size_t index) const { return index < operands.size() ? operands[index].word : 0; }
  bool mentions(Id id) const;

  // A name or a decoration: it is about its first operand, and goes when that does.
  bool is_annotation() const;
  bool ends_block() const;
  bool has_effect() const;  // It is needed even if its result is not.
};

// The instructions from an OpLabel to its terminator.
struct Block {
  Id label;
  size_t first;
  size_t last;
};

class Module {
 public:
  // Nothing unless every instruction follows the grammar.
  static std::optional<Module> parse(std::string_view bytes);
  std::string bytes() const;

  size_t index_of(Id id) const;         // The size of `code` if nothing defines it.
  Instruction definition(Id id) const;  // An OpNop if nothing does.
  size_t first_function() const;
  size_t end_of_function(size_t inside) const;  // The index of its OpFunctionEnd.
  std::vector<Block> blocks() const;

  // Annotations and the interfaces of entry points are no uses.
  size_t count_uses(Id id) const;
  void replace_uses(Id id, Id replacement);

  Id new_id();

  // Gives the id of an equal constant, or else adds this one, which moves the instructions after its type.
  Id declare(const Instruction& constant);

  // The results that nothing with an effect depends on, functions included, from last to first.
  std::vector<Id> dead_results() const;

  // Removes those of the results that the rest of the module does not depend on.
  void remove_unless_needed(std::span<const Id> results);

  // An edit removes an instruction by making it an OpNop. This drops those, and whatever annotates them.
  void compact();

  // After an edit of branches: empties or removes the blocks that are not reached, and mends the phis.
  void mend_control_flow();

  std::vector<Instruction> code;

 private:
  std::unordered_set<Id> needed_results(const std::unordered_set<Id>& doubtful) const;
  void mend_phis();

  std::vector<uint32_t> header_;
};

}  // namespace shakedown::reduce
