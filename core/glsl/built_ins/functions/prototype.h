// Generic prototypes, as chapter 8 of the specification writes them, and the overloads that they stand for.
//
//   genType mix(genType x, genType y, genBType a)    is    {"mix", kSince130, kFloats, T, {T, T, B}}

#pragma once

#include <array>
#include <cstdint>

#include "core/glsl/built_ins/functions/families.h"

namespace shakedown::glsl::built_ins {

// The scalar types. They are bits, so that they make sets.
using Scalars = uint16_t;

inline constexpr Scalars kF16 = 1 << 0;
inline constexpr Scalars kF32 = 1 << 1;
inline constexpr Scalars kF64 = 1 << 2;
inline constexpr Scalars kI8 = 1 << 3;
inline constexpr Scalars kI16 = 1 << 4;
inline constexpr Scalars kI32 = 1 << 5;
inline constexpr Scalars kI64 = 1 << 6;
inline constexpr Scalars kU8 = 1 << 7;
inline constexpr Scalars kU16 = 1 << 8;
inline constexpr Scalars kU32 = 1 << 9;
inline constexpr Scalars kU64 = 1 << 10;
inline constexpr Scalars kBool = 1 << 11;

inline constexpr Scalars kShortFloats = kF16 | kF32;
inline constexpr Scalars kFloats = kShortFloats | kF64;
inline constexpr Scalars kSigned = kI8 | kI16 | kI32 | kI64;
inline constexpr Scalars kUnsigned = kU8 | kU16 | kU32 | kU64;
inline constexpr Scalars kIntegers = kSigned | kUnsigned;
inline constexpr Scalars kNumbers = kFloats | kIntegers;

// The type of a parameter or a result.
struct Slot {
  // In place of one scalar type: the overload's own, or the same integer with a sign.
  static constexpr Scalars kOwn = 1 << 12;
  static constexpr Scalars kOwnSigned = 1 << 13;

  // In place of a number of rows or columns. The arguments decide them, and a letter is one number all through.
  static constexpr uint8_t kN = 5;
  static constexpr uint8_t kNAboveOne = 6;
  static constexpr uint8_t kMAboveOne = 7;

  Scalars scalar = 0;  // 0 for void, and past the last parameter.
  uint8_t rows = 1;
  uint8_t columns = 1;
  tree::Direction direction = tree::Direction::kIn;
  BuiltInParameter::Needs needs = BuiltInParameter::Needs::kValue;

  constexpr Slot wide(uint8_t count) const { return {scalar, count}; }
  constexpr Slot out() const { return {scalar, rows, columns, tree::Direction::kOut}; }
  constexpr Slot needing(BuiltInParameter::Needs what) const { return {scalar, rows, columns, direction, what}; }
};

inline constexpr Slot T{Slot::kOwn, Slot::kN};  // A scalar or a vector.
inline constexpr Slot S{Slot::kOwn};
inline constexpr Slot V{Slot::kOwn, Slot::kNAboveOne};
inline constexpr Slot I{kI32, Slot::kN};
inline constexpr Slot B{kBool, Slot::kN};
inline constexpr Slot kVoid{};
inline constexpr Slot kInt{kI32};
inline constexpr Slot kUint{kU32};
inline constexpr Slot kFloat{kF32};

struct Prototype {
  std::string_view name;
  Since since;  // Of the overloads on 32-bit types and booleans. Any other comes with its types.
  Scalars scalars;
  Slot result;
  std::array<Slot, 4> parameters;
};

// Says whether the language has any of its overloads, and gives those whose parameters have the arguments' shapes.
bool instantiate(const Prototype& prototype, const Query& query, FunctionRef<void(BuiltInFunction)> give);

}  // namespace shakedown::glsl::built_ins
