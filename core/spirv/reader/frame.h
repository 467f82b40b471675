// The function that is being read: its builder, and what each of its ids stands for.

#pragma once

#include <map>
#include <memory>
#include <variant>

#include "core/spirv/reader/declarations.h"
#include "core/ssa/builder.h"

namespace shakedown::spirv::reader {

class Program;

// A SPIR-V value of any type. The IR's values are only scalars and vectors, so a larger one is kept as its parts, or
// as a place in memory that does not change while the value is in use.
//
// An image or a sampler is the place of its descriptor, and the result of OpSampledImage has those two as its parts.
struct Datum {
  using Parts = std::shared_ptr<const std::vector<Datum>>;

  Datum(ssa::Value& value) : type(&numeric_type(value.type())), form(&value) {}
  Datum(const Constant& constant) : type(constant.type), form(constant) {}
  Datum(const Type& whole, std::vector<Datum> parts)
      : type(&whole), form(std::make_shared<const std::vector<Datum>>(std::move(parts))) {}
  explicit Datum(const ssa::Path& place) : type(place.type), form(place) {}

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }

  const Type* type;
  std::variant<ssa::Value*, Constant, Parts, ssa::Path> form;
};

// The result of OpImageTexelPointer.
struct TexelPointer {
  ssa::Path image;
  Id coordinate;
  Id sample;
};

// A Function or Private variable for an image or a sampler, as HLSL has them. The IR has no such thing, so each load
// must be known to give what one store left.
struct HandleVariable {
  std::optional<Datum> contents;
  Id stored_in = 0;  // A block.
  bool is_parameter = false;
  bool has_varied = false;
  bool is_read_elsewhere = false;  // Outside the block of the latest store.
};

class Frame {
 public:
  using Meaning = std::variant<std::monostate, Datum, ssa::Path, TexelPointer, HandleVariable>;

  Frame(Program& program, Instructions code, ssa::Function& function);

  Program& program() const { return program_; }
  Declarations& declarations() const { return declarations_; }
  const Module& module() const { return declarations_.module(); }
  ssa::Builder& builder() { return builder_; }

  // The label of the SPIR-V block that is being read.
  Id current_block() const { return current_block_; }
  void enter_block(Id label) { current_block_ = label; }

  // Operands. Each rejects an id that is something else, or that has not been defined yet.
  Datum datum(Id id);
  ssa::Value& value(Id id) { return value(datum(id)); }
  ssa::Value& value(Id id, ValueType type);
  ssa::Value& integer(Id id);  // A scalar of any size.
  ssa::Path pointer(Id id);

  // Null unless the id is one of those.
  const TexelPointer* texel_pointer(Id id) { return std::get_if<TexelPointer>(find(id)); }
  HandleVariable* handle_variable(Id id);

  const DeclaredType& type_of(Id id) const { return declarations_.declared_type(module().definition(id).type); }
  ValueType result_type(const Instruction& instruction) const;  // A scalar or a vector.

  // Results. A datum must have the shape of the instruction's result type.
  void define(const Instruction& instruction, Datum datum);
  void define_pointer(const Instruction& instruction, ssa::Path path);
  void define_as(const Instruction& instruction, Meaning meaning) { *find(instruction.result) = std::move(meaning); }

  // Lets this function define a constant's id for itself.
  void reopen(Id constant) { open_constants_[constant] = {}; }

  Variable& local(const Type& type, std::string_view name = {});

  // These are in data.cpp.
  ssa::Value& value(const Datum& datum);
  Datum part(const Datum& whole, uint32_t index);
  Datum with_part(const Datum& whole, Words indices, const Datum& replacement);
  Datum load(const ssa::Path& source);
  Datum load_unchanging(const ssa::Path& source);
  void store(const ssa::Path& destination, const Datum& datum);

 private:
  Meaning* find(Id id);
  bool is_non_uniform(const Instruction& instruction) const;

  Program& program_;
  Declarations& declarations_;
  Instructions code_;
  ssa::Builder builder_;
  Id current_block_ = 0;
  std::vector<Meaning> meanings_;  // One for each instruction of `code_`.
  std::map<Id, Meaning> open_constants_;
};

// The 64-bit address of a place in a physical buffer.
ssa::Value& address_of(ssa::Builder& builder, const ssa::Path& path);

// `address + index * stride`, for a signed index of any size.
ssa::Value& advance_address(ssa::Builder& builder, ssa::Value& address, ssa::Value& index, uint32_t stride);

}  // namespace shakedown::spirv::reader
