// A module, cut into instructions and indexed by id. Nothing here knows what a type or a value is.

#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/spirv/reader/instruction.h"
#include "core/types/decoration.h"

namespace shakedown::spirv::reader {

using Instructions = std::span<const Instruction>;

class Module {
 public:
  // The words must outlive it.
  explicit Module(Words words);

  uint32_t version() const { return version_; }

  // Capabilities, extensions, the memory model and execution modes.
  Instructions settings() const { return settings_; }
  Instructions entry_points() const { return entry_points_; }

  // Imports, types, constants and global variables. Here and in functions, debug instructions are left out.
  Instructions declarations() const { return Instructions(code_).first(declaration_count_); }

  // From its OpFunction up to, but without, its OpFunctionEnd.
  Instructions function(Id id) const;

  const Instruction& definition(Id id) const;

  // Where the definition of `id` stands among `instructions`, which are the declarations or a function.
  std::optional<size_t> position(Id id, Instructions instructions) const;

  std::string_view name(Id id, uint32_t member = kWhole) const;

  // Each kind once, with groups applied. Those with a string, an id or several operands are left out.
  std::span<const Decoration> decorations(Id id, uint32_t member = kWhole) const;
  bool is_decorated(Id id, spv::Decoration kind) const { return find_decoration(decorations(id), kind).has_value(); }

 private:
  static constexpr uint32_t kWhole = ~0U;
  static constexpr uint32_t kUndefined = ~0U;

  static uint64_t key(Id id, uint32_t member) { return uint64_t{id} << 32 | member; }

  void read_header(Words words);
  void sort(const Instruction& instruction);
  bool take_annotation(const Instruction& instruction);
  bool is_debug(const Instruction& instruction) const;
  void add_code(const Instruction& instruction);
  void decorate(uint64_t target, Decoration decoration);
  void decorate(uint64_t target, Words kind_and_operands);
  void apply_group(Id group, uint64_t target);

  uint32_t version_ = 0;
  uint32_t bound_ = 0;
  std::vector<Instruction> settings_;
  std::vector<Instruction> entry_points_;
  std::vector<Instruction> code_;
  size_t declaration_count_ = 0;
  std::vector<uint32_t> definitions_;  // For each id, an index into `code_`.
  Id open_function_ = 0;
  std::unordered_map<Id, uint32_t> function_ends_;
  std::unordered_map<uint64_t, std::string_view> names_;
  std::unordered_map<uint64_t, std::vector<Decoration>> decorations_;
};

// The name of an extension or of an instruction set, which is safe to print.
std::string_view extension_name(const Instruction& instruction);

}  // namespace shakedown::spirv::reader
