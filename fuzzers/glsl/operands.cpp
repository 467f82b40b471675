// Constants, and operands that are guarded so that their operation is defined and exact.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/types/float_bits.h"
#include "fuzzers/glsl/expressions.h"
#include "fuzzers/glsl/interface.h"

namespace shakedown::fuzz::glsl {
namespace {

struct Disguise {
  std::string_view pattern;  // Of {0} the number, {1} a greater one, and {2} their sum.
  Since since = kSince110;
};

constexpr auto kDisguises = std::to_array<Disguise>({
    {"({2} - {1})"},
    {"({0} * {1} / {1})"},
    {"({0} < {1} ? {0} : {2})"},
    {"ivec3({1}, {0}, {2}).y"},
    {"ivec2({2}, {0})[1]"},
    {"int(float({2}) - float({1}))"},
    {"int[2]({1}, {0})[1]", kSince120},
    {"min({0}, {1})", kSince130},
    {"({0} ^ {1} ^ {1})", kSince130},
    {"({0} * 4 >> 2)", kSince130},
    {"(int[]({1}, {2}).length() + {0} - 2)", kSince430},
});

}  // namespace

std::string Expressions::constant(Numeric type, Domain domain) {
  Components components = draw_constant(c_, type, domain);
  if (type.is_int() && !c_.offers(kSince130)) {
    // Integers need have only 16 bits, and a literal cannot give its sign bit.
    for (uint64_t& bits : components) bits = sign_extend(bits, 32) % 256 == 0 ? 2 : sign_extend(bits, 32) % 256;
  }
  return literal(type, components);
}

std::string Expressions::constant_equal_to(int number) {
  const Disguise& disguise = c_.pick(kDisguises);
  if (!c_.has(Feature::kConstantExpressions) || c_.percent(75) || !c_.offers(disguise.since)) {
    return fmt::format("{}", number);
  }
  const int greater = std::abs(number) + c_.between(1, 9);
  return fmt::format(fmt::runtime(disguise.pattern), number, greater, number + greater);
}

std::string Expressions::below(Numeric type, unsigned limit, int depth) {
  const auto number = [&](unsigned bits) { return literal(type, splat(bits)); };
  if (drops_guard()) return converted(unguarded, kInt, type);
  if (c_.percent(35)) return literal(type, draw_below(c_, limit));
  if (!c_.offers(kSince130)) {
    const std::string first = literal(type, draw_below(c_, limit));
    return fmt::format("({} ? {} : {})", value(kBool, depth), first, number(limit - 1));
  }
  const Numeric natural = type.with_sign(false);
  if (std::has_single_bit(limit) && c_.percent(85)) {
    return fmt::format("({} & {})", value(type, depth), number(limit - 1));
  }
  if (c_.percent(20)) return fmt::format("clamp({}, {}, {})", value(type, depth), number(0), number(limit - 1));
  return converted(fmt::format("({} % {})", value(natural, depth), literal(natural, splat(limit))), natural, type);
}

std::string Expressions::divisor(Numeric type, int depth) {
  if (drops_guard()) return converted(unguarded, kInt, type);
  if (c_.percent(60) || !c_.offers(kSince130)) {
    return constant(type, type.is_signed ? Domain::kSignedDivisor : Domain::kUnsignedDivisor);
  }
  return fmt::format("(({} & {}) | {})", value(type, depth), literal(type, splat(kDivisorMask)),
                     literal(type, splat(1)));
}

// GLSL leaves the remainder of a negative number open. We give it one meaning, but glslang folds it with another.
std::string Expressions::for_remainder(const std::string& operand, Numeric type) const {
  if (!type.is_signed || !c_.dialect.suits_glslang) return operand;
  return fmt::format("max({}, {})", operand, literal(type, splat(1)));
}

std::string Expressions::bit_field() {
  if (c_.percent(40)) {
    const std::string offset = below(kInt, 17, 0);
    return fmt::format("{}, {}", offset, below(kInt, 17, 0));
  }
  const auto count = static_cast<unsigned>(draw_below(c_, 33)[0]);
  return fmt::format("{}, {}", draw_below(c_, 33 - count)[0], count);
}

std::string Expressions::small_float(Numeric type, int depth) {
  const auto term = [&] {
    if (c_.percent(35)) return constant(type, Domain::kSmallFloat);
    const std::string natural = below(kInt.wide(type.components), 8, depth - 1);
    return fmt::format("{}({}{})", name_of(type), natural, c_.one_of({"", " - 4"}));
  };
  std::string first = term();
  if (c_.percent(50)) return first;
  const char sign = c_.one_of({'+', '-', '*'});
  return fmt::format("({} {} {})", first, sign, term());
}

std::string Expressions::exact_float(Numeric type, int depth) {
  return c_.interface != nullptr && c_.percent(50) ? c_.interface->new_input(type) : small_float(type, depth);
}

// Up to the ends of the integer's range, and with few enough bits to be exact.
std::string Expressions::fitting_float(Numeric real, Numeric integer, int depth) {
  const int precision = real.bits == 16 ? 11 : real.bits == 32 ? 24 : 53;
  const int magnitude = std::min(integer.bits - int{integer.is_signed}, real.bits == 16 ? 15 : 64);
  if (c_.percent(50)) {
    const int kept = std::min({precision, magnitude, 31});
    const Numeric words = kUint.wide(real.components);
    const std::string digits = fmt::format("({} >> {})", value(words, depth), 32 - kept);
    const double scale = std::ldexp(integer.is_signed && c_.percent(50) ? -1 : 1, c_.between(-2, magnitude - kept));
    return fmt::format("({} * {})", converted(digits, words, real),
                       literal(real.scalar(), splat(float_to_bits(scale, real.bits))));
  }
  Components components;
  for (uint64_t& bits : components) {
    const int exponent = c_.percent(50) ? magnitude : c_.between(0, magnitude);
    const double fraction = c_.one_of({1 - std::ldexp(1, -precision), 0.5, 0.75, 0.625});
    bits = float_to_bits(std::ldexp(integer.is_signed && c_.percent(50) ? -fraction : fraction, exponent), real.bits);
  }
  return literal(real, components);
}

}  // namespace shakedown::fuzz::glsl
