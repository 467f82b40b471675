// A hierarchical allocator. Every block has one owner; freeing an owner frees all that it owns.
//
//   Root<Shader> shader = make_root<Shader>(Site::current());
//   Function& main = make<Function>(*shader);
//
// A tree belongs to one thread at a time. A frozen tree may be read by all.

#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <source_location>
#include <utility>

#include "core/alloc/fields.h"

namespace shakedown::alloc {

using Site = std::source_location;

// A typed reference to the block that is to own something, and the place in the source that said so.
class Owner {
 public:
  template <std::derived_from<Object> T>
  Owner(const T& object, Site site = Site::current()) : object_(&object), site_(site) {}

  const void* object() const { return object_; }  // Internal: for the untyped layer.
  Site site() const { return site_; }

 private:
  template <class T>
  friend class Array;

  Owner(const void* elements, Site site) : object_(elements), site_(site) {}

  const void* object_;
  Site site_;
};

// The untyped layer under make() and Array.
namespace detail {

// The memory is zeroed; a null owner makes a root.
void* allocate(const void* owner, size_t size, Site site);
void set_layout(void* block, const Layout& layout);
void move_block(const void* block, const void* owner, Site site);
void free_block(const void* block, Site site);

template <std::derived_from<Object> T, class... Arguments>
T& construct(void* memory, Arguments&&... arguments) {
  T* object = new (memory) T(std::forward<Arguments>(arguments)...);
  set_layout(object, layout_of<false>(*object));
  return *object;
}

}  // namespace detail

template <std::derived_from<Object> T, class... Arguments>
T& make(Owner owner, Arguments&&... arguments) {
  return detail::construct<T>(detail::allocate(owner.object(), sizeof(T), owner.site()),
                              std::forward<Arguments>(arguments)...);
}

// Gives `object`, with all that it owns, to another owner.
inline void move_to(Owner owner, const Object& object) { detail::move_block(&object, owner.object(), owner.site()); }

// Gives `object` to the owner of `sibling`, which is not a root.
void move_beside(const Object& sibling, const Object& object, Site site = Site::current());

// Frees `object` and all that it owns. An owner's destructor runs before those of its parts.
inline void free(const Object& object, Site site = Site::current()) { detail::free_block(&object, site); }

// Makes a root and all that it owns read-only for the rest of the process. The allocator refuses to change a frozen
// tree, and notes each attempt for the ownership oracle.
void freeze(const Object& root);

struct FreeRoot {
  void operator()(const Object* root) const { free(*root); }
};

// A block with no owner, which is freed with its handle.
template <class T>
using Root = std::unique_ptr<T, FreeRoot>;

template <std::derived_from<Object> T, class... Arguments>
Root<T> make_root(Site site, Arguments&&... arguments) {
  return Root<T>(
      &detail::construct<T>(detail::allocate(nullptr, sizeof(T), site), std::forward<Arguments>(arguments)...));
}

// The owner of a pass's temporary blocks.
struct Scratch : Object {
  void list_fields(Fields& /*fields*/) const {}
};

inline Root<Scratch> make_scratch(Site site = Site::current()) { return make_root<Scratch>(site); }

}  // namespace shakedown::alloc
