// The table of the built-in functions that have a body: sections 8.1 to 8.8 of GLSL 4.60, and the noise functions.

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <utility>

#include "core/glsl/built_ins/functions/bodies.h"
#include "core/glsl/built_ins/functions/formulas.h"
#include "core/glsl/built_ins/functions/prototype.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;
using ssa::Op;

struct Arithmetic {
  Prototype prototype;
  Definition definition;
};

constexpr Since kWithItsTypes = {};
constexpr Since kDesktop = {110};
constexpr Since kSince120 = {120, 300};
constexpr Since kSince140 = {140, 300};
constexpr Since kSince150 = {150, 300};
constexpr Since kIntegerMix = {450, 310, {EXT_shader_integer_mix}};
constexpr Since kBitEncoding = {330, 300, {ARB_shader_bit_encoding, ARB_gpu_shader5}};
constexpr Since kShader5 = {400, 310, {ARB_gpu_shader5}};
constexpr Since kFusedMultiply = {400, 320, {ARB_gpu_shader5}};
constexpr Since kPack4x8 = {400, 310, {ARB_shading_language_packing, ARB_gpu_shader5}};
constexpr Since kPackUnorm = {400, 300, {ARB_shading_language_packing, ARB_gpu_shader5}};
constexpr Since kPack2x16 = {420, 300, {ARB_shading_language_packing}};

constexpr Scalars kUpToAWord = kIntegers & ~(kI64 | kU64);

constexpr Slot kBools = {kBool, Slot::kNAboveOne};
constexpr Slot kBitNumber = {Slot::kOwnSigned};
constexpr Slot kBitNumbers = {Slot::kOwnSigned, Slot::kN};
constexpr Slot kRowVector = {Slot::kOwn, Slot::kMAboveOne};
constexpr Slot kMatrix = {Slot::kOwn, Slot::kNAboveOne, Slot::kMAboveOne};
constexpr Slot kTransposed = {Slot::kOwn, Slot::kMAboveOne, Slot::kNAboveOne};
constexpr Slot kSquare = {Slot::kOwn, Slot::kNAboveOne, Slot::kNAboveOne};

constexpr Slot as(Scalars scalar, uint8_t rows = Slot::kN) { return {scalar, rows}; }

constexpr Operations kMinimum = {Op::kFMin, Op::kSMin, Op::kUMin};
constexpr Operations kMaximum = {Op::kFMax, Op::kSMax, Op::kUMax};
constexpr Operations kClamping = {Op::kFClamp, Op::kSClamp, Op::kUClamp};
constexpr Operations kLess = {Op::kFLt, Op::kSLt, Op::kULt};
constexpr Operations kLessOrEqual = {Op::kFLe, Op::kSLe, Op::kULe};
constexpr Operations kGreater = {Op::kFLt, Op::kSLt, Op::kULt, {}, true};
constexpr Operations kGreaterOrEqual = {Op::kFLe, Op::kSLe, Op::kULe, {}, true};
constexpr Operations kEqual = {Op::kFEq, Op::kIEq, Op::kIEq, Op::kBEq};
constexpr Operations kUnequal = {Op::kFNeUnordered, Op::kINe, Op::kINe, Op::kBNe};

