// Splits a number into digits and a suffix, and gives it the type that the suffix names.

#include "core/glsl/syntax/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/types/float_bits.h"

namespace shakedown::glsl::syntax {
namespace {

struct Suffix {
  std::string_view lower;
  std::string_view upper;
  ValueType type;
  bool is_signed;
  Since since;
};

constexpr auto kSuffixes = [] {
  using enum Extension;
  constexpr Since kInt16{.extensions = {EXT_shader_explicit_arithmetic_types_int16}};
  constexpr Since kInt64{.extensions = {ARB_gpu_shader_int64, EXT_shader_explicit_arithmetic_types_int64}};
  constexpr Since kFloat16{.extensions = {EXT_shader_explicit_arithmetic_types_float16}};
  constexpr Since kFloat64{
      400, kNever, {ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit, EXT_shader_explicit_arithmetic_types_float64}};
  return std::to_array<Suffix>({
      {"", "", ValueType::integer(32), true, {110, 100}},
      {"", "", ValueType::floating(32), false, {110, 100}},
      {"u", "U", ValueType::integer(32), false, {130, 300}},
      {"f", "F", ValueType::floating(32), false, {120, 300}},
      {"s", "S", ValueType::integer(16), true, kInt16},
      {"us", "US", ValueType::integer(16), false, kInt16},
      {"l", "L", ValueType::integer(64), true, kInt64},
      {"ul", "UL", ValueType::integer(64), false, kInt64},
      {"hf", "HF", ValueType::floating(16), false, kFloat16},
      {"lf", "LF", ValueType::floating(64), false, kFloat64},
  });
}();

struct NumberParts {
  std::string_view digits;  // Without "0x".
  int base = 10;
  const Suffix* suffix = nullptr;
};

NumberParts split_number(const Token& number) {
  std::string_view text = number.text();
  NumberParts parts;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    parts.base = 16;
    text.remove_prefix(2);
  }
  parts.digits =
      text.substr(0, text.find_first_not_of(parts.base == 16 ? "0123456789abcdefABCDEF" : "0123456789.eE+-"));
  if (parts.digits.empty()) error(number.location(), "a hexadecimal constant needs a digit");
  const bool is_float = parts.base == 10 && parts.digits.find_first_of(".eE") != std::string_view::npos;
  if (!is_float && parts.base == 10 && text.starts_with('0')) parts.base = 8;

  const std::string_view suffix = text.substr(parts.digits.size());
  parts.suffix = std::ranges::find_if(kSuffixes, [&](const Suffix& row) {
    return row.type.is_float() == is_float && (row.lower == suffix || row.upper == suffix);
  });
  if (parts.suffix == kSuffixes.end()) {
    error(number.location(),
          fmt::format("invalid suffix on the {} constant {}", is_float ? "floating" : "integer", describe(number)));
  }
  return parts;
}

uint64_t integer_value(const Token& number, const NumberParts& parts) {
  uint64_t value = 0;
  const auto [end, failure] = std::from_chars(parts.digits.begin(), parts.digits.end(), value, parts.base);
  if (end != parts.digits.end()) error(number.location(), fmt::format("invalid digit '{}' in an octal constant", *end));
  if (failure != std::errc()) error(number.location(), fmt::format("{} does not fit in 64 bits", describe(number)));
  return value;
}

template <class Float>
Float float_value(const Token& number, std::string_view digits) {
  Float value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
  if (end != digits.end()) error(number.location(), fmt::format("malformed exponent in {}", describe(number)));
  // What is too large is infinite, and what is too small is zero. from_chars() does not say which it met.
  return failure == std::errc() ? value : static_cast<Float>(std::strtod(std::string(digits).c_str(), nullptr));
}

}  // namespace

ast::Literal read_literal(const Token& number, const Language& language) {
  const NumberParts parts = split_number(number);
  const Suffix& suffix = *parts.suffix;
  if (!language.offers(suffix.since)) {
    language.require(suffix.since, number.location(), fmt::format("the suffix '{}'", suffix.lower));
  }

  const unsigned size = suffix.type.bits;
  uint64_t bits = 0;
  if (suffix.type.is_int()) {
    bits = integer_value(number, parts);
    // The older versions promise only 16 bits, and leave a larger constant undefined.
    if (bits > bit_mask(size) && language.offers({130, 300})) {
      error(number.location(), fmt::format("{} does not fit in {} bits", describe(number), size));
    }
  } else if (size == 32) {
    bits =
        std::bit_cast<uint32_t>(float_value<float>(number, parts.digits));  // By way of a double, it would round twice.
  } else {
    bits = float_to_bits(float_value<double>(number, parts.digits), size);
  }
  return {bits & bit_mask(size), suffix.type, suffix.is_signed};
}

DirectiveInteger read_directive_integer(const Token& number) {
  const NumberParts parts = split_number(number);
  if (parts.suffix->type.is_float()) error(number.location(), "a directive takes no floating constant");
  const uint64_t bits = integer_value(number, parts);
  return {bits, !parts.suffix->is_signed || bits >> 63 != 0};
}

}  // namespace shakedown::glsl::syntax
