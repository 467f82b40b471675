// Changes one token or one statement of a GLSL shader, in a way that should keep it valid and defined.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "fuzzers/glsl/outline.h"
#include "fuzzers/glsl/statements.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz {
namespace glsl {
namespace {

// Tokens that take the same types and need the same guards. A row ends at its first empty name.
using Class = std::array<std::string_view, 8>;

// `*` is in no class, as it alone takes a matrix and a vector. Nor is `abs`, which guards conversions.
constexpr auto kClasses = std::to_array<Class>({
    {"+", "-"},
    {"&", "|", "^"},
    {"<<", ">>"},
    {"<", "<=", ">", ">="},
    {"==", "!="},
    {"&&", "||", "^^"},
    {"+=", "-="},
    {"&=", "|=", "^="},
    {"<<=", ">>="},
    {"++", "--"},
    {"true", "false"},
    {"min", "max"},
    {"any", "all"},
    {"equal", "notEqual"},
    {"lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"},
    {"findLSB", "findMSB", "bitCount"},
    {"isnan", "isinf"},
    {"floor", "ceil", "trunc", "round", "roundEven", "fract", "sqrt", "inversesqrt"},
    {"sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh"},
    {"exp", "exp2", "log", "log2", "radians", "degrees", "asinh", "atanh"},
    {"packHalf2x16", "packUnorm2x16", "packSnorm2x16"},
    {"unpackHalf2x16", "unpackUnorm2x16", "unpackSnorm2x16"},
    {"packUnorm4x8", "packSnorm4x8"},
    {"unpackUnorm4x8", "unpackSnorm4x8"},
    {"atomicAdd", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor", "atomicExchange"},
});

Numeric type_of_literal(std::string_view text) {
  if (!text.starts_with("0x") && text.find_first_of(".eE") != std::string_view::npos) {
    if (text.ends_with("lf")) return ValueType::floating(64);
    return ValueType::floating(text.ends_with("hf") ? 16 : 32);
  }
  return {ValueType::integer(text.ends_with('l') ? 64 : 32), text.find_first_of("uU") == std::string_view::npos};
}

// Each mutation tries one place, and gives the whole new text.
class Mutator {
 public:
  using Result = std::optional<std::string>;

  Mutator(std::string_view text, uint64_t seed) : text_(text), outline_(text), c_(seed, dialect_of(text)) {}

  Result mutate() {
    using Mutation = Result (Mutator::*)();
    static constexpr auto kMutations = std::to_array<Choice<Mutation>>({
        {4, Feature::kAlways, &Mutator::swap_operator},
        {3, Feature::kAlways, &Mutator::change_literal},
        {5, Feature::kAlways, &Mutator::replace_operand},
        {4, Feature::kAlways, &Mutator::insert_statements},
        {3, Feature::kAlways, &Mutator::delete_statement},
        {1, Feature::kAlways, &Mutator::repeat_statement},
        {2, Feature::kAlways, &Mutator::nest_statement},
        {2, Feature::kAlways, &Mutator::swap_statements},
        {1, Feature::kAlways, &Mutator::change_swizzle},
        {1, Feature::kAlways, &Mutator::change_layout},
    });
    constexpr int kMutationAttempts = 8;
    constexpr int kPlaceAttempts = 32;
    for (int attempt = 0; attempt < kMutationAttempts && !outline_.statements.empty(); ++attempt) {
      const Mutation mutation = c_.choose(kMutations);
      for (int count = 0; count < kPlaceAttempts; ++count) {
        if (Result mutant = (this->*mutation)(); mutant && mutant != text_) return mutant;
      }
    }
    return std::nullopt;
  }

 private:
  std::string replace(std::string_view old, std::string_view replacement) const {
    return std::string(text_).replace(old.data() - text_.data(), old.size(), replacement);
  }

  Result swap_operator() {
    const Token& token = c_.pick(outline_.tokens);
    if (!token.is_free) return std::nullopt;
    for (const Class& row : kClasses) {
      const std::span members(row.begin(), std::ranges::find(row, ""));
      if (std::ranges::count(members, token.text) != 0) return replace(token.text, c_.pick(members));
    }
    return std::nullopt;
  }

  // A float may be on its way to an integer, so it stays small.
  Result change_literal() {
    const Token& token = c_.pick(outline_.tokens);
    if (!token.is_free || token.kind != Token::Kind::kNumber) return std::nullopt;
    const Numeric type = type_of_literal(token.text);
    return replace(token.text, e_.constant(type, type.is_float() ? Domain::kSmallFloat : Domain::kAny));
  }

  // After an operator, a variable is read and not written.
  Result replace_operand() {
    const size_t index = c_.below(outline_.tokens.size());
    const Token& token = outline_.tokens[index];
    const std::string_view before = outline_.at(index - 1);
    const std::string_view next = outline_.at(index + 1);
    const bool follows_operator = !before.empty() && before.find_first_not_of("=+-*&|^<>!~?") == std::string_view::npos;
    const auto is_step = [](std::string_view sign) { return sign == "++" || sign == "--"; };
    if (!token.is_free || !follows_operator || is_step(before) || is_step(next) || next == "=") return std::nullopt;

    c_.scope = outline_.scope_at(index);
    const auto variable = std::ranges::find(c_.scope, token.text, &Place::text);
    std::optional<Numeric> type;
    if (variable != c_.scope.end() && variable->type.is_numeric()) type = variable->type.numeric;
    if (token.kind == Token::Kind::kNumber && type_of_literal(token.text).is_int()) type = type_of_literal(token.text);
    if (!type) return std::nullopt;
    if (c_.has(Feature::kRuleShapes) && c_.percent(50)) return replace(token.text, e_.shape(*type, 0, token.text));
    return replace(token.text, e_.value(*type, c_.between(0, 2)));
  }

  Result insert_statements() {
    const Statement& next = c_.pick(outline_.statements);
    c_.scope = outline_.scope_at(next.begin);
    Statements statements(e_);
    c_.next_name = first_unused_number();
    statements.write(c_.between(1, 2));
    if (statements.text.empty()) return std::nullopt;
    const std::string_view start = outline_.at(next.begin).substr(0, 0);
    return replace(start, statements.text.substr(statements.text.find_first_not_of(' ')) + "  ");
  }

  template <class Rewrite>
  Result rewrite_statement(const Rewrite& rewrite) {
    const Statement& statement = c_.pick(outline_.statements);
    if (!statement.is_optional) return std::nullopt;
    return replace(outline_.text_of(statement), rewrite(statement, std::string(outline_.text_of(statement))));
  }

  Result swap_statements() {
    const Statement& first = c_.pick(outline_.statements);
    const auto second = std::ranges::find(outline_.statements, first.end, &Statement::begin);
    if (second == outline_.statements.end() || !first.is_optional || !second->is_optional) return std::nullopt;
    const std::string_view before = outline_.text_of(first);
    const std::string_view after = outline_.text_of(*second);
    return replace({before.begin(), after.end()},
                   fmt::format("{}{}{}", after, std::string_view(before.end(), after.begin()), before));
  }

  // The same components in another order, which can be written if the old ones could.
  Result change_swizzle() {
    const size_t index = c_.below(outline_.tokens.size());
    std::string letters(outline_.at(index));
    if (!outline_.tokens[index].is_free || outline_.at(index - 1) != "." ||
        letters.find_first_not_of("xyzw") != std::string::npos) {
      return std::nullopt;
    }
    std::swap(letters.front(), c_.pick(letters));
    return replace(outline_.at(index), letters);
  }

  // Any block can be std140, and its matrices can have either order.
  Result change_layout() {
    const std::string_view word = c_.pick(outline_.tokens).text;
    if (word == "row_major" || word == "column_major") return replace(word, c_.one_of({"row_major", "column_major"}));
    if (word != "std140" && word != "std430") return std::nullopt;
    return replace(word, c_.one_of({"std140", "std140, row_major"}));
  }

  Result delete_statement() {
    return rewrite_statement([](const Statement&, const std::string&) { return ""; });
  }

  Result repeat_statement() {
    return rewrite_statement([](const Statement&, const std::string& old) { return old + "\n  " + old; });
  }

  Result nest_statement() {
    return rewrite_statement([&](const Statement& statement, const std::string& old) {
      c_.scope = outline_.scope_at(statement.begin);
      const std::string condition = e_.value(kBool, 1);
      if (c_.percent(25) && !old.contains("continue") && !old.contains("break"))
        return "do { " + old + " } while (false);";
      return "if (" + condition + ") { " + old + " }";
    });
  }

  // Generated names are a letter and a number.
  unsigned first_unused_number() const {
    unsigned unused = 0;
    for (const Token& token : outline_.tokens) {
      uint16_t number = 0;
      std::from_chars(token.text.begin() + 1, token.text.end(), number);
      if (token.kind == Token::Kind::kName) unused = std::max(unused, number + 1U);
    }
    return unused;
  }

  std::string_view text_;
  const Outline outline_;
  Context c_;
  Expressions e_{c_};
};

}  // namespace
}  // namespace glsl

std::optional<std::string> mutate_glsl(std::string_view text, uint64_t seed) {
  return glsl::Mutator(text, seed).mutate();
}

}  // namespace shakedown::fuzz
