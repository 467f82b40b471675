// A constant of any type. It is cheap to copy, and an array of zeros takes no room.

#pragma once

#include "core/types/type.h"

namespace shakedown::spirv::reader {

struct Constant {
  static Constant of(const ConstantValue& value) { return {.type = &numeric_type(value.type), .bits = value.bits}; }
  static Constant undefined(const Type& type) { return {.type = &type, .is_undefined = true}; }

  // It is a scalar or a vector.
  ConstantValue value() const { return {type->value, bits}; }

  // A member, element, column or component.
  Constant part(uint32_t index) const {
    if (parts != nullptr) return parts[index];
    return {&type->child(index), is_undefined, is_open, {type->is_vector() ? bits[index] : 0}};
  }

  // Writes every scalar, as a variable's initialiser has them, and returns the end.
  uint64_t* flatten(uint64_t* out) const {
    if (type->is_numeric() && !type->is_vector()) *out++ = bits[0];
    for (uint32_t index = 0; index < type->length; ++index) out = part(index).flatten(out);
    return out;
  }

  const Type* type = nullptr;
  bool is_undefined = false;
  bool is_open = false;                         // This is only one of the values that it may have.
  std::array<uint64_t, kMaxComponents> bits{};  // Of a scalar or a vector.
  const Constant* parts = nullptr;              // Of a matrix, an array or a struct; null if it is all zeros.
};

}  // namespace shakedown::spirv::reader
