// What all instructions have in common. The kinds are in instructions.h; only the Builder makes them.

#pragma once

#include <span>
#include <string>

#include "core/alloc/array.h"
#include "core/ssa/deref.h"
#include "core/ssa/intrinsics.h"
#include "core/ssa/value.h"
#include "core/support/function_ref.h"

namespace shakedown::ssa {

class Instruction : public Value {
 public:
  Block& block() const { return *block_; }
  bool is_in_block() const { return block_ != nullptr; }
  Instruction* next() const { return static_cast<Instruction*>(next_link()); }
  Instruction* previous() const { return static_cast<Instruction*>(previous_link()); }

  bool has_result() const { return !type().is_void(); }
  Value& result() const { return *const_cast<Instruction*>(this); }

  // The values that it takes, apart from a phi's sources and the indices in its derefs.
  std::span<Use> operands() const { return uses_.span().first(operand_count_); }
  Use& operand(size_t index) const {
    SHAKEDOWN_ASSERT(index < operand_count_);
    return uses_[index];
  }
  std::span<const Deref> derefs() const { return derefs_.span(); }

  // Every value that it reads, those exceptions included.
  void for_each_use(FunctionRef<void(Use&)> visit) const;

  // A call is kWrites, whatever the callee does. A phi is kPure, though only among the phis of its block.
  Effect effect() const;

  // "iadd", "load", "break" and so on.
  std::string_view name() const;

  // Takes it out of its block, and stops it from using anything. It is garbage until the next sweep, so references to
  // it stay valid. Removing a jump changes edges: see mend_phis().
  void remove();

  // Gives its uses to `other`, and removes it.
  void replace_with(Value& other);

  std::string label() const;
  void list_fields(alloc::Fields& fields) const;

 protected:
  Instruction(Kind kind, ValueType type) : Value(kind, type) {}

 private:
  friend class Block;
  friend class Builder;
  friend class Cloner;

  void bind(std::span<const Source> operands, std::span<const Path> paths, alloc::Site site);

  Block* block_ = nullptr;
  alloc::Array<Use> uses_;  // The operands, then the addresses and indices of the derefs.
  alloc::Array<Deref> derefs_;
  uint32_t operand_count_ = 0;
};

inline Instruction& Value::definition() const { return static_cast<Instruction&>(*const_cast<Value*>(this)); }

}  // namespace shakedown::ssa
