// An intrusive list of blocks. It only links: whoever inserts an element sees to it that the list's holder owns it.

#pragma once

#include <cstddef>
#include <utility>

#include "core/alloc/allocator.h"

namespace shakedown::alloc {

// The first base of an element, so that a walk which knows no types finds the next element at offset 0.
class Link : public Object {
 public:
  void list_fields(Fields& fields) const {
    fields.refers("next", next_);
    fields.refers("previous", previous_);
  }

 protected:
  Link* next_link() const { return next_; }
  Link* previous_link() const { return previous_; }
  void forget_neighbours() { next_ = previous_ = nullptr; }

 private:
  template <class T>
  friend class List;

  Link* next_ = nullptr;
  Link* previous_ = nullptr;
};

template <class T>
class List {
 public:
  // It looks one element ahead, so a loop may remove or move the element that it is at. It does not visit one that is
  // inserted right after that element.
  class Iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(Link* at) : at_(at), ahead_(at == nullptr ? nullptr : at->next_) {}

    T& operator*() const { return static_cast<T&>(*at_); }
    Iterator& operator++() { return *this = Iterator(ahead_); }
    Iterator operator++(int) { return std::exchange(*this, Iterator(ahead_)); }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    Link* at_ = nullptr;
    Link* ahead_ = nullptr;
  };

  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;

  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return {}; }
  bool empty() const { return first_ == nullptr; }
  T* first() const { return static_cast<T*>(first_); }
  T* last() const { return static_cast<T*>(last_); }

  // Takes linear time.
  size_t size() const {
    size_t count = 0;
    for (const Link* at = first_; at != nullptr; at = at->next_) ++count;
    return count;
  }

  // A null `position` is the end.
  void insert_before(Link* position, T& element) {
    Link& link = element;
    link.next_ = position;
    link.previous_ = std::exchange(position != nullptr ? position->previous_ : last_, &link);
    (link.previous_ != nullptr ? link.previous_->next_ : first_) = &link;
  }

  void push_back(T& element) { insert_before(nullptr, element); }

  void remove(T& element) {
    Link& link = element;
    (link.previous_ != nullptr ? link.previous_->next_ : first_) = link.next_;
    (link.next_ != nullptr ? link.next_->previous_ : last_) = link.previous_;
    link.forget_neighbours();
  }

  void list_as(Fields& fields, const char* name) const {
    fields.owns_list(name, first_);
    fields.refers(name, last_);
  }

 private:
  Link* first_ = nullptr;
  Link* last_ = nullptr;
};

}  // namespace shakedown::alloc
