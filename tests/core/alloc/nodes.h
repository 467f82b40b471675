// A small node type with every kind of field, for tests of the allocator and of the ownership oracle.

#pragma once

#include "core/alloc/array.h"
#include "core/alloc/list.h"

namespace shakedown::test {

struct Tree : alloc::Link {
  Tree* part = nullptr;
  Tree* cache = nullptr;
  const void* reference = nullptr;
  const void* forgotten = nullptr;
  uintptr_t number = 0;
  alloc::List<Tree> children;
  alloc::Text name;

  Tree& add_child(alloc::Site site = alloc::Site::current()) {
    auto& child = alloc::make<Tree>({*this, site});
    children.push_back(child);
    return child;
  }

  void list_fields(alloc::Fields& fields) const {
    Link::list_fields(fields);
    fields.owns("part", part);
    fields.caches("cache", cache);
    fields.refers("reference", reference);
    fields.data(number);
    fields.owns("children", children);
    fields.owns("name", name);
  }
};

inline alloc::Root<Tree> make_tree(alloc::Site site = alloc::Site::current()) { return alloc::make_root<Tree>(site); }

// It lives to the end of the process.
inline Tree& make_frozen_tree() {
  Tree& root = *make_tree().release();
  root.add_child();
  alloc::freeze(root);
  return root;
}

}  // namespace shakedown::test
