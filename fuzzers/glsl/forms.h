// The forms that an expression can take, as patterns. A new operator or built-in function is one more row.
//
// In a pattern, # is the name of the result's type, {a b c} is any one of those words, and $ starts an operand:
//
//   $T  of the result's type                 $S  of its scalar type           $=  the last operand again
//   $K  a constant of the result's type      $B  booleans of its width        $b  one boolean
//   $D  a safe divisor                       $P, $d  a remainder's operands   $C  a safe shift count
//   $N  an offset and a count of bits        $E  small ints, for exponents    $c  what converts implicitly to $T
//   $I  integers of the result's width       $R  floats of it                 $O  an int that indexes $V
//   $F  small, exact floats of it            $X  exact floats of it           $G  floats that fit the result
//   $V  a vector of its scalar type          $W  a vector of booleans         $J  a vector of integers
//   $M  a matrix that takes $V to $T         $m  its transpose                $q  a square matrix
//   $A  an aggregate with no floats          $a  any aggregate
//   $<vec2>  of that type                    $<ivec>  of that type, and the result's width
//
// These stand for a whole expression of the result's type:
//
//   $s  the shape of an algebraic rule       $f  a call                       $x  a texture or an image
//   $p  a part of a temporary aggregate      $z  a swizzle                    $v  a vector made of pieces
//   $l  a length                             $u  the use of a macro           $i  an interpolated input
//
// Within one use of a pattern, operands with the same letter have the same type.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "fuzzers/glsl/context.h"

namespace shakedown::fuzz::glsl {

struct Form {
  // The result types that a form has. It must have a bit of each of the three groups.
  enum Types : uint16_t {
    kBools = 1 << 0,
    kSigned = 1 << 1,
    kUnsigned = 1 << 2,
    kFloats = 1 << 3,

    k8 = 1 << 4,
    k16 = 1 << 5,
    k32 = 1 << 6,  // Booleans too.
    k64 = 1 << 7,

    kScalar = 1 << 8,
    kVec2 = 1 << 9,
    kVec3 = 1 << 10,
    kVec4 = 1 << 11,
  };

  enum Flag : uint8_t {
    kLoose = 1 << 0,       // It makes an integer or a boolean that may not be exact.
    kRunTime = 1 << 1,     // It is never a constant expression.
    kNotGlslang = 1 << 2,  // glslang 12 refuses it, or gets it wrong.
    kOpenGl = 1 << 3,      // Vulkan's GLSL lacks it.
  };

  unsigned weight;
  unsigned types;
  std::string_view pattern;
  Since since = kSince110;
  Feature feature = Feature::kAlways;
  unsigned flags = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool fits(Numeric type, const Context& context) const;
};

// Operators and constructors.
std::span<const Form> operator_forms();

// Those, and then the built-in functions.
std::span<const Form> all_forms();

// Statements whose expressions have side effects. @ and ` are variables of the result's type, and \ is one of ints of
// its width. No operand names them, and no pattern leans on an order of evaluation that GLSL leaves open.
std::span<const Form> effect_forms();

}  // namespace shakedown::fuzz::glsl
