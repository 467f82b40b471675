// The tables of patterns.

#include "fuzzers/glsl/forms.h"

#include <array>
#include <vector>

namespace shakedown::fuzz::glsl {
namespace {
namespace form_tables {

using enum Form::Types;
using enum Form::Flag;

constexpr unsigned kSizes = k8 | k16 | k32 | k64;
constexpr unsigned kVectors = kVec2 | kVec3 | kVec4;
constexpr unsigned kWidths = kScalar | kVectors;
constexpr unsigned kIntegers = kSigned | kUnsigned;
constexpr unsigned kBases = kBools | kIntegers | kFloats;

constexpr unsigned kAny = kBases | kSizes | kWidths;
constexpr unsigned kNumber = kAny & ~kBools;
constexpr unsigned kInteger = kIntegers | kSizes | kWidths;
constexpr unsigned kInteger32 = kIntegers | k32 | kWidths;
constexpr unsigned kReal = kFloats | kSizes | kWidths;
constexpr unsigned kShortReal = kReal & ~k64;
constexpr unsigned kOneReal = kReal & ~kVectors;
constexpr unsigned kOneBool = kBools | k32 | kScalar;
constexpr unsigned kBoolVector = kBools | k32 | kVectors;
constexpr unsigned kOneUint = kUnsigned | k32 | kScalar;

constexpr Feature kAlways = Feature::kAlways;
constexpr Feature kWithFloats = Feature::kFloats;
constexpr Feature kWithVectors = Feature::kVectors;
constexpr Feature kWithMatrices = Feature::kMatrices;
constexpr Feature kWithSizes = Feature::kSizedTypes;
constexpr Feature kWithEffects = Feature::kSideEffects;
constexpr Feature kImplicitly = Feature::kImplicitConversions;

// clang-format off
constexpr auto kOperators = std::to_array<Form>({
    {4, kAny, "($b ? $T : $T)"},
    {1, kAny, "($b ? $T : $b ? $T : $T)"},
    {1, kAny & ~kScalar, "#($S)"},
    {4, kAny & ~kScalar, "$v"},
    {4, kAny, "$z", kSince110, kWithVectors},
    {2, kAny & ~kVectors, "$V[$O]", kSince110, kWithVectors},
    {1, kAny & ~kVectors, "#($V)", kSince110, kWithVectors},
    {3, kAny, "$p"},
    {4, kAny, "#($I)"},
    {1, kNumber, "#($B)"},
    {9, kAny, "$u", kSince110, Feature::kMacros},

    {12, kNumber, "($T {+ - *} $T)"},
    {5, kNumber, "($T {+ - *} $K)"},
    {1, kNumber, "($K {+ - *} $T)"},
    {1, kNumber, "($T {+ - *} $=)"},
    {2, kNumber, "($T {+ - *} $T {+ - *} $T)"},
    {2, kNumber & ~kScalar, "($T {+ - *} $S)"},
    {2, kNumber & ~kScalar, "($S {+ - *} $T)"},
    {3, kNumber, "({- - - +}$T)"},
    {8, kNumber, "($T {+ - *} $c)", kSince110, kImplicitly},
    {5, kNumber, "($c {+ - *} $T)", kSince110, kImplicitly},
    {3, kNumber, "($b ? $c : $T)", kSince110, kImplicitly},

    {4, kInteger, "($T / $D)"},
    {4, kInteger, "($P % $d)", kSince130},
    {7, kInteger, "($T {<< >>} $C)", kSince130},
    {7, kInteger, "($T {& | ^} $T)", kSince130},
    {3, kInteger, "($T {& | ^} $K)", kSince130},
    {1, kInteger & ~kScalar, "($T {& | ^} $S)", kSince130},
    {1, kInteger, "($T {& | ^ + *} $T {& | ^ -} $T)", kSince130},
    {2, kInteger, "(~$T)", kSince130},
    {2, kInteger & ~kUnsigned, "#($F)", kSince110, kWithFloats},
    {2, kInteger, "#($G)", kSince130, kWithFloats},
    {1, kInteger & ~kVectors, "$l", kSince120},

    {12, kOneBool, "($I {< <= > >= == !=} $I)"},
    {1, kOneBool, "($I {< <= > >= == !=} $=)"},
    {6, kOneBool, "($X {< <= > >= == !=} $X)", kSince110, kWithFloats},
    {2, kOneBool, "($J {== !=} $J)", kSince110, kWithVectors},
    {2, kOneBool, "($A {== !=} $A)"},
    {1, kOneBool, "($A {== !=} $=)"},
    {6, kOneBool, "($T {&& || && || ^^ == !=} $T)"},
    {1, kOneBool, "($T {&& || ^^} $T {&& || ^^ ==} $T)"},
    {3, kOneBool, "(!$T)"},
    {1, kBoolVector | kScalar, "#($X)", kSince110, kWithFloats},
    {9, kOneBool, "($R {< <= > >= == !=} $R)", kSince110, kWithFloats, kLoose},
    {4, kOneBool, "($a {== !=} $a)", kSince110, kWithFloats, kLoose},
    {2, kOneBool, "($a {== !=} $=)", kSince110, kWithFloats, kLoose},

    {3, kReal, "#($R)"},
    {3, kReal, "($T / $T)"},
    {1, kReal, "($T / $K)"},
    {1, kReal & ~kScalar, "($T / $S)"},
    {9, kReal & ~kScalar, "($M * $V)", kSince120, kWithMatrices},
    {7, kReal & ~kScalar, "($V * $m)", kSince120, kWithMatrices},
    {3, kReal & ~kScalar, "($q * $T)", kSince110, kWithMatrices},
    {2, kReal & ~kScalar, "($T * $q)", kSince110, kWithMatrices},
    {1, kReal & ~kScalar, "#($q)", kSince110, kWithMatrices},
});

constexpr auto kFunctions = std::to_array<Form>({
    {16, kAny, "$s", kSince110, Feature::kRuleShapes},
    {10, kAny, "$f", kSince110, Feature::kCalls, kRunTime},
    {14, kNumber, "$x", kSince110, Feature::kTextures, kRunTime},
    {14, kNumber, "$x", kSince110, Feature::kImages, kRunTime},
    {1, kAny, "($I, $T)", kSince110, kWithEffects, kRunTime},
    {2, kAny, "mix($T, $T, $B)", kSince450},

    {4, kInteger, "{min max}($T, $T)", kSince130},
    {1, kInteger & ~kScalar, "{min max}($T, $S)", kSince130},
    {1, kInteger, "clamp($T, min($T, $K), max($=, $T))", kSince130},
    {1, kInteger & ~kScalar, "clamp($T, $S, $=)", kSince130},
    {3, kSigned | k32 | kWidths, "{abs abs sign}($T)", kSince130},
    {3, kInteger & ~kUnsigned & ~k32, "{abs abs sign}($T)", kSince130, kAlways, kNotGlslang},
    {1, kInteger & ~kSigned, "#(abs($F))", kSince110, kWithFloats},
    {3, kInteger32, "bitfieldExtract($T, $N)", kSince400},
    {2, kInteger32, "bitfieldInsert($T, $T, $N)", kSince400},
    {1, kInteger32, "bitfieldReverse($T)", kSince400},
    {3, kInteger32, "#({bitCount findLSB findMSB}($T))", kSince400},
    {2, kInteger & ~k32, "#({bitCount findLSB findMSB}($T))", kSince400, kAlways, kNotGlslang},

    {1, kUnsigned | k64 | kScalar, "{packUint2x32 pack64}($<uvec2>)"},
    {1, kUnsigned | k64 | kScalar, "{packUint4x16 pack64}($<u16vec4>)"},
    {1, kSigned | k64 | kScalar, "{packInt2x32 pack64}($<ivec2>)"},
    {1, kSigned | k64 | kScalar, "{packInt4x16 pack64}($<i16vec4>)"},
    {1, kOneUint, "{packUint2x16 pack32}($<u16vec2>)", kSince110, kWithSizes},
    {1, kOneUint, "pack32($<u8vec4>)", kSince110, kWithSizes},
    {1, kSigned | k32 | kScalar, "{packInt2x16 pack32}($<i16vec2>)", kSince110, kWithSizes},
    {1, kSigned | k32 | kScalar, "pack32($<i8vec4>)", kSince110, kWithSizes},
    {1, kUnsigned | k16 | kScalar, "pack16($<u8vec2>)"},
    {1, kSigned | k16 | kScalar, "pack16($<i8vec2>)"},
    {2, kUnsigned | k32 | kVec2, "{unpackUint2x32 unpack32}($<uint64_t>)", kSince110, kWithSizes},
    {2, kSigned | k32 | kVec2, "{unpackInt2x32 unpack32}($<int64_t>)", kSince110, kWithSizes},
    {3, kUnsigned | k16 | kVec4, "{unpackUint4x16 unpack16}($<uint64_t>)"},
    {3, kSigned | k16 | kVec4, "{unpackInt4x16 unpack16}($<int64_t>)"},
    {3, kUnsigned | k16 | kVec2, "{unpackUint2x16 unpack16}($<uint>)"},
    {3, kSigned | k16 | kVec2, "{unpackInt2x16 unpack16}($<int>)"},
    {3, kUnsigned | k8 | kVec4, "unpack8($<uint>)"},
    {3, kSigned | k8 | kVec4, "unpack8($<int>)"},
    {3, kUnsigned | k8 | kVec2, "unpack8($<uint16_t>)"},
    {3, kSigned | k8 | kVec2, "unpack8($<int16_t>)"},

    {12, kOneUint, "pack{Half Unorm Snorm}2x16($<vec2>)", kSince430, kWithFloats, kLoose},
    {8, kOneUint, "pack{Unorm Snorm}4x8($<vec4>)", kSince400, kWithFloats, kLoose},
    {2, kOneUint, "packFloat2x16($<f16vec2>)", kSince110, kWithSizes, kLoose},
    {3, kUnsigned | k32 | kVec2, "unpackDouble2x32($<double>)", kDesktop400, kWithFloats, kLoose},
    {3, kUnsigned | k32 | kWidths, "floatBitsToUint($<vec>)", kSince330, kWithFloats, kLoose},
    {3, kSigned | k32 | kWidths, "floatBitsToInt($<vec>)", kSince330, kWithFloats, kLoose},
    {3, kUnsigned | k64 | kWidths, "doubleBitsToUint64($<dvec>)", kSince110, kWithFloats, kLoose},
    {3, kSigned | k64 | kWidths, "doubleBitsToInt64($<dvec>)", kSince110, kWithFloats, kLoose},
    {3, kUnsigned | k16 | kWidths, "{float16 half}BitsToUint16($<f16vec>)", kSince110, kWithFloats, kLoose},
    {3, kSigned | k16 | kWidths, "{float16 half}BitsToInt16($<f16vec>)", kSince110, kWithFloats, kLoose},
    {1, kFloats | k32 | kWidths, "uintBitsToFloat($<uvec>)", kSince330},
    {1, kFloats | k32 | kWidths, "intBitsToFloat($<ivec>)", kSince330},
    {1, kFloats | k64 | kWidths, "uint64BitsToDouble($<u64vec>)", kSince110, kWithSizes},
    {1, kFloats | k64 | kWidths, "int64BitsToDouble($<i64vec>)", kSince110, kWithSizes},
    {1, kFloats | k16 | kWidths, "uint16BitsTo{Float16 Half}($<u16vec>)"},
    {1, kFloats | k16 | kWidths, "int16BitsTo{Float16 Half}($<i16vec>)"},
    {9, kFloats | k32 | kVec2, "unpack{Half Unorm Snorm}2x16($<uint>)", kSince430},
    {6, kFloats | k32 | kVec4, "unpack{Unorm Snorm}4x8($<uint>)", kSince400},
    {3, kFloats | k16 | kVec2, "unpackFloat2x16($<uint>)"},
    {1, kFloats | k64 | kScalar, "packDouble2x32($<uvec2>)"},

    {4, kOneBool, "{any all}($W)", kSince110, kWithVectors},
    {1, kOneBool, "{anyInvocation allInvocations allInvocationsEqual}($T)", {460}, Feature::kBuiltInVariables, kRunTime},
    {9, kBoolVector, "{lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual}($I, $I)"},
    {4, kBoolVector, "{lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual}($X, $X)", kSince110, kWithFloats},
    {6, kBoolVector, "{lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual}($R, $R)", kSince110, kWithFloats, kLoose},
    {2, kBoolVector, "{equal notEqual}($T, $T)"},
    {2, kBoolVector, "not($T)"},
    {3, kBoolVector | kScalar, "{isnan isinf}($R)", kSince130, kWithFloats, kLoose},

    {4, kReal, "{abs sign floor ceil fract}($T)"},
    {3, kReal, "{trunc round roundEven}($T)", kSince130},
    {5, kReal, "{min max mod step}($T, $T)"},
    {1, kReal & ~kScalar, "{min max mod}($T, $S)"},
    {2, kReal & ~k16, "{min max}($T, $c)", kSince110, kImplicitly, kNotGlslang},
    {1, kReal & ~kScalar, "step($S, $T)"},
    {1, kReal, "clamp($T, min($T, $K), max($=, $T))"},
    {1, kReal, "clamp($T, #({-2 -1 0}), #({0 1 3}))"},
    {2, kReal, "fma($T, $T, $T)", {400, 320}},
    {2, kReal, "mix($T, $T, $T)"},
    {1, kReal & ~kScalar, "mix($T, $T, $S)"},
    {1, kReal, "smoothstep($F, $= + #({1 2 8}), $T)"},
    {2, kReal, "{sqrt inversesqrt}({abs abs abs +}($T))"},
    {1, kReal, "ldexp($T, $E)", kSince400},
    {1, kReal, "normalize($T)"},
    {1, kReal, "reflect($T, $T)"},
    {1, kReal, "refract($T, $T, $S)"},
    {1, kReal, "faceforward($T, $T, $T)"},
    {4, kShortReal, "{sin cos tan atan exp exp2 radians degrees}($T)"},
    {2, kShortReal, "{sinh cosh tanh asinh}($T)", kSince130},
    {1, kShortReal, "{asin acos}($F / #({8 64}))"},
    {1, kShortReal, "atanh($F / #({9 65}))", kSince130},
    {1, kShortReal, "acosh(abs($T) + #(1))", kSince130},
    {1, kShortReal, "{log log2}(abs($T))"},
    {1, kShortReal, "pow(abs($T), $T)"},
    {1, kShortReal, "atan($T, $T)"},
    {4, kOneReal, "{dot dot distance}($V, $V)", kSince110, kWithVectors},
    {1, kOneReal, "{dot distance}($T, $T)"},
    {1, kOneReal, "length($V)", kSince110, kWithVectors},
    {1, kOneReal, "length($T)"},
    {3, kFloats | kSizes | kVec3, "cross($T, $T)"},
    {3, kOneReal, "determinant($q)", kSince150, kWithMatrices},
    {1, kFloats | k32 | kScalar, "noise1($V)", {110}, kAlways, kRunTime | kOpenGl},
    {1, kFloats | k32 | kVec2, "noise2($V)", {110}, kAlways, kRunTime | kOpenGl},
    {1, kFloats | k32 | kVec3, "noise3($V)", {110}, kAlways, kRunTime | kOpenGl},
    {1, kFloats | k32 | kVec4, "noise4($V)", {110}, kAlways, kRunTime | kOpenGl},

    {12, kFloats | k32 | kWidths, "{dFdx dFdy fwidth}($T)", kSince110, Feature::kNeighbours, kRunTime},
    {8, kFloats | k32 | kWidths, "{dFdx dFdy fwidth}{Fine Coarse}($T)", kDesktop450, Feature::kNeighbours, kRunTime},
    {14, kFloats | k32 | kWidths, "$i", {400, 320}, Feature::kNeighbours, kRunTime},
});

constexpr auto kEffects = std::to_array<Form>({
    {3, kNumber, "` = @{++ --} {+ - *} $T;", kSince110, kWithEffects},
    {3, kNumber, "` {= += *=} {++ --}@ {+ - *} $T;", kSince110, kWithEffects},
    {2, kNumber, "` {= += -=} @ {= += -= *=} $T;", kSince110, kWithEffects},
    {2, kNumber, "` = (@ {= += *=} $T, @ {+ - *} $T);", kSince110, kWithEffects},
    {3, kNumber, "` = $b ? @{++ --} : (@ {= *=} $T);", kSince110, kWithEffects},
    {1, kNumber, "$b ? @{++ --} : {++ --}`;", kSince110, kWithEffects},
    {2, kNumber, "` = #[2](@{++ --}, {++ --}@)[{0 1}];", kSince120, kWithEffects},
    {2, kInteger, "` = {min max}(@{++ --}, @ {+= *=} $T);", kSince130, kWithEffects, kNotGlslang},
    {4, kInteger, "if ($b {&& ||} @{++ --} {== !=} $T) ` = @;", kSince110, kWithEffects},
    {4, kInteger, "\\ += int({++ --}@ != $T {&& ||} $b {&& || ^^} (` {+= *=} $T) != $T);", kSince110, kWithEffects},
    {2, kBools | k32 | kScalar, "if ((@ = $T) {&& ||} (` = !@)) \\++;", kSince110, kWithEffects},
    {2, kBoolVector, "` = (@ = $T).x ? @ : not(@);", kSince110, kWithEffects},
    {4, kNumber & ~kScalar, "@[\\.x{++ --} & 1] {= += *=} $S;", kSince130, kWithEffects},
    {2, kNumber & ~kScalar, "@[(\\.y {+= ^=} $<int>) & 1]{++ --};", kSince130, kWithEffects},
    {2, kNumber & ~kScalar, "`.yx = @.xy {= += *=} $T.yx;", kSince110, kWithEffects},

    {6, kUnsigned | k32 | kWidths, "@ = {uaddCarry usubBorrow}($T, $T, `);", kSince400},
    {3, kUnsigned | k32 | kWidths, "umulExtended($T, $T, @, `);", kSince400},
    {4, kSigned | k32 | kWidths, "imulExtended($T, $T, @, `);", kSince400},
    {3, kReal, "@ = modf($T, `);", kSince130},
    {3, kReal, "@ = frexp($X, \\);", kSince400},
});
// clang-format on

}  // namespace form_tables
}  // namespace

bool Form::fits(Numeric type, const Context& context) const {
  unsigned base = type.is_signed ? kSigned : kUnsigned;
  if (!type.is_int()) base = type.is_bool() ? kBools : kFloats;
  const unsigned size = type.is_bool() ? unsigned{k32} : k8 * (type.bits / 8U);
  const unsigned wanted = base | size | (kScalar << (type.components - 1));
  return (types & wanted) == wanted && context.has(feature) && context.offers(since) &&
         !(has(kNotGlslang) && context.dialect.suits_glslang) &&
         !(has(kOpenGl) && (context.dialect.is_vulkan() || context.interface == nullptr));
}

std::span<const Form> operator_forms() { return form_tables::kOperators; }

std::span<const Form> all_forms() {
  static const std::vector<Form> kAll = [] {
    std::vector<Form> forms(form_tables::kOperators.begin(), form_tables::kOperators.end());
    forms.insert(forms.end(), form_tables::kFunctions.begin(), form_tables::kFunctions.end());
    return forms;
  }();
  return kAll;
}

std::span<const Form> effect_forms() { return form_tables::kEffects; }

}  // namespace shakedown::fuzz::glsl
