// Structured control flow: a tree of blocks, ifs and loops.
//
// Edges are not stored. They follow from the shape of the tree and from the jumps, so they cannot go stale:
//
//   a block before an if           ->  the first block of each arm
//   a block before a loop          ->  the loop's first block, its header
//   the last block of an arm       ->  the block after the if
//   the last block of a loop       ->  the header
//   a block that ends in a jump    ->  the jump's target, and nowhere else

#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/ssa/instructions.h"

namespace shakedown::ssa {

class Function;
class Loop;
class Region;

// A Block, an If or a Loop.
class FlowNode : public Node {
 public:
  Region& region() const { return *region_; }
  FlowNode* next() const { return static_cast<FlowNode*>(next_link()); }
  FlowNode* previous() const { return static_cast<FlowNode*>(previous_link()); }

  Function& function() const;
  Loop* enclosing_loop() const;                // The innermost one, or null.
  bool contains(const FlowNode& other) const;  // A node contains itself.

  void list_fields(alloc::Fields& fields) const;

 protected:
  using Node::Node;

 private:
  friend class Region;

  Region* region_ = nullptr;
};

// Blocks in the order of the program's text, which puts each after those that dominate it.
class BlockRange {
 public:
  class Iterator {
   public:
    using value_type = Block;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(Block* at, const Block* last) : at_(at), last_(last) {}

    Block& operator*() const { return *at_; }
    Iterator& operator++();
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    Block* at_ = nullptr;
    const Block* last_ = nullptr;
  };

  BlockRange(Block& first, Block& last) : first_(&first), last_(&last) {}

  Iterator begin() const { return {first_, last_}; }
  Iterator end() const { return {}; }

 private:
  Block* first_;
  Block* last_;
};

// The body of a function or a loop, or an arm of an if. It begins and ends with a block, and has exactly one block
// between any two ifs or loops.
class Region : public alloc::Object {
 public:
  Region(Function& function, FlowNode* parent) : function_(&function), parent_(parent) {}

  // Internal: a new region that holds one empty block.
  static Region& make(alloc::Owner owner, Function& function, FlowNode* parent);

  Function& function() const { return *function_; }
  FlowNode* parent() const { return parent_; }  // Null for a function's body, and for a region that has been cut out.

  const alloc::List<FlowNode>& nodes() const { return nodes_; }
  Block& first_block() const;
  Block& last_block() const;
  BlockRange blocks() const { return {first_block(), last_block()}; }  // Nested ones too.
  bool is_one_block() const { return nodes_.first() == nodes_.last(); }
  bool is_empty() const;  // One block with no instruction.

  // Internal: these link and unlink, and the region becomes the owner of what is inserted. They keep no rule: see
  // edit.h.
  void insert_before(FlowNode* position, FlowNode& node, alloc::Site site = alloc::Site::current());
  void unlink(FlowNode& node);

  void list_fields(alloc::Fields& fields) const;

 private:
  friend class Cloner;

  Function* function_;
  FlowNode* parent_;
  alloc::List<FlowNode> nodes_;
};

struct Successors {
  std::array<Block*, 2> blocks{};
  uint8_t count = 0;

  Block* const* begin() const { return blocks.data(); }
  Block* const* end() const { return blocks.data() + count; }
};

class Block : public FlowNode {
 public:
  static constexpr Kind kKind = Kind::kBlock;

  explicit Block(Function& function);

  // Unique in the function and below its block_count(), for side tables. It says nothing of order.
  uint32_t id() const { return id_; }

  const alloc::List<Instruction>& instructions() const { return instructions_; }
  std::vector<Phi*> phis() const;
  Instruction* first_after_phis() const;
  Jump* jump() const;  // Null if it falls through.

  // Predecessors are in Dominance.
  Successors successors() const;

  // Puts an instruction here, taking it from the block that it is in, if any. A null `position` is the end.
  void insert_before(Instruction* position, Instruction& instruction, alloc::Site site = alloc::Site::current());

  std::string label() const;
  void list_fields(alloc::Fields& fields) const;

 private:
  friend class Function;
  friend class Instruction;

  void unlink(Instruction& instruction);

  uint32_t id_ = 0;
  alloc::List<Instruction> instructions_;
};

// An If or a Loop, which always stands between two blocks.
class Construct : public FlowNode {
 public:
  Block& block_before() const { return previous()->to<Block>(); }
  Block& block_after() const { return next()->to<Block>(); }
  BlockRange blocks() const;  // Those inside it.

 protected:
  using FlowNode::FlowNode;
};

class If : public Construct {
 public:
  static constexpr Kind kKind = Kind::kIf;

  If(Function& function, Value& condition, alloc::Site site);

  Use& condition() const { return condition_; }
  Region& then_region() const { return *then_; }
  Region& else_region() const { return *else_; }
  Region& arm(bool condition) const { return condition ? *then_ : *else_; }

  static std::string label() { return "if"; }
  void list_fields(alloc::Fields& fields) const;

 private:
  mutable Use condition_;
  Region* then_;
  Region* else_;
};

// Repeats its body until a jump leaves it.
class Loop : public Construct {
 public:
  static constexpr Kind kKind = Kind::kLoop;

  Loop(Function& function, alloc::Site site);

  Region& body() const { return *body_; }
  Block& header() const { return body_->first_block(); }

  static std::string label() { return "loop"; }
  void list_fields(alloc::Fields& fields) const;

 private:
  Region* body_;
};

inline Block& Region::first_block() const { return nodes_.first()->to<Block>(); }
inline Block& Region::last_block() const { return nodes_.last()->to<Block>(); }
inline Function& FlowNode::function() const { return region_->function(); }

// The instructions of one kind in some blocks, or all of them, in order: to collect first and rewrite second.
template <class T = Instruction>
std::vector<T*> collect(BlockRange blocks) {
  std::vector<T*> found;
  found.reserve(64);
  for (const Block& block : blocks) {
    for (Instruction& instruction : block.instructions()) {
      if constexpr (std::is_same_v<T, Instruction>) {
        found.push_back(&instruction);
      } else if (T* match = instruction.as<T>()) {
        found.push_back(match);
      }
    }
  }
  return found;
}

// The ifs, or the loops, that follow those blocks: each before the ones inside it.
template <std::derived_from<Construct> T>
std::vector<T*> collect_constructs(BlockRange blocks) {
  std::vector<T*> found;
  for (const Block& block : blocks) {
    if (block.next() != nullptr && block.next()->is<T>()) found.push_back(block.next()->as<T>());
  }
  return found;
}

}  // namespace shakedown::ssa
