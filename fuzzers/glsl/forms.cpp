#include "fuzzers/glsl/forms.h"

#include <array>

namespace shakedown::fuzz::glsl {
namespace {

using enum Form::Types;

constexpr unsigned kSizes = kNarrow | kWord | kLong;
constexpr unsigned kVectors = kVec2 | kVec3 | kVec4;
constexpr unsigned kWidths = kScalar | kVectors;
constexpr unsigned kIntegers = kSigned | kUnsigned;
constexpr unsigned kBases = kBools | kIntegers | kFloats;

constexpr unsigned kAny = kBases | kSizes | kWidths;
constexpr unsigned kNumber = kAny & ~kBools;
constexpr unsigned kInteger = kIntegers | kSizes | kWidths;
constexpr unsigned kInteger32 = kIntegers | kWord | kWidths;
constexpr unsigned kReal = kFloats | kSizes | kWidths;
constexpr unsigned kShortReal = kReal & ~kLong;
constexpr unsigned kOneBool = kBools | kWord | kScalar;
constexpr unsigned kBoolVector = kBools | kWord | kVectors;

constexpr Feature kWithFloats = Feature::kFloats;
constexpr Feature kWithVectors = Feature::kVectors;
constexpr Feature kWithMatrices = Feature::kMatrices;
constexpr bool kLoose = true;

// clang-format off
constexpr auto kForms = std::to_array<Form>({
    {4, kAny, "($b ? $T : $T)"},
    {2, kAny, "mix($T, $T, $B)"},
    {1, kBases | kSizes | kVectors, "#($S)"},
    {2, kBases | kSizes | kVec2, "#($S, $S)"},
    {2, kBases | kSizes | kVec3, "#($S, $S, $S)"},
    {2, kBases | kSizes | kVec4, "#($S, $S, $S, $S)"},
    {1, kBases | kSizes | kVec2, "$V.yx"},
    {1, kBases | kSizes | kVec3, "$T.zxy"},
    {1, kBases | kSizes | kVec4, "$T.wzzx"},
    {2, kBases | kSizes | kScalar, "$V.y", kWithVectors},
    {2, kBases | kSizes | kScalar, "$V[$U & 1u]", kWithVectors},

    {8, kNumber, "($T + $T)"},
    {6, kNumber, "($T - $T)"},
    {6, kNumber, "($T * $T)"},
    {3, kNumber, "($T + $K)"},
    {3, kNumber, "($T * $K)"},
    {1, kNumber, "($T - $=)"},
    {1, kNumber, "($T + $=)"},
    {2, kNumber & ~kScalar, "($T * $S)"},
    {4, kNumber, "(-$T)"},
    {2, kNumber, "min($T, $T)"},
    {2, kNumber, "max($T, $T)"},
    {1, kNumber, "max($T, $=)"},
    {2, kNumber, "clamp($T, min($T, $K), max($=, $T))"},
    {2, kNumber & ~kUnsigned, "abs($T)"},
    {1, kNumber & ~kUnsigned, "sign($T)"},
    {4, kAny, "#($I)"},
    {1, kNumber, "#($B)"},

    {4, kInteger, "($T / $D)"},
    {4, kInteger, "($T % $D)"},
    {4, kInteger, "($T << $C)"},
    {4, kInteger, "($T >> $C)"},
    {3, kInteger, "($T & $T)"},
    {3, kInteger, "($T | $T)"},
    {3, kInteger, "($T ^ $T)"},
    {2, kInteger, "($T & $K)"},
    {1, kInteger, "($T ^ $=)"},
    {1, kInteger, "($T | ~$=)"},
    {2, kInteger, "(~$T)"},
    {2, kInteger & ~kUnsigned, "#($F)", kWithFloats},
    {2, kInteger & ~kSigned, "#(abs($F))", kWithFloats},
    {2, kInteger32, "bitfieldExtract($T, $N, $N)"},
    {2, kInteger32, "bitfieldInsert($T, $T, $N, $N)"},
    {1, kInteger32, "bitfieldReverse($T)"},
    {1, kInteger32, "#(bitCount($T))"},
    {1, kInteger32, "#(findLSB($T))"},
    {1, kInteger32, "#(findMSB($T))"},
    {1, kUnsigned | kLong | kScalar, "packUint2x32(uvec2($U, $U))"},
    {2, kUnsigned | kWord | kScalar, "packHalf2x16($2)", kWithFloats, kLoose},
    {2, kUnsigned | kWord | kScalar, "packUnorm4x8($4)", kWithFloats, kLoose},
    {2, kUnsigned | kWord | kScalar, "packSnorm2x16($2)", kWithFloats, kLoose},
    {2, kUnsigned | kWord | kScalar, "floatBitsToUint($2.x)", kWithFloats, kLoose},

    {6, kOneBool, "($I < $I)"},
    {3, kOneBool, "($I >= $I)"},
    {4, kOneBool, "($I == $I)"},
    {3, kOneBool, "($I != $I)"},
    {1, kOneBool, "($I <= $=)"},
    {4, kOneBool, "($F < $F)", kWithFloats},
    {2, kOneBool, "($F == $F)", kWithFloats},
    {2, kOneBool, "($J == $J)", kWithVectors},
    {3, kOneBool, "($T && $T)"},
    {3, kOneBool, "($T || $T)"},
    {1, kOneBool, "($T ^^ $T)"},
    {3, kOneBool, "(!$T)"},
    {2, kOneBool, "any($W)", kWithVectors},
    {2, kOneBool, "all($W)", kWithVectors},
    {9, kOneBool, "($R <= $R)", kWithFloats, kLoose},
    {4, kBoolVector, "lessThan($I, $I)"},
    {2, kBoolVector, "greaterThanEqual($I, $I)"},
    {3, kBoolVector, "equal($I, $I)"},
    {2, kBoolVector, "lessThanEqual($F, $F)", kWithFloats},
    {2, kBoolVector, "notEqual($T, $T)"},
    {2, kBoolVector, "not($T)"},
    {4, kBoolVector, "greaterThan($R, $R)", kWithFloats, kLoose},
    {2, kBoolVector | kScalar, "isnan($R)", kWithFloats, kLoose},

    {3, kReal, "#($R)"},
    {3, kReal, "($T / $T)"},
    {1, kReal, "mod($T, $T)"},
    {2, kReal, "fma($T, $T, $T)"},
    {2, kReal, "mix($T, $T, $T)"},
    {1, kReal, "step($T, $T)"},
    {1, kReal, "smoothstep($K, $= + #(2), $T)"},
    {2, kReal, "floor($T)"},
    {1, kReal, "fract($T)"},
    {1, kReal, "roundEven($T)"},
    {1, kReal, "sqrt(abs($T))"},
    {1, kReal, "inversesqrt($T)"},
    {1, kReal, "ldexp($T, $E)"},
    {1, kReal, "normalize($T)"},
    {1, kReal, "reflect($T, $T)"},
    {1, kReal, "faceforward($T, $T, $T)"},
    {1, kShortReal, "sin($T)"},
    {1, kShortReal, "exp2($T)"},
    {1, kShortReal, "log2(abs($T))"},
    {1, kShortReal, "pow(abs($T), $T)"},
    {1, kShortReal, "atan($T, $T)"},
    {1, kShortReal, "radians($T)"},
    {3, kFloats | kSizes | kScalar, "dot($V, $V)", kWithVectors},
    {1, kFloats | kSizes | kScalar, "length($V)", kWithVectors},
    {1, kFloats | kSizes | kScalar, "distance($V, $V)", kWithVectors},
    {1, kFloats | kSizes | kVec3, "cross($T, $T)"},
    {1, kFloats | kWord | kScalar, "uintBitsToFloat($U)"},
    {1, kFloats | kWord | kVec2, "unpackHalf2x16($U)"},
    {1, kFloats | kWord | kVec4, "unpackSnorm4x8($U)"},
    {6, kReal & ~kScalar, "($M * $V)", kWithMatrices},
    {4, kReal & ~kScalar, "($V * $m)", kWithMatrices},
    {2, kReal & ~kScalar, "(transpose($m) * $V)", kWithMatrices},
    {2, kReal & ~kScalar, "matrixCompMult($M, $M)[1]", kWithMatrices},
    {2, kReal & ~kScalar, "outerProduct($T, $V)[0]", kWithMatrices},
    {2, kReal & ~kScalar, "(($M * $m) * $T)", kWithMatrices},
});
// clang-format on

}  // namespace

bool Form::gives(Numeric type) const {
  unsigned base = type.is_signed ? kSigned : kUnsigned;
  if (!type.is_int()) base = type.is_bool() ? kBools : kFloats;
  unsigned size = kWord;
  if (!type.is_bool() && type.bits != 32) size = type.bits < 32 ? kNarrow : kLong;
  const unsigned wanted = base | size | (kScalar << (type.components - 1));
  return (types & wanted) == wanted;
}

std::span<const Form> all_forms() { return kForms; }

}  // namespace shakedown::fuzz::glsl
