// Arrays and strings whose storage is a block of the allocator, for use as members of a node.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/alloc/allocator.h"
#include "core/support/assert.h"

namespace shakedown::alloc {

// Its holder lists it with `fields.owns(...)`, and passes itself as the owner.
template <class T>
class Array {
 public:
  Array() = default;
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  // Replaces the contents with `size` default elements. The old block is garbage until the next sweep.
  void create(Owner owner, size_t size) {
    size_ = size;
    data_ = nullptr;
    if (size == 0) return;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    void* block = detail::allocate(owner.object(), size * sizeof(T), owner.site());
    data_ = static_cast<T*>(block);
    for (size_t index = 0; index < size; ++index) new (static_cast<void*>(data_ + index)) T;
    detail::set_layout(block, detail::layout_of<true>(*data_));
  }

  // Padding would carry stale bytes from the stack into the byte scan, so only types without it can be copied in.
  void assign(Owner owner, std::span<const T> elements)
    requires std::has_unique_object_representations_v<T>
  {
    create(owner, elements.size());
    for (size_t index = 0; index < size_; ++index) data_[index] = elements[index];
  }

  // The parts of an element are owned by the array's block.
  Owner as_owner(Site site = Site::current()) const { return {static_cast<const void*>(data_), site}; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  std::span<T> span() const { return {data_, size_}; }

  T& operator[](size_t index) const {
    SHAKEDOWN_ASSERT(index < size_);
    return data_[index];
  }

  void list_as(Fields& fields, const char* name) const { fields.owns(name, data_); }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

class Text {
 public:
  void assign(Owner owner, std::string_view text) { letters_.assign(owner, text); }
  std::string_view view() const { return {letters_.data(), letters_.size()}; }

  // Internal: for reports on broken IR. It is "?" if the letters have been freed.
  std::string_view view_if_alive() const;

  void list_as(Fields& fields, const char* name) const { letters_.list_as(fields, name); }

 private:
  Array<char> letters_;
};

}  // namespace shakedown::alloc
