// What the interpreter knows of one scalar.

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "core/types/value_type.h"

namespace shakedown::interpreter {

struct Scalar {
  enum class State : uint8_t {
    kUndefined,  // Poison, on every conforming implementation.
    kUnknown,    // The specifications do not say enough: it may be anything, or even poison on some implementations.
    kInterval,  // Some float in [low, high], both finite. Zero in it stands for either sign. In an integer, the bits of
                // such a float of the integer's size.
    kExact,     // These bits, zero-extended.
  };

  State state = State::kUndefined;
  uint64_t bits = 0;
  double low = 0;
  double high = 0;

  static Scalar undefined() { return {}; }
  static Scalar unknown() { return {State::kUnknown}; }
  static Scalar exact(uint64_t bits) { return {State::kExact, bits}; }
  static Scalar interval(double low, double high) { return {State::kInterval, 0, low, high}; }

  // An unknown boolean that is surely not poison, as a comparison of overlapping intervals gives.
  static Scalar true_or_false() { return {State::kUnknown, 1}; }

  bool is_exact() const { return state == State::kExact; }
  bool is_undefined() const { return state == State::kUndefined; }
  bool may_be_poison() const { return is_undefined() || (state == State::kUnknown && bits == 0); }
};

struct Vector {
  ValueType type;
  std::array<Scalar, kMaxComponents> components;

  // Those that the type has.
  std::span<const Scalar> scalars() const { return std::span(components).first(type.components); }
};

// How a value after a pass stands to the same value before it.
enum class Agreement : uint8_t {
  kNotCompared,  // The old one was undefined, or either is unknown.
  kExact,
  kOverlap,
  kDiffers,
  kLessDefined,  // A defined value has become undefined.
};

// `type` is a scalar type. Floats are compared as numbers, so the two zeros agree, and so do any two NaNs.
Agreement compare(ValueType type, const Scalar& before, const Scalar& after);

// As in "-5 (0xfffffffb)", "[0.99999994, 1.0000001]", "unknown" and "undefined".
std::string to_string(ValueType type, const Scalar& scalar);

// The same for each component, with commas between.
std::string to_string(const Vector& vector);

}  // namespace shakedown::interpreter
