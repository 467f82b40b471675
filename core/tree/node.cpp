#include "core/tree/node.h"

#include <array>
#include <utility>

namespace shakedown::tree {

Node& Node::child(size_t index) const {
  Node* found = children_.first();
  for (; index > 0 && found != nullptr; --index) found = found->next();
  SHAKEDOWN_ASSERT(found != nullptr);
  return *found;
}

void Node::insert(Node* position, Node& child, alloc::Site site) {
  SHAKEDOWN_ASSERT(child.parent_ == nullptr && (position == nullptr || position->parent_ == this));
  alloc::move_to({*this, site}, child);
  child.parent_ = this;
  children_.insert_before(position, child);
}

void Node::remove(alloc::Site site) {
  if (parent_ == nullptr) return;
  const Node* top = parent_;
  while (top->parent_ != nullptr) top = top->parent_;
  std::exchange(parent_, nullptr)->children_.remove(*this);
  alloc::move_beside(*top, *this, site);
}

void Node::replace_with(Node& other, alloc::Site site) {
  SHAKEDOWN_ASSERT(parent_ != nullptr && &other != this);
  other.remove(site);
  parent_->insert(this, other, site);
  remove(site);
}

std::string Node::label() const { return std::string(name_of(kind_)); }

void Node::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.refers("parent", parent_);
  fields.owns("children", children_);
}

std::string_view name_of(Node::Kind kind) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"constant",  "reference", "index",     "field",  "swizzle",      "operation",    "product",       "equality",
       "construct", "call",      "intrinsic", "atomic", "image_access", "array_length", "buffer_access", "buffer_size",
       "assign",    "evaluate",  "if",        "loop",   "jump",         "block"});
  return kNames[std::to_underlying(kind)];
}

}  // namespace shakedown::tree
