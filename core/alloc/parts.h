// Cloning and sweeping for any type, from its field list. An object's parts are what its fields own, and their parts.

#pragma once

#include <cstddef>

#include "core/alloc/allocator.h"

namespace shakedown::alloc {

namespace detail {
void* clone_block(const void* original, const void* owner, Site site);
}

// Copies an object and its parts. A reference to one of those becomes a reference to its copy; others stay as they are.
template <std::derived_from<Object> T>
T& clone(Owner owner, const T& original) {
  return *static_cast<T*>(detail::clone_block(&original, owner.object(), owner.site()));
}

template <std::derived_from<Object> T>
Root<T> clone_root(const T& original, Site site = Site::current()) {
  return Root<T>(static_cast<T*>(detail::clone_block(&original, nullptr, site)));
}

// Frees every block that `root` owns, directly or not, and that is not one of its parts. Says if there was one.
bool sweep(const Object& root, Site site = Site::current());

}  // namespace shakedown::alloc
