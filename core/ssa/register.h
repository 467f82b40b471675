#pragma once

#include <cstdint>
#include <string>

#include "core/alloc/list.h"
#include "core/types/value_type.h"

namespace shakedown::ssa {

// Holds a value, or an array of values, for one call of its function. It starts undefined.
struct Register : alloc::Link {
  Register(ValueType type, uint32_t length) : type(type), length(length) {}

  ValueType type;
  uint32_t length;  // 0 if it is not an array.
  uint32_t id = 0;  // Unique in the function and below its register_count().

  bool is_array() const { return length != 0; }

  std::string label() const { return "r" + std::to_string(id); }
};

}  // namespace shakedown::ssa
