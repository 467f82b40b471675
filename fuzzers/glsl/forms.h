// The forms that an expression can take, as patterns. A new operator or built-in function is one more row.
//
// In a pattern, # is the name of the result's type, and $ with a letter is an operand:
//
//   $T  of the result's type                 $S  of its scalar type           $=  the last operand again
//   $K  a constant of the result's type      $B  booleans of its width        $b  one boolean
//   $D  a safe divisor                       $C  a safe shift count           $N  an int below 16, for bit fields
//   $I  integers of the result's width       $F  small, exact floats of it    $R  any floats of it
//   $V  a vector of its scalar type          $W  a vector of booleans         $J  a vector of integers
//   $M  a matrix that takes $V to $T         $m  its transpose                $2, $4  a vec2, a vec4
//   $U  a uint                               $E  small ints of its width, for exponents
//
// Within one use of a pattern, operands with the same letter have the same type.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "fuzzers/swarm.h"

namespace shakedown::fuzz::glsl {

struct Form {
  // The result types that a form has. It must have a bit of each of the three groups.
  enum Types : uint16_t {
    kBools = 1 << 0,
    kSigned = 1 << 1,
    kUnsigned = 1 << 2,
    kFloats = 1 << 3,

    kNarrow = 1 << 4,
    kWord = 1 << 5,  // Booleans count as words.
    kLong = 1 << 6,

    kScalar = 1 << 7,
    kVec2 = 1 << 8,
    kVec3 = 1 << 9,
    kVec4 = 1 << 10,
  };

  unsigned weight;
  unsigned types;
  std::string_view pattern;
  Feature feature = Feature::kAlways;
  bool is_loose = false;  // It makes an integer or a boolean that may not be exact.

  bool gives(Numeric type) const;
};

std::span<const Form> all_forms();

}  // namespace shakedown::fuzz::glsl
