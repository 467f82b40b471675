// Places in memory: a root and a chain of members and elements, as in `lights[i].colour.y`.
//
// A deref is a part of the instruction that uses it, not a value, so no pointer ever flows through a phi or a register.
// To change one, turn it into a Path, and build a new instruction.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/ssa/value.h"
#include "core/types/variable.h"

namespace shakedown::ssa {

// One step into a struct, array, matrix or vector. An index out of range is undefined behaviour.
struct Step {
  Use* index = nullptr;   // Among the instruction's operands: a signed scalar of any size. Null if `constant` is it.
  uint32_t constant = 0;  // A member's number is always here.

  // Also sees through an `index` that has been folded.
  std::optional<int64_t> constant_index() const;

  void list_fields(alloc::Fields& fields) const { fields.refers("index", index); }
};

class Deref {
 public:
  // The root is a variable, or else an address: a 64-bit integer among the instruction's operands.
  Variable* variable() const { return variable_; }
  Use* address() const { return address_; }
  const Type& root_type() const { return *root_type_; }
  Storage storage() const { return variable_ != nullptr ? variable_->storage : Storage::kPhysicalBuffer; }

  std::span<const Step> steps() const { return steps_.span(); }
  const Type& type() const { return *type_; }  // Of the place at the end.

  // Which resource of an array it names may differ between invocations.
  bool is_non_uniform() const { return non_uniform_; }

  void list_fields(alloc::Fields& fields) const;

 private:
  friend class Cloner;
  friend class Instruction;

  Variable* variable_ = nullptr;
  Use* address_ = nullptr;
  const Type* root_type_ = nullptr;
  const Type* type_ = nullptr;
  alloc::Array<Step> steps_;
  bool non_uniform_ = false;
};

// A deref in the making. It is an ordinary C++ value, and is copied into the instruction that the builder makes.
struct Path {
  struct Step {
    Value* index = nullptr;
    uint32_t constant = 0;
  };

  Path(Variable& variable) : variable(&variable), root_type(variable.type), type(variable.type) {}
  Path(Value& address, const Type& pointee) : address(&address), root_type(&pointee), type(&pointee) {}
  Path(const Deref& deref) : Path(deref, deref.steps().size()) {}
  Path(const Deref& deref, size_t step_count);  // Only its first steps.

  // The path to a member, element, column or component of this place.
  Path child(uint32_t index) const;
  Path child(Value& index) const;

  // This path, and then `more` steps of some deref.
  Path followed_by(std::span<const ssa::Step> more) const;

  Storage storage() const { return variable != nullptr ? variable->storage : Storage::kPhysicalBuffer; }

  Variable* variable = nullptr;
  Value* address = nullptr;
  const Type* root_type;
  const Type* type;
  std::vector<Step> steps;
  bool non_uniform = false;
};

}  // namespace shakedown::ssa
