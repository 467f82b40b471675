// The type of a value that fits in a register: a scalar, or a vector of up to four.

#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace shakedown {

inline constexpr unsigned kMaxComponents = 4;

// Integers have no sign here. Operations say how they read them.
enum class BaseType : uint8_t { kVoid, kBool, kInt, kFloat };

struct ValueType {
  BaseType base = BaseType::kVoid;
  uint8_t bits = 0;  // 1 for a boolean; 8 (integers only), 16, 32 or 64.
  uint8_t components = 0;

  static constexpr ValueType of(BaseType base, unsigned bits, unsigned components = 1) {
    return {base, static_cast<uint8_t>(bits), static_cast<uint8_t>(components)};
  }
  static constexpr ValueType boolean(unsigned components = 1) { return of(BaseType::kBool, 1, components); }
  static constexpr ValueType integer(unsigned bits, unsigned components = 1) {
    return of(BaseType::kInt, bits, components);
  }
  static constexpr ValueType floating(unsigned bits, unsigned components = 1) {
    return of(BaseType::kFloat, bits, components);
  }

  constexpr bool is_void() const { return base == BaseType::kVoid; }
  constexpr bool is_bool() const { return base == BaseType::kBool; }
  constexpr bool is_int() const { return base == BaseType::kInt; }
  constexpr bool is_float() const { return base == BaseType::kFloat; }
  constexpr bool is_scalar() const { return components == 1; }
  constexpr ValueType element() const { return with_components(1); }
  constexpr ValueType with_components(unsigned count) const { return of(base, bits, count); }

  // Whether a value can have this type. None has void.
  constexpr bool is_legal() const {
    if (components < 1 || components > kMaxComponents) return false;
    if (is_bool()) return bits == 1;
    return !is_void() && (bits == 16 || bits == 32 || bits == 64 || (bits == 8 && is_int()));
  }

  bool operator==(const ValueType&) const = default;
};

// As in "bool", "i32" and "f16x4".
std::string to_string(ValueType type);

constexpr uint64_t bit_mask(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

constexpr int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

// The bits of each component, zero-extended. Components past the last are 0.
struct ConstantValue {
  ValueType type;
  std::array<uint64_t, kMaxComponents> bits{};

  // Every component is `bits`, cut to the type's size.
  static ConstantValue splat(ValueType type, uint64_t bits);

  bool operator==(const ConstantValue&) const = default;
};

// As in "true", "-5" and "(1.5, 0)".
std::string to_string(const ConstantValue& value);

}  // namespace shakedown
