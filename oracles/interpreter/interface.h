// The parts of a variable of the tree IR, with the names that an application knows them by, and their places. Those
// places hold in every later form of the shader.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tree/variable.h"
#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

// A scalar, a vector, a matrix or a handle.
struct InterfacePart {
  std::string name;  // As in "s[1].m[2]". It starts with the variable's own, or with the member's if there is none.
  const Type* type;
  ValueType scalar;  // As it is stored: a boolean in a block and an atomic counter are words. Void for an image.
  std::vector<Place> places;  // Of each scalar, column by column.

  uint32_t array_length = 1;   // Of the array that it is an element of. 0 for a run-time array.
  uint64_t array_stride = 0;   // In bytes, if it is an element.
  uint64_t matrix_stride = 0;  // In bytes, if it is a matrix.
  bool row_major = false;
};

// In the order of the variable's initialiser. Of a run-time array, it lists the first element.
std::vector<InterfacePart> scalars_of(const tree::Variable& variable);

}  // namespace shakedown::interpreter
