// Loads and stores of one component of a vector, for passes that keep the whole vector in a value or a register.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/ssa/builder.h"

namespace shakedown::ssa {

// A load's or a store's deref, divided at the scalar or vector that it ends in.
struct VectorAccess {
  explicit VectorAccess(const Deref& deref);

  // What the load gives, if the scalar or vector is `whole`.
  Value& extract(Builder& b, Value& whole) const;

  // `whole` with `scalar` stored to its component.
  Value& insert(Builder& b, Value& whole, Value& scalar) const;

  std::span<const Step> steps;      // From the root to the scalar or vector.
  const Step* component = nullptr;  // Null if the access is to all of it.
};

// The step's index, if that is a constant and `aggregate` has such a child.
std::optional<uint32_t> index_in_range(const Step& step, const Type& aggregate);

}  // namespace shakedown::ssa
