// What every node of the tree IR has: a kind, a parent, and a list of children, which it owns.
//
// A node that is taken out of the tree is garbage until it is put back, or until the next sweep, so a pass may keep
// references to it.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/alloc/list.h"
#include "core/support/assert.h"

namespace shakedown::tree {

class Node : public alloc::Link {
 public:
  enum class Kind : uint8_t {
    // Expressions.
    kConstant,
    kReference,
    kIndex,
    kField,
    kSwizzle,
    kOperation,
    kProduct,
    kEquality,
    kConstruct,
    kCall,
    kIntrinsic,
    kAtomic,
    kImageAccess,
    kArrayLength,
    kBufferAccess,
    kBufferSize,
    // Statements.
    kAssign,
    kEvaluate,
    kIf,
    kLoop,
    kJump,

    kBlock,
  };

  static bool matches(Kind /*kind*/) { return true; }

  Kind kind() const { return kind_; }

  template <class T>
  bool is() const {
    if constexpr (requires { T::kKind; }) {
      return kind_ == T::kKind;
    } else {
      return T::matches(kind_);
    }
  }
  template <class T>
  T* as() const {
    return is<T>() ? static_cast<T*>(const_cast<Node*>(this)) : nullptr;
  }
  template <class T>
  T& to() const {
    SHAKEDOWN_ASSERT(is<T>());
    return *as<T>();
  }

  Node* parent() const { return parent_; }  // Null for a function's body, and for a node that is in no tree.
  Node* next() const { return static_cast<Node*>(next_link()); }
  Node* previous() const { return static_cast<Node*>(previous_link()); }
  const alloc::List<Node>& children() const { return children_; }
  Node& child(size_t index) const;  // Takes linear time.

  // These take a node that has no parent, and make this node its owner. A null `position` is the end.
  void insert(Node* position, Node& child, alloc::Site site = alloc::Site::current());
  void append(Node& child, alloc::Site site = alloc::Site::current()) { insert(nullptr, child, site); }

  // Takes this node out of its parent, if it has one. Whatever owns the top of the tree, which is usually the function,
  // becomes its owner.
  void remove(alloc::Site site = alloc::Site::current());

  // `other` takes this node's place. It is first taken out of its own parent, which may be this node.
  void replace_with(Node& other, alloc::Site site = alloc::Site::current());

  std::string label() const;
  void list_fields(alloc::Fields& fields) const;

 protected:
  explicit Node(Kind kind) : kind_(kind) {}

 private:
  friend class Cloner;

  Node* parent_ = nullptr;
  alloc::List<Node> children_;
  Kind kind_;
};

std::string_view name_of(Node::Kind kind);

// Visits `root` and all below it, children first. `visit` may replace or remove the node that it is given.
template <class T = Node, class Visit>
void for_each(const Node& root, const Visit& visit) {
  for (const Node& child : root.children()) for_each<T>(child, visit);
  if (T* node = root.as<T>()) visit(*node);
}

// In the order of for_each().
template <class T = Node>
std::vector<T*> collect(const Node& root) {
  std::vector<T*> found;
  for_each<T>(root, [&](T& node) { found.push_back(&node); });
  return found;
}

// The nearest T above `node`, or null.
template <class T>
T* enclosing(const Node& node) {
  const Node* above = node.parent();
  while (above != nullptr && !above->is<T>()) above = above->parent();
  return above != nullptr ? above->as<T>() : nullptr;
}

}  // namespace shakedown::tree
