// The kinds of instruction, apart from image accesses.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/ssa/instruction.h"
#include "core/ssa/ops.h"
#include "core/ssa/register.h"

namespace shakedown::ssa {

class Function;
class Phi;

// Some operands must be constants, so no pass may route one that is used directly through a phi or a register.
class Constant : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kConstant;

  explicit Constant(const ConstantValue& value) : Instruction(kKind, value.type), bits_(value.bits) {}

  ConstantValue value() const { return {type(), bits_}; }
  uint64_t bits(unsigned component = 0) const { return bits_[component]; }

  void list_fields(alloc::Fields& fields) const {
    Instruction::list_fields(fields);
    fields.data(bits_);
  }

 private:
  std::array<uint64_t, kMaxComponents> bits_;
};

// The components that `source` reads, if it is a constant.
std::optional<ConstantValue> constant_of(Source source);

// Poison: it spreads through every operation, and branching on it is undefined behaviour.
class Undef : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kUndef;

  explicit Undef(ValueType type) : Instruction(kKind, type) {}
};

class Alu : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kAlu;

  Alu(Op op, ValueType type, bool precise) : Instruction(kKind, type), op_(op), precise_(precise) {}

  Op op() const { return op_; }
  const OpInfo& info() const { return ssa::info(op_); }
  Source source(size_t index) const { return operand(index).source(); }

  // SPIR-V's NoContraction: it may not be fused or rearranged.
  bool is_precise() const { return precise_; }
  void make_precise() { precise_ = true; }

 private:
  Op op_;
  bool precise_;
};

class PhiSource : public Node {
 public:
  static constexpr Kind kKind = Kind::kPhiSource;

  PhiSource(Phi& phi, Block& block, Value& value);

  Phi& phi() const { return *phi_; }
  Block& block() const { return *block_; }           // The predecessor that it comes from.
  void set_block(Block& block) { block_ = &block; }  // Internal: see edit.h.
  Value& value() const { return use_.value(); }
  Use& use() const { return use_; }

  void list_fields(alloc::Fields& fields) const;

 private:
  Phi* phi_;
  Block* block_;
  mutable Use use_;
};

// Phis stand at the start of their block, and have one source for each of its predecessors, reachable or not.
class Phi : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kPhi;

  explicit Phi(ValueType type) : Instruction(kKind, type) {}

  const alloc::List<PhiSource>& sources() const { return sources_; }
  PhiSource* source_from(const Block& predecessor) const;

  PhiSource& add_source(Block& predecessor, Value& value, alloc::Site site = alloc::Site::current()) {
    return add_source({*this, site}, predecessor, value);
  }

  // Internal: the only right `owner` is this phi, and the planted faults need a way to give another.
  PhiSource& add_source(alloc::Owner owner, Block& predecessor, Value& value);

  void remove_source(PhiSource& source);

  void list_fields(alloc::Fields& fields) const;

 private:
  alloc::List<PhiSource> sources_;
};

// Reads a scalar or a vector.
class Load : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kLoad;

  explicit Load(ValueType type) : Instruction(kKind, type) {}

  const Deref& deref() const { return derefs()[0]; }
};

class Store : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kStore;

  Store() : Instruction(kKind, {}) {}

  const Deref& deref() const { return derefs()[0]; }
  Value& value() const { return operand(0).value(); }
};

// Copies between two places of the same_shape(), which are either one place or disjoint.
class Copy : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kCopy;

  Copy() : Instruction(kKind, {}) {}

  const Deref& destination() const { return derefs()[0]; }
  const Deref& source() const { return derefs()[1]; }
};

// An access to a register array has a 32-bit index as its last operand. Out of range, it is undefined behaviour.
class RegisterAccess : public Instruction {
 public:
  Register& reg() const { return *register_; }
  Value* index() const { return register_->is_array() ? &operands().back().value() : nullptr; }

  void list_fields(alloc::Fields& fields) const {
    Instruction::list_fields(fields);
    fields.refers("register", register_);
  }

 protected:
  RegisterAccess(Kind kind, ValueType type, Register& reg) : Instruction(kind, type), register_(&reg) {}

 private:
  friend class Cloner;

  Register* register_;
};

class LoadRegister : public RegisterAccess {
 public:
  static constexpr Kind kKind = Kind::kLoadRegister;

  explicit LoadRegister(Register& reg) : RegisterAccess(kKind, reg.type, reg) {}
};

class StoreRegister : public RegisterAccess {
 public:
  static constexpr Kind kKind = Kind::kStoreRegister;

  explicit StoreRegister(Register& reg) : RegisterAccess(kKind, {}, reg) {}

  Value& value() const { return operand(0).value(); }
};

// Null unless it is a LoadRegister or a StoreRegister.
RegisterAccess* as_register_access(const Instruction& instruction);

// The data operands are none for a load, the new value and then the comparator for a compare-exchange, and one value
// otherwise. All but a store give the old contents. Increments and subtractions are additions.
enum class AtomicOp : uint32_t {
  kLoad,
  kStore,
  kExchange,
  kCompareExchange,
  kIAdd,
  kSMin,
  kUMin,
  kSMax,
  kUMax,
  kAnd,
  kOr,
  kXor,
  kFAdd,
  kFMin,
  kFMax,
};

struct AtomicInfo {
  AtomicOp op;
  std::string_view name;
  spv::Op opcode;
  uint8_t data_count;
};

std::span<const AtomicInfo> all_atomics();
const AtomicInfo& info(AtomicOp op);

struct AtomicMode {
  AtomicOp op = AtomicOp::kLoad;
  spv::Scope scope = spv::Scope::Device;
  uint32_t semantics = 0;
  uint32_t unequal_semantics = 0;

  bool operator==(const AtomicMode&) const = default;
};

class Atomic : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kAtomic;

  Atomic(const AtomicMode& mode, ValueType type) : Instruction(kKind, type), mode_(mode) {}

  const AtomicMode& mode() const { return mode_; }
  const Deref& deref() const { return derefs()[0]; }

 private:
  AtomicMode mode_;
};

class Intrinsic : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kIntrinsic;

  Intrinsic(IntrinsicOp op, ValueType type, uint32_t literal) : Instruction(kKind, type), op_(op), literal_(literal) {}

  IntrinsicOp op() const { return op_; }
  const IntrinsicInfo& info() const { return ssa::info(op_); }
  uint32_t literal() const { return literal_; }

 private:
  IntrinsicOp op_;
  uint32_t literal_;
};

// Its derefs are the arguments, one for each of the callee's parameters, of the same type and storage.
class Call : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kCall;

  explicit Call(Function& callee) : Instruction(kKind, {}), callee_(&callee) {}

  Function& callee() const { return *callee_; }

  void list_fields(alloc::Fields& fields) const {
    Instruction::list_fields(fields);
    fields.refers("callee", callee_);
  }

 private:
  Function* callee_;
};

enum class JumpKind : uint8_t {
  kBreak,     // To the block after the innermost loop.
  kContinue,  // To that loop's first block.
  kReturn,
  kKill,         // Ends the invocation, and throws its outputs away.
  kTerminate,    // The same, spelt OpTerminateInvocation.
  kUnreachable,  // Reaching it is undefined behaviour.
};

// The last instruction of its block. Whatever follows that block in its region is dead.
class Jump : public Instruction {
 public:
  static constexpr Kind kKind = Kind::kJump;

  explicit Jump(JumpKind jump_kind) : Instruction(kKind, {}), jump_kind_(jump_kind) {}

  JumpKind jump_kind() const { return jump_kind_; }

 private:
  JumpKind jump_kind_;
};

}  // namespace shakedown::ssa
