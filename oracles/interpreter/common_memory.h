// Storage buffers and shared variables, for a caller that runs many invocations and lets them see each other's writes.

#pragma once

#include "oracles/arithmetic/scalar.h"
#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

class CommonMemory {
 public:
  virtual ~CommonMemory() = default;

  // `type` is a scalar's.
  virtual Scalar load(const Place& place, ValueType type) = 0;
  virtual void store(const Place& place, ValueType type, const Scalar& value) = 0;

  // If it says no, the run stops at this barrier.
  virtual bool pass_barrier() = 0;
};

}  // namespace shakedown::interpreter
