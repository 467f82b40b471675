// Field lists. Each type that lives in the allocator names its pointers once:
//
//   void list_fields(alloc::Fields& fields) const {
//     fields.owns("sources", sources_);
//     fields.refers("block", block_);
//   }
//
// The list is read once, into a Layout. Cloning, sweeping and the ownership oracle all work from that.

#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <typeinfo>

namespace shakedown::alloc {

// The base of every type that is a block by itself, and so can own other blocks.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
};

// What a field list is read into.
namespace detail {

enum class Hold : uint8_t {
  kOwns,      // The target is a part of the holder: owned by it, cloned with it, kept by a sweep.
  kOwnsList,  // The same for every element of a List.
  kCaches,    // Owned, but derived from the rest: left out of clones and fingerprints.
  kRefers,    // The target is a part of something else. It may be the middle of a block.
};

struct Field {
  const char* name;
  uint32_t offset;
  Hold hold;
};

// What is known of a block's type. A block is one element of this layout, or an array of them.
struct Layout {
  static constexpr size_t kMaxFields = 16;
  static constexpr size_t kMaxSize = 64 * sizeof(void*);

  const std::type_info* type = nullptr;
  uint32_t size = 0;
  bool is_array = false;
  uint64_t listed_words = 0;   // Bit n is set when word n of an element is a listed field, or is declared to be data.
  uint64_t holding_words = 0;  // The same for fields that are not kRefers. The next two are among them.
  uint64_t list_words = 0;
  uint64_t cache_words = 0;
  uint64_t referring_words = 0;
  void (*destroy)(void*) = nullptr;
  std::string (*label)(const void*) = nullptr;  // From the type's `label()`: its name in the path of a report.
  uint32_t field_count = 0;
  std::array<Field, kMaxFields> field_storage{};

  std::span<const Field> fields() const { return {field_storage.data(), field_count}; }
};

}  // namespace detail

class Fields {
  using Hold = detail::Hold;
  using Layout = detail::Layout;

 public:
  // Internal: the allocator makes it.
  Fields(const void* sample, Layout& layout) : sample_(sample), layout_(layout) {}

  template <class T>
  void owns(const char* name, T* const& pointer) {
    add(name, static_cast<const void*>(&pointer), Hold::kOwns);
  }

  // An Array, a Text or a List.
  template <class Container>
    requires requires(const Container& container, Fields& fields) { container.list_as(fields, ""); }
  void owns(const char* name, const Container& container) {
    container.list_as(*this, name);
  }

  // Internal: for List, whose elements have their link at offset 0.
  template <class T>
  void owns_list(const char* name, T* const& first) {
    add(name, static_cast<const void*>(&first), Hold::kOwnsList);
  }

  template <class T>
  void caches(const char* name, T* const& pointer) {
    add(name, static_cast<const void*>(&pointer), Hold::kCaches);
  }

  template <class T>
  void refers(const char* name, T* const& pointer) {
    add(name, static_cast<const void*>(&pointer), Hold::kRefers);
  }

  // Bits that come from the shader, and so may look like a pointer by chance. The byte scan passes over them.
  template <class T>
  void data(const T& member) {
    add_data(&member, sizeof(T));
  }

 private:
  uint32_t offset_of(const void* member) const;
  void add(const char* name, const void* member, Hold hold);
  void add_data(const void* member, size_t size);

  const void* sample_;
  Layout& layout_;
};

namespace detail {

template <class T>
Layout describe(const T& sample, bool is_array) {
  static_assert(sizeof(T) <= Layout::kMaxSize);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  Layout layout{.type = &typeid(T), .size = sizeof(T), .is_array = is_array};  // NOLINT(bugprone-sizeof-expression)
  Fields fields(static_cast<const void*>(&sample), layout);
  if constexpr (std::is_pointer_v<T>) {
    fields.refers("", sample);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    fields.data(sample);
  } else {
    sample.list_fields(fields);
  }
  if constexpr (!std::is_trivially_destructible_v<T>) {
    layout.destroy = [](void* object) { static_cast<T*>(object)->~T(); };
  }
  if constexpr (requires { sample.label(); }) {
    layout.label = [](const void* object) -> std::string { return static_cast<const T*>(object)->label(); };
  }
  return layout;
}

template <bool kIsArray, class T>
const Layout& layout_of(const T& sample) {
  static const Layout kLayout = describe(sample, kIsArray);
  return kLayout;
}

}  // namespace detail
}  // namespace shakedown::alloc
