// The types of things in memory. They never change once made, and equal types are one object, so compare addresses.
// Structs are the exception: each declaration is a type of its own.

#pragma once

#include <cstdint>
#include <string>

#include "core/alloc/array.h"
#include "core/alloc/list.h"
#include "core/types/decoration.h"
#include "core/types/value_type.h"

namespace shakedown {

struct Type;

inline constexpr uint32_t kNoOffset = ~0U;

struct Member {
  const Type* type = nullptr;
  alloc::Text name;
  alloc::Array<Decoration> decorations;  // All but the layout, which is in `offset` and in the types.
  uint32_t offset = kNoOffset;

  void list_fields(alloc::Fields& fields) const;
};

// The operands of OpTypeImage.
struct ImageTraits {
  spv::Dim dimension{};
  uint32_t depth = 0;
  uint32_t arrayed = 0;
  uint32_t multisampled = 0;
  uint32_t sampled = 0;
  spv::ImageFormat format{};

  bool operator==(const ImageTraits&) const = default;
};

struct Type : alloc::Link {
  enum class Kind : uint8_t {
    kNumeric,
    kMatrix,
    kArray,
    kStruct,
    kImage,
    kSampler,
    kSampledImage,
    // Only the tree IR has these.
    kAtomicCounter,
    kVoid,
  };

  Kind kind = Kind::kNumeric;
  ValueType value;         // Numeric: a scalar or a vector. A pointer into a buffer is a 64-bit integer.
  bool is_signed = false;  // Numeric: in the SSA IR it matters only to the shader's interface.
  bool row_major = false;  // Matrix.
  bool is_block = false;   // Struct.

  // A vector's scalar, a matrix's column, an array's element, an image's texel component, a sampled image's image.
  const Type* element = nullptr;
  uint32_t length = 0;  // Components, columns, elements or members. 0 for a scalar and for a run-time array.
  uint32_t stride = 0;  // Bytes between an array's elements, or a matrix's columns (rows, if row-major). 0: no layout.

  // The scalars and handles in it, with a run-time array as none. It stops growing at 2^32.
  uint64_t scalar_count = 0;

  ImageTraits image;
  alloc::Text name;  // Struct.
  alloc::Array<Member> members;

  bool is_numeric() const { return kind == Kind::kNumeric; }
  bool is_void() const { return kind == Kind::kVoid; }
  bool is_matrix() const { return kind == Kind::kMatrix; }
  bool is_array() const { return kind == Kind::kArray; }
  bool is_scalar() const { return is_numeric() && value.is_scalar(); }
  bool is_struct() const { return kind == Kind::kStruct; }
  bool is_vector() const { return is_numeric() && !value.is_scalar(); }
  bool is_runtime_array() const { return kind == Kind::kArray && length == 0; }
  bool is_handle() const { return kind >= Kind::kImage && kind <= Kind::kAtomicCounter; }
  bool is_indexable() const { return is_vector() || kind == Kind::kMatrix || kind == Kind::kArray; }

  // The type of a member, element, column or component.
  const Type& child(uint32_t index) const { return is_struct() ? *members[index].type : *element; }

  // Of a scalar, a vector or a matrix.
  const Type& scalar() const { return is_scalar() ? *this : element->scalar(); }

  // The type inside all the dimensions of an array.
  const Type& without_arrays() const { return is_array() ? element->without_arrays() : *this; }

  bool has_handles() const;

  void list_fields(alloc::Fields& fields) const;
};

// These are built once, frozen, and shared by all shaders.
const Type& numeric_type(ValueType value, bool is_signed = false);
const Type& matrix_type(const Type& column, uint32_t columns);  // Of floats, with no layout.
const Type& atomic_counter_type();
const Type& void_type();

inline const Type& bool_type(unsigned components = 1) { return numeric_type(ValueType::boolean(components)); }
inline const Type& int_type(unsigned components = 1) { return numeric_type(ValueType::integer(32, components), true); }
inline const Type& uint_type(unsigned components = 1) { return numeric_type(ValueType::integer(32, components)); }
inline const Type& float_type(unsigned components = 1) { return numeric_type(ValueType::floating(32, components)); }

// A scalar or a vector, of the scalars that `like` has.
inline const Type& vector_type(const Type& like, unsigned components) {
  return numeric_type(like.scalar().value.with_components(components), like.scalar().is_signed);
}

// Whether one can be copied to the other: they differ at most in layout, signedness and names.
bool same_shape(const Type& a, const Type& b);

std::string to_string(const Type& type);

}  // namespace shakedown