// clang-format off
constexpr auto kArithmetic = std::to_array<Arithmetic>({
    // Angles, trigonometry and exponentials.
    {{"radians",             kAlways,        kShortFloats,      T, {T}},       Op::kRadians},
    {{"degrees",             kAlways,        kShortFloats,      T, {T}},       Op::kDegrees},
    {{"sin",                 kAlways,        kShortFloats,      T, {T}},       Op::kSin},
    {{"cos",                 kAlways,        kShortFloats,      T, {T}},       Op::kCos},
    {{"tan",                 kAlways,        kShortFloats,      T, {T}},       Op::kTan},
    {{"asin",                kAlways,        kShortFloats,      T, {T}},       Op::kAsin},
    {{"acos",                kAlways,        kShortFloats,      T, {T}},       Op::kAcos},
    {{"atan",                kAlways,        kShortFloats,      T, {T}},       Op::kAtan},
    {{"atan",                kAlways,        kShortFloats,      T, {T, T}},    Op::kAtan2},
    {{"sinh",                kSince130,      kShortFloats,      T, {T}},       Op::kSinh},
    {{"cosh",                kSince130,      kShortFloats,      T, {T}},       Op::kCosh},
    {{"tanh",                kSince130,      kShortFloats,      T, {T}},       Op::kTanh},
    {{"asinh",               kSince130,      kShortFloats,      T, {T}},       Op::kAsinh},
    {{"acosh",               kSince130,      kShortFloats,      T, {T}},       Op::kAcosh},
    {{"atanh",               kSince130,      kShortFloats,      T, {T}},       Op::kAtanh},
    {{"pow",                 kAlways,        kShortFloats,      T, {T, T}},    Op::kPow},
    {{"exp",                 kAlways,        kShortFloats,      T, {T}},       Op::kExp},
    {{"log",                 kAlways,        kShortFloats,      T, {T}},       Op::kLog},
    {{"exp2",                kAlways,        kShortFloats,      T, {T}},       Op::kExp2},
    {{"log2",                kAlways,        kShortFloats,      T, {T}},       Op::kLog2},
    {{"sqrt",                kAlways,        kFloats,           T, {T}},       Op::kSqrt},
    {{"inversesqrt",         kAlways,        kFloats,           T, {T}},       Op::kInverseSqrt},

    // Common functions.
    {{"abs",                 kAlways,        kFloats,           T, {T}},       Op::kFAbs},
    {{"abs",                 kSince130,      kSigned,           T, {T}},       Op::kIAbs},
    {{"sign",                kAlways,        kFloats,           T, {T}},       Op::kFSign},
    {{"sign",                kSince130,      kSigned,           T, {T}},       Op::kISign},
    {{"floor",               kAlways,        kFloats,           T, {T}},       Op::kFloor},
    {{"ceil",                kAlways,        kFloats,           T, {T}},       Op::kCeil},
    {{"trunc",               kSince130,      kFloats,           T, {T}},       Op::kTrunc},
    {{"round",               kSince130,      kFloats,           T, {T}},       Op::kRound},
    {{"roundEven",           kSince130,      kFloats,           T, {T}},       Op::kRoundEven},
    {{"fract",               kAlways,        kFloats,           T, {T}},       Op::kFract},
    {{"mod",                 kAlways,        kFloats,           T, {T, T}},    Op::kFMod},
    {{"mod",                 kAlways,        kFloats,           V, {V, S}},    Op::kFMod},
    {{"modf",                kSince130,      kFloats,           T, {T, T.out()}}, formulas::modf},
    {{"min",                 kAlways,        kFloats,           T, {T, T}},    kMinimum},
    {{"min",                 kAlways,        kFloats,           V, {V, S}},    kMinimum},
    {{"min",                 kSince130,      kIntegers,         T, {T, T}},    kMinimum},
    {{"min",                 kSince130,      kIntegers,         V, {V, S}},    kMinimum},
    {{"max",                 kAlways,        kFloats,           T, {T, T}},    kMaximum},
    {{"max",                 kAlways,        kFloats,           V, {V, S}},    kMaximum},
    {{"max",                 kSince130,      kIntegers,         T, {T, T}},    kMaximum},
    {{"max",                 kSince130,      kIntegers,         V, {V, S}},    kMaximum},
    {{"clamp",               kAlways,        kFloats,           T, {T, T, T}}, kClamping},
    {{"clamp",               kAlways,        kFloats,           V, {V, S, S}}, kClamping},
    {{"clamp",               kSince130,      kIntegers,         T, {T, T, T}}, kClamping},
    {{"clamp",               kSince130,      kIntegers,         V, {V, S, S}}, kClamping},
    {{"mix",                 kAlways,        kFloats,           T, {T, T, T}}, Op::kMix},
    {{"mix",                 kAlways,        kFloats,           V, {V, V, S}}, Op::kMix},
    {{"mix",                 kSince130,      kFloats,           T, {T, T, B}}, formulas::choose},
    {{"mix",                 kIntegerMix,    kIntegers | kBool, T, {T, T, B}}, formulas::choose},
    {{"step",                kAlways,        kFloats,           T, {T, T}},    Op::kStep},
    {{"step",                kAlways,        kFloats,           V, {S, V}},    Op::kStep},
    {{"smoothstep",          kAlways,        kFloats,           T, {T, T, T}}, Op::kSmoothStep},
    {{"smoothstep",          kAlways,        kFloats,           V, {S, S, V}}, Op::kSmoothStep},
    {{"isnan",               kSince130,      kFloats,           B, {T}},       Op::kIsNan},
    {{"isinf",               kSince130,      kFloats,           B, {T}},       Op::kIsInf},
    {{"fma",                 kFusedMultiply, kFloats,           T, {T, T, T}}, Op::kFma},
    {{"frexp",               kShader5,       kFloats,           T, {T, I.out()}},        formulas::frexp},
    {{"frexp",               kWithItsTypes,  kF16,              T, {T, as(kI16).out()}}, formulas::frexp},
    {{"ldexp",               kShader5,       kFloats,           T, {T, I}},    Op::kLdexp},

    // The bits of floats.
    {{"floatBitsToInt",      kBitEncoding,   kF32, as(kI32), {T}}, Op::kFloatToBits},
    {{"floatBitsToUint",     kBitEncoding,   kF32, as(kU32), {T}}, Op::kFloatToBits},
    {{"doubleBitsToInt64",   kWithItsTypes,  kF64, as(kI64), {T}}, Op::kFloatToBits},
    {{"doubleBitsToUint64",  kWithItsTypes,  kF64, as(kU64), {T}}, Op::kFloatToBits},
    {{"float16BitsToInt16",  kWithItsTypes,  kF16, as(kI16), {T}}, Op::kFloatToBits},
    {{"float16BitsToUint16", kWithItsTypes,  kF16, as(kU16), {T}}, Op::kFloatToBits},
    {{"halfBitsToInt16",     kWithItsTypes,  kF16, as(kI16), {T}}, Op::kFloatToBits},
    {{"halfBitsToUint16",    kWithItsTypes,  kF16, as(kU16), {T}}, Op::kFloatToBits},
    {{"intBitsToFloat",      kBitEncoding,   kI32, as(kF32), {T}}, Op::kBitsToFloat},
    {{"uintBitsToFloat",     kBitEncoding,   kU32, as(kF32), {T}}, Op::kBitsToFloat},
    {{"int64BitsToDouble",   kWithItsTypes,  kI64, as(kF64), {T}}, Op::kBitsToFloat},
    {{"uint64BitsToDouble",  kWithItsTypes,  kU64, as(kF64), {T}}, Op::kBitsToFloat},
    {{"int16BitsToFloat16",  kWithItsTypes,  kI16, as(kF16), {T}}, Op::kBitsToFloat},
    {{"uint16BitsToFloat16", kWithItsTypes,  kU16, as(kF16), {T}}, Op::kBitsToFloat},
    {{"int16BitsToHalf",     kWithItsTypes,  kI16, as(kF16), {T}}, Op::kBitsToFloat},
    {{"uint16BitsToHalf",    kWithItsTypes,  kU16, as(kF16), {T}}, Op::kBitsToFloat},

    // Packing.
    {{"packUnorm2x16",       kPackUnorm,     kF32, kUint,       {S.wide(2)}},   Op::kPackUnorm2x16},
    {{"packSnorm2x16",       kPack2x16,      kF32, kUint,       {S.wide(2)}},   Op::kPackSnorm2x16},
    {{"packHalf2x16",        kPack2x16,      kF32, kUint,       {S.wide(2)}},   Op::kPackHalf2x16},
    {{"packUnorm4x8",        kPack4x8,       kF32, kUint,       {S.wide(4)}},   Op::kPackUnorm4x8},
    {{"packSnorm4x8",        kPack4x8,       kF32, kUint,       {S.wide(4)}},   Op::kPackSnorm4x8},
    {{"unpackUnorm2x16",     kPackUnorm,     kF32, S.wide(2),   {kUint}},       Op::kUnpackUnorm2x16},
    {{"unpackSnorm2x16",     kPack2x16,      kF32, S.wide(2),   {kUint}},       Op::kUnpackSnorm2x16},
    {{"unpackHalf2x16",      kPack2x16,      kF32, S.wide(2),   {kUint}},       Op::kUnpackHalf2x16},
    {{"unpackUnorm4x8",      kPack4x8,       kF32, S.wide(4),   {kUint}},       Op::kUnpackUnorm4x8},
    {{"unpackSnorm4x8",      kPack4x8,       kF32, S.wide(4),   {kUint}},       Op::kUnpackSnorm4x8},
    {{"packDouble2x32",      kWithItsTypes,  kF64, S,           {as(kU32, 2)}}, formulas::reinterpret},
    {{"packFloat2x16",       kWithItsTypes,  kU32, S,           {as(kF16, 2)}}, formulas::reinterpret},
    {{"unpackDouble2x32",    kWithItsTypes,  kF64, as(kU32, 2), {S}},           formulas::reinterpret},
    {{"unpackFloat2x16",     kWithItsTypes,  kU32, as(kF16, 2), {S}},           formulas::reinterpret},
    {{"packInt2x32",         kWithItsTypes,  kI64, S,           {as(kI32, 2)}}, Op::kPack},
    {{"packUint2x32",        kWithItsTypes,  kU64, S,           {as(kU32, 2)}}, Op::kPack},
    {{"packInt4x16",         kWithItsTypes,  kI64, S,           {as(kI16, 4)}}, Op::kPack},
    {{"packUint4x16",        kWithItsTypes,  kU64, S,           {as(kU16, 4)}}, Op::kPack},
    {{"packInt2x16",         kWithItsTypes,  kI32, S,           {as(kI16, 2)}}, Op::kPack},
    {{"packUint2x16",        kWithItsTypes,  kU32, S,           {as(kU16, 2)}}, Op::kPack},
    {{"pack64",              kWithItsTypes,  kI64, S,           {as(kI32, 2)}}, Op::kPack},
    {{"pack64",              kWithItsTypes,  kU64, S,           {as(kU32, 2)}}, Op::kPack},
    {{"pack64",              kWithItsTypes,  kI64, S,           {as(kI16, 4)}}, Op::kPack},
    {{"pack64",              kWithItsTypes,  kU64, S,           {as(kU16, 4)}}, Op::kPack},
    {{"pack32",              kWithItsTypes,  kI32, S,           {as(kI16, 2)}}, Op::kPack},
    {{"pack32",              kWithItsTypes,  kU32, S,           {as(kU16, 2)}}, Op::kPack},
    {{"pack32",              kWithItsTypes,  kI32, S,           {as(kI8, 4)}},  Op::kPack},
    {{"pack32",              kWithItsTypes,  kU32, S,           {as(kU8, 4)}},  Op::kPack},
    {{"pack16",              kWithItsTypes,  kI16, S,           {as(kI8, 2)}},  Op::kPack},
    {{"pack16",              kWithItsTypes,  kU16, S,           {as(kU8, 2)}},  Op::kPack},
    {{"unpackInt2x32",       kWithItsTypes,  kI64, as(kI32, 2), {S}},           Op::kUnpack},
    {{"unpackUint2x32",      kWithItsTypes,  kU64, as(kU32, 2), {S}},           Op::kUnpack},
    {{"unpackInt4x16",       kWithItsTypes,  kI64, as(kI16, 4), {S}},           Op::kUnpack},
    {{"unpackUint4x16",      kWithItsTypes,  kU64, as(kU16, 4), {S}},           Op::kUnpack},
    {{"unpackInt2x16",       kWithItsTypes,  kI32, as(kI16, 2), {S}},           Op::kUnpack},
    {{"unpackUint2x16",      kWithItsTypes,  kU32, as(kU16, 2), {S}},           Op::kUnpack},
    {{"unpack32",            kWithItsTypes,  kI64, as(kI32, 2), {S}},           Op::kUnpack},
    {{"unpack32",            kWithItsTypes,  kU64, as(kU32, 2), {S}},           Op::kUnpack},
    {{"unpack16",            kWithItsTypes,  kI64, as(kI16, 4), {S}},           Op::kUnpack},
    {{"unpack16",            kWithItsTypes,  kU64, as(kU16, 4), {S}},           Op::kUnpack},
    {{"unpack16",            kWithItsTypes,  kI32, as(kI16, 2), {S}},           Op::kUnpack},
    {{"unpack16",            kWithItsTypes,  kU32, as(kU16, 2), {S}},           Op::kUnpack},
    {{"unpack8",             kWithItsTypes,  kI32, as(kI8, 4),  {S}},           Op::kUnpack},
    {{"unpack8",             kWithItsTypes,  kU32, as(kU8, 4),  {S}},           Op::kUnpack},
    {{"unpack8",             kWithItsTypes,  kI16, as(kI8, 2),  {S}},           Op::kUnpack},
    {{"unpack8",             kWithItsTypes,  kU16, as(kU8, 2),  {S}},           Op::kUnpack},

    // Geometry and matrices.
    {{"length",              kAlways,        kFloats, S,           {T}},                    formulas::length},
    {{"distance",            kAlways,        kFloats, S,           {T, T}},                 formulas::distance},
    {{"dot",                 kAlways,        kFloats, S,           {T, T}},                 formulas::dot},
    {{"cross",               kAlways,        kFloats, S.wide(3),   {S.wide(3), S.wide(3)}}, formulas::cross},
    {{"normalize",           kAlways,        kFloats, T,           {T}},                    formulas::normalize},
    {{"faceforward",         kAlways,        kFloats, T,           {T, T, T}},              formulas::face_forward},
    {{"reflect",             kAlways,        kFloats, T,           {T, T}},                 formulas::reflect},
    {{"refract",             kAlways,        kFloats, T,           {T, T, S}},              formulas::refract},
    {{"matrixCompMult",      kAlways,        kFloats, kMatrix,     {kMatrix, kMatrix}},     Op::kFMul},
    {{"outerProduct",        kSince120,      kFloats, kMatrix,     {V, kRowVector}},        formulas::outer_product},
    {{"transpose",           kSince120,      kFloats, kTransposed, {kMatrix}},              formulas::transpose},
    {{"determinant",         kSince150,      kFloats, S,           {kSquare}},              formulas::determinant},
    {{"inverse",             kSince140,      kFloats, kSquare,     {kSquare}},              formulas::inverse},

    // Relations of vectors. A language with no uint cannot pass one, nor convert to one.
    {{"lessThan",            kAlways,        kNumbers,         kBools, {V, V}}, kLess},
    {{"lessThanEqual",       kAlways,        kNumbers,         kBools, {V, V}}, kLessOrEqual},
    {{"greaterThan",         kAlways,        kNumbers,         kBools, {V, V}}, kGreater},
    {{"greaterThanEqual",    kAlways,        kNumbers,         kBools, {V, V}}, kGreaterOrEqual},
    {{"equal",               kAlways,        kNumbers | kBool, kBools, {V, V}}, kEqual},
    {{"notEqual",            kAlways,        kNumbers | kBool, kBools, {V, V}}, kUnequal},
    {{"any",                 kAlways,        kBool,            S,      {V}},    Op::kAny},
    {{"all",                 kAlways,        kBool,            S,      {V}},    Op::kAll},
    {{"not",                 kAlways,        kBool,            V,      {V}},    Op::kBNot},

    // Integers.
    {{"uaddCarry",       kShader5, kU32,        T,           {T, T, T.out()}},                formulas::add_with_carry},
    {{"usubBorrow",      kShader5, kU32,        T,           {T, T, T.out()}},                formulas::subtract_with_borrow},
    {{"umulExtended",    kShader5, kU32,        kVoid,       {T, T, T.out(), T.out()}},       formulas::multiply_extended},
    {{"imulExtended",    kShader5, kI32,        kVoid,       {T, T, T.out(), T.out()}},       formulas::multiply_extended},
    {{"bitfieldExtract", kShader5, kUpToAWord,  T,           {T, kBitNumber, kBitNumber}},    formulas::extract_field},
    {{"bitfieldInsert",  kShader5, kUpToAWord,  T,           {T, T, kBitNumber, kBitNumber}}, formulas::insert_field},
    {{"bitfieldReverse", kShader5, kI32 | kU32, T,           {T}},                            Op::kBitReverse},
    {{"bitCount",        kShader5, kIntegers,   kBitNumbers, {T}},                            formulas::bit_count},
    {{"findLSB",         kShader5, kIntegers,   kBitNumbers, {T}},                            formulas::find_lsb},
    {{"findMSB",         kShader5, kIntegers,   kBitNumbers, {T}},                            formulas::find_msb},

    {{"noise1",              kDesktop,       kF32, S,         {T}}, formulas::noise},
    {{"noise2",              kDesktop,       kF32, S.wide(2), {T}}, formulas::noise},
    {{"noise3",              kDesktop,       kF32, S.wide(3), {T}}, formulas::noise},
    {{"noise4",              kDesktop,       kF32, S.wide(4), {T}}, formulas::noise},
});
// clang-format on

