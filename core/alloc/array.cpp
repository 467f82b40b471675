#include "core/alloc/array.h"

#include "core/alloc/heap.h"

namespace shakedown::alloc {

std::string_view Text::view_if_alive() const {
  const Header* block = find_block(letters_.data());
  return letters_.empty() || (block != nullptr && block->is_alive()) ? view() : "?";
}

}  // namespace shakedown::alloc
