// SSA values, and the lists of their uses.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/alloc/list.h"
#include "core/support/assert.h"
#include "core/types/value_type.h"

namespace shakedown::ssa {

class Block;
class Instruction;
class Value;

// An instruction, a phi source, or a piece of control flow.
//
// Constness is shallow throughout the IR: a const node cannot be edited, but the nodes that it names can.
class Node : public alloc::Link {
 public:
  enum class Kind : uint8_t {
    kConstant,
    kUndef,
    kAlu,
    kPhi,
    kLoad,
    kStore,
    kCopy,
    kLoadRegister,
    kStoreRegister,
    kAtomic,
    kImage,
    kIntrinsic,
    kCall,
    kJump,
    kPhiSource,
    kBlock,
    kIf,
    kLoop,
  };

  Kind kind() const { return kind_; }
  bool is_instruction() const { return kind_ <= Kind::kJump; }

  template <class T>
  bool is() const {
    return kind_ == T::kKind;
  }

  // Null if the node is not a T.
  template <class T>
  T* as() const {
    return is<T>() ? static_cast<T*>(const_cast<Node*>(this)) : nullptr;
  }

  // The node must be a T.
  template <class T>
  T& to() const {
    SHAKEDOWN_ASSERT(is<T>());
    return *as<T>();
  }

 protected:
  explicit Node(Kind kind) : kind_(kind) {}

 private:
  Kind kind_;
};

// The components that an ALU operand reads, in order. Lanes past `count` are 0.
struct Swizzle {
  uint8_t count = 0;
  std::array<uint8_t, kMaxComponents> lanes{};

  static constexpr Swizzle identity(unsigned count) {
    Swizzle swizzle;
    for (unsigned lane = 0; lane < count; ++lane) swizzle.push_back(lane);
    return swizzle;
  }
  static constexpr Swizzle repeat(unsigned lane, unsigned count = 1) {
    Swizzle swizzle;
    while (swizzle.count < count) swizzle.push_back(lane);
    return swizzle;
  }

  constexpr void push_back(unsigned lane) { lanes[count++] = static_cast<uint8_t>(lane); }
  constexpr unsigned operator[](unsigned index) const { return lanes[index]; }

  // v.swizzle(a).swizzle(b) is v.swizzle(a.then(b)).
  constexpr Swizzle then(Swizzle outer) const {
    Swizzle swizzle;
    for (unsigned index = 0; index < outer.count; ++index) swizzle.push_back(lanes[outer[index]]);
    return swizzle;
  }

  bool operator==(const Swizzle&) const = default;
};

// Some components of a value: what an ALU instruction takes as an operand.
struct Source {
  Source() = default;
  Source(Value& whole);
  Source(Value& value, Swizzle swizzle) : value(&value), swizzle(swizzle) {}

  ValueType type() const;
  Source then(Swizzle outer) const { return {*value, swizzle.then(outer)}; }
  Source component(unsigned index) const { return then(Swizzle::repeat(index)); }
  bool is_whole() const;
  bool operator==(const Source&) const = default;

  Value* value = nullptr;
  Swizzle swizzle;
};

// A place where a value is read. Only an ALU instruction may read less, or other, than the whole value.
class Use {
 public:
  Use() = default;
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;

  Value& value() const { return *value_; }
  Swizzle swizzle() const { return swizzle_; }
  Source source() const { return {*value_, swizzle_}; }
  ValueType type() const { return source().type(); }

  // An Instruction, a PhiSource or an If.
  Node& user() const { return *user_; }

  // Where the value must be available. A phi reads at the end of a predecessor, and an if at the end of the block
  // before it.
  Block& block() const;

  Use* next() const { return next_; }
  void set(Source source);

  // Internal: these four make, unmake and check the lists of uses.
  bool is_set() const { return value_ != nullptr; }
  Use* previous() const { return previous_; }
  void bind(Node& user, Source source);
  void clear();

  void list_fields(alloc::Fields& fields) const;

 private:
  friend class Cloner;

  Value* value_ = nullptr;
  Node* user_ = nullptr;
  Use* next_ = nullptr;
  Use* previous_ = nullptr;
  Swizzle swizzle_;
};

// The result of an instruction, which is the same object. An instruction with no result has the type void.
class Value : public Node {
 public:
  ValueType type() const { return type_; }

  // Unique in the function and below its value_count(), for side tables. Only `sweep` renumbers.
  uint32_t id() const { return id_; }

  Instruction& definition() const;

  bool is_used() const { return first_use_ != nullptr; }
  Use* first_use() const { return first_use_; }
  std::vector<Use*> uses() const;

  // `other` has the same type. Each use keeps its swizzle.
  void replace_uses_with(Value& other);

  void list_fields(alloc::Fields& fields) const;

 protected:
  Value(Kind kind, ValueType type) : Node(kind), type_(type) {}

 private:
  friend class Use;
  friend class Function;
  friend class Cloner;

  ValueType type_;
  uint32_t id_ = 0;
  Use* first_use_ = nullptr;
};

inline Source::Source(Value& whole) : value(&whole), swizzle(Swizzle::identity(whole.type().components)) {}
inline ValueType Source::type() const { return value->type().with_components(swizzle.count); }
inline bool Source::is_whole() const { return swizzle == Swizzle::identity(value->type().components); }

}  // namespace shakedown::ssa