std::span<const Arithmetic* const> rows_named(std::string_view name) {
  static const auto kRows = [] {
    std::unordered_map<std::string_view, std::vector<const Arithmetic*>> rows;
    for (const Arithmetic& row : kArithmetic) rows[row.prototype.name].push_back(&row);
    return rows;
  }();
  const auto found = kRows.find(name);
  return found != kRows.end() ? found->second : std::span<const Arithmetic* const>();
}

tree::Expression* emit_call(const Arithmetic& row, const Type& result, const BuiltInCall& call) {
  std::vector<BuiltInParameter> parameters;
  for (const tree::Expression* argument : call.arguments) {
    parameters.push_back({&argument->type(), row.prototype.parameters[parameters.size()].direction});
  }
  const tree::Function& callee = shared_body(row.prototype.name, row.definition, result, parameters);
  tree::Call& value = call.builder.call(callee, std::vector(call.arguments.begin(), call.arguments.end()));
  return has_effects(value) ? run_now(call.builder, value) : &value;
}

}  // namespace

bool find_arithmetic(const Query& query, Overloads& found) {
  const bool is_noise = query.name.starts_with("noise");
  if (is_noise && query.language.is_vulkan()) return false;
  bool has_name = false;
  for (const Arithmetic* named : rows_named(query.name)) {
    const Arithmetic& row = *named;
    has_name |= instantiate(row.prototype, query, [&](BuiltInFunction overload) {
      const auto is_input = [](const BuiltInParameter& each) { return each.direction == tree::Direction::kIn; };
      overload.folds = !is_noise && std::ranges::all_of(overload.parameters, is_input);
      overload.emit = [&row, result = overload.result](const BuiltInCall& call) {
        return emit_call(row, *result, call);
      };
      found.push_back(std::move(overload));
    });
  }
  return has_name;
}

}  // namespace shakedown::glsl::built_ins
