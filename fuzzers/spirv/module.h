// A SPIR-V module as lists of instructions. It shares nothing with the reader or the writer that it is there to test.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fuzzers/numbers.h"

namespace shakedown::fuzz::spirv {

using Id = uint32_t;
using Operands = std::vector<uint32_t>;

inline constexpr uint32_t kSpirv13 = 0x00010300;
inline constexpr uint32_t kSpirv14 = 0x00010400;
inline constexpr uint32_t kSpirv15 = 0x00010500;

struct Instruction {
  spv::Op opcode;
  Id type = 0;
  Id result = 0;
  Operands operands = {};
};

using Code = std::vector<Instruction>;

Operands literal_operands(Numeric type, uint64_t bits);
Operands string_operands(std::string_view text);

class Module {
 public:
  explicit Module(uint32_t version) : version_(version) {}

  // Nothing if the words do not divide into instructions. They are not otherwise checked.
  static std::optional<Module> parse(std::span<const uint32_t> words);
  std::vector<uint32_t> words() const;

  uint32_t version() const { return version_; }
  Id new_id() { return bound_++; }

  void require(spv::Capability capability);
  void require_extension(std::string_view name);
  Id glsl_instructions();
  bool is_glsl_instructions(Id set) const;
  void decorate(Id target, spv::Decoration decoration, const Operands& arguments = {});
  void decorate_member(Id type, uint32_t member, spv::Decoration decoration, const Operands& arguments = {});

  // A type, constant or global variable. declare() gives an equal, undecorated one if there is one; add() never does.
  Id declare(spv::Op opcode, Id type, Operands operands);
  Id add(Instruction declaration);
  const Instruction* declaration(Id id) const;

  Id type(Numeric numeric);
  Id pointer(spv::StorageClass storage, Id pointee) { return declare(spv::OpTypePointer, 0, {storage, pointee}); }
  Id array(Id element, uint32_t length) { return declare(spv::OpTypeArray, 0, {element, constant(kUint, length)}); }
  Id address_type(Id pointee, uint32_t stride);  // It changes the addressing model to suit.
  std::optional<Numeric> numeric(Id type) const;

  // The type of each component, column, element or member, for a type that the generator made.
  std::vector<Id> parts(Id type) const;

  Id constant(Numeric numeric, const Components& components);
  Id constant(Numeric numeric, uint64_t bits) { return constant(numeric, splat(bits)); }
  Id spec_constant(Numeric numeric, const Components& components);

  // Those of a scalar or vector constant. A specialisation constant has its default, and an operation on one has none.
  std::optional<Components> components(Id id) const;

  // Removes the constants, and the instructions for which `is_pure` holds, that nothing mentions.
  void remove_unused(bool (*is_pure)(spv::Op));

  Code preamble;  // From the extensions to the debug names.
  Code functions;

 private:
  void index_declarations();
  bool is_decorated(Id id) const;

  uint32_t version_;
  Id bound_ = 1;
  Code capabilities_;
  Code annotations_;
  Code declarations_;
  std::unordered_map<Id, size_t> places_;  // In declarations_.
};

}  // namespace shakedown::fuzz::spirv
