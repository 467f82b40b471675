#include "fuzzers/glsl/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/types/float_bits.h"

namespace shakedown::fuzz::glsl {
namespace {

struct Spelling {
  Numeric scalar;
  std::string_view name;
  std::string_view prefix;  // Of "vec" and "mat".
  std::string_view suffix;  // Of literals.
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {kBool, "bool", "b", ""},
    {kInt, "int", "i", ""},
    {kUint, "uint", "u", "u"},
    {kFloat, "float", "", ""},
    {ValueType::floating(64), "double", "d", "lf"},
    {ValueType::floating(16), "float16_t", "f16", "hf"},
    {{ValueType::integer(8), true}, "int8_t", "i8", ""},
    {{ValueType::integer(8), false}, "uint8_t", "u8", "u"},
    {{ValueType::integer(16), true}, "int16_t", "i16", ""},
    {{ValueType::integer(16), false}, "uint16_t", "u16", "u"},
    {{ValueType::integer(64), true}, "int64_t", "i64", "l"},
    {{ValueType::integer(64), false}, "uint64_t", "u64", "ul"},
});

const Spelling& spelling_of(Numeric type) { return *std::ranges::find(kSpellings, type.scalar(), &Spelling::scalar); }

std::string scalar_literal(Numeric type, uint64_t bits) {
  if (type.is_bool()) return bits != 0 ? "true" : "false";
  const Spelling& spelling = spelling_of(type);
  std::string text;
  bits &= bit_mask(type.bits);
  if (type.is_float()) {
    text = fmt::format("{}", float_from_bits(bits, type.bits));
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
  } else if (const int64_t value = sign_extend(bits, type.bits); type.is_signed && value >= -32768 && value < 32768) {
    text = fmt::format("{}", value);
  } else {
    // In hexadecimal a literal gives the bits, so even the least integer can be written.
    text = bits < 1024 ? fmt::format("{}", bits) : fmt::format("{:#x}", bits);
  }
  text += spelling.suffix;
  if (type.is_int() && type.bits < 32) return fmt::format("{}({})", spelling.name, text);
  return text.starts_with('-') ? "(" + text + ")" : text;
}

}  // namespace

Type Type::of(Numeric numeric) { return {Kind::kNumeric, name_of(numeric), numeric}; }

Type Type::matrix(Numeric column, unsigned columns) {
  std::string name = fmt::format("{}mat{}", spelling_of(column).prefix, columns);
  if (columns != column.components) name += fmt::format("x{}", column.components);
  return {Kind::kMatrix, name, Numeric(), columns, {of(column)}};
}

Type Type::array(const Type& element, unsigned length) {
  std::string name = element.name;
  if (element.is_value()) name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", length));
  return {Kind::kArray, name, Numeric(), length, {element}};
}

void Type::add_member(std::string member, Type type) {
  members.push_back(std::move(member));
  parts.push_back(std::move(type));
  ++length;
}

bool Type::holds(FunctionRef<bool(const Type&)> is_wanted) const {
  return is_wanted(*this) || std::ranges::any_of(parts, [&](const Type& each) { return each.holds(is_wanted); });
}

bool Type::holds_floats() const {
  return holds([](const Type& each) { return each.numeric.is_float(); });
}

bool Type::holds_only_floats() const {
  return !holds([](const Type& each) { return each.is_numeric() && !each.numeric.is_float(); });
}

unsigned Type::vector_count() const {
  if (kind != Kind::kStruct) return parts.empty() ? 1 : length * parts[0].vector_count();
  unsigned count = 0;
  for (const Type& member : parts) count += member.vector_count();
  return count;
}

std::string Type::declare(std::string_view variable) const {
  const size_t bracket = std::min(name.find('['), name.size());
  return fmt::format("{} {}{}", name.substr(0, bracket), variable, name.substr(bracket));
}

std::string name_of(Numeric type) {
  const Spelling& spelling = spelling_of(type);
  return type.is_scalar() ? std::string(spelling.name) : fmt::format("{}vec{}", spelling.prefix, type.components);
}

std::optional<Numeric> find_numeric(std::string_view name) {
  const bool is_vector =
      name.size() >= 4 && name.substr(name.size() - 4, 3) == "vec" && name.back() >= '2' && name.back() <= '4';
  const auto* found = is_vector ? std::ranges::find(kSpellings, name.substr(0, name.size() - 4), &Spelling::prefix)
                                : std::ranges::find(kSpellings, name, &Spelling::name);
  if (found == kSpellings.end()) return std::nullopt;
  return found->scalar.wide(is_vector ? name.back() - '0' : 1);
}

std::optional<Type> find_matrix(std::string_view name) {
  const size_t middle = name.find("mat");
  if (middle == std::string_view::npos) return std::nullopt;
  const auto* found = std::ranges::find(kSpellings, name.substr(0, middle), &Spelling::prefix);
  const std::string_view size = name.substr(middle + 3);
  const auto is_count = [](char digit) { return digit >= '2' && digit <= '4'; };
  const bool has_size = size.size() == 1 || (size.size() == 3 && size[1] == 'x');
  if (found == kSpellings.end() || !has_size || !is_count(size.front()) || !is_count(size.back())) return std::nullopt;
  return Type::matrix(found->scalar.wide(size.back() - '0'), size.front() - '0');
}

std::string converted(const std::string& text, Numeric from, Numeric to) {
  return from == to ? text : fmt::format("{}({})", name_of(to), text);
}

std::string literal(Numeric type, const Components& components) {
  std::string text = scalar_literal(type.scalar(), components[0]);
  if (type.is_scalar()) return text;
  for (unsigned index = 1; index < type.components && components != splat(components[0]); ++index) {
    text += ", " + scalar_literal(type.scalar(), components[index]);
  }
  return fmt::format("{}({})", name_of(type), text);
}

}  // namespace shakedown::fuzz::glsl
