// Inputs that the caller chooses, as a script does that sets uniforms and draws.

#pragma once

#include <cstdint>
#include <optional>

#include "oracles/arithmetic/scalar.h"
#include "oracles/interpreter/place.h"

namespace shakedown::interpreter {

// Inputs asks this first, and draws only what it leaves open.
class GivenInputs {
 public:
  virtual ~GivenInputs() = default;

  // What is at `place` until the shader writes there. `type` is a scalar's. A boolean in a block is read as a word.
  virtual std::optional<Scalar> at(const Place& place, ValueType type) const = 0;

  // The bytes that are bound to the buffer that `place` is in. They decide run-time lengths, and an access past them is
  // undefined behaviour.
  virtual std::optional<uint64_t> buffer_size(const Place& place) const = 0;
};

}  // namespace shakedown::interpreter
