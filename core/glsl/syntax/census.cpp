#include "core/glsl/census.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/glsl/syntax/preprocessor.h"

namespace shakedown::glsl {
namespace {

using syntax::Token;

// Whether the commas after this bracket part arguments or initialisers. Elsewhere they may be operators.
bool opens_list(const Token& before, const Token& bracket, bool is_in_list) {
  using enum Token::Kind;
  if (bracket.is(kOpenBrace)) return before.is(kAssignment) || is_in_list;
  return bracket.is(kOpenParen) && (before.is(kIdentifier) || before.is(kTypeName) || before.is(kReserved) ||
                                    before.is(kQualifier) || before.is(kCloseBracket));
}

// The signs and commas of a table of constants do not.
bool lengthens_chain(const Token& before, const Token& token, bool is_in_list) {
  using enum Token::Kind;
  if (token.is(kComma))
    return !is_in_list || (!before.is(kNumber) && !before.is(kCloseParen) && !before.is(kCloseBrace));
  if (token.is(kOperator)) return !before.is(kComma) && !before.is(kOpenParen) && !before.is(kOpenBrace);
  return token.is(kDot) || (token.is(kOpenBracket) && before.is(kCloseBracket));
}

struct TypeMeasure {
  size_t members = 0;
  size_t depth = 0;

  void cover(const TypeMeasure& other) { *this = {std::max(members, other.members), std::max(depth, other.depth)}; }
};

// Only the members of a struct or a block follow a name, or `struct`, and a brace. Scopes are not told apart.
void measure_types(std::span<const Token> tokens, Census& census) {
  using enum Token::Kind;
  constexpr size_t kEndless = size_t{1} << 32;
  struct Open {
    std::string_view name;
    TypeMeasure whole = {};
    TypeMeasure member = {};  // The type in the declaration that is being read.
  };
  std::vector<Open> open;
  std::unordered_map<std::string_view, TypeMeasure> structs;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const Token& before = tokens[index - 1];
    const Token& token = tokens[index];
    if (token.is(kOpenBrace) && (before.is(kIdentifier) || before.is(kStruct))) open.push_back({before.text()});
    if (open.empty()) continue;
    auto& [name, whole, member] = open.back();
    if (before.is(kIdentifier) && (token.is(kIdentifier) || token.is(kOpenBracket))) {
      if (const auto found = structs.find(before.text()); found != structs.end()) member.cover(found->second);
    }
    if (token.is(kComma) || token.is(kSemicolon)) {
      whole = {std::min(whole.members + member.members + 1, kEndless), std::max(whole.depth, member.depth + 1)};
      census.type_members = std::max(census.type_members, whole.members);
      census.type_depth = std::max(census.type_depth, whole.depth);
    }
    if (token.is(kSemicolon)) member = {};
    if (!token.is(kCloseBrace)) continue;
    const TypeMeasure finished = whole;
    structs[name].cover(finished);
    open.pop_back();
    if (!open.empty()) open.back().member.cover(finished);
  }
}

// A specialisation constant is not folded, so its tree goes on into those of the constants that it names. Scopes are
// not told apart.
size_t deepest_specialization(std::span<const Token> tokens) {
  using enum Token::Kind;
  struct Reading {
    bool is_const = false;
    bool has_initializer = false;
    size_t levels = 0;
    size_t levels_below = 0;
    std::vector<std::string_view> names = {};
  };
  std::unordered_map<std::string_view, size_t> depths = {{"constant_id", 1}, {"gl_WorkGroupSize", 1}};
  size_t deepest = 0;
  Reading statement;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const Token& before = tokens[index - 1];
    const Token& token = tokens[index];
    if (before.is(kIdentifier)) {
      const bool is_declared = token.is(kAssignment) || (token.is(kOpenBracket) && !statement.has_initializer);
      if (is_declared && before.text() != "constant_id") {
        statement.names.push_back(before.text());
      } else if (const auto found = depths.find(before.text()); found != depths.end()) {
        statement.levels_below = std::max(statement.levels_below, found->second);
      }
    }
    if (before.text() == "const") statement.is_const = true;
    if (token.is(kAssignment)) statement.has_initializer = true;
    if (token.is(kAssignment) || token.is(kOperator) || token.is(kOpenParen) || token.is(kOpenBracket) ||
        token.is(kDot) || token.is(kQuestion)) {
      ++statement.levels;
    }
    if (!token.is(kSemicolon)) continue;
    if (statement.is_const && statement.levels_below != 0) {
      const size_t depth = statement.levels_below + statement.levels;
      for (const std::string_view name : statement.names) depths[name] = std::max(depths[name], depth);
      deepest = std::max(deepest, depth);
    }
    statement = Reading();
  }
  return deepest;
}

Census census_of(std::span<const Token> tokens) {
  using enum Token::Kind;
  Census census{.tokens = tokens.size()};
  std::unordered_set<std::string_view> numbers;
  std::unordered_set<std::string_view> functions;
  std::vector<bool> lists;  // For each bracket that is open.
  size_t chain = 0;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const Token& before = tokens[index - 1];
    const Token& token = tokens[index];
    const bool is_in_list = !lists.empty() && lists.back();
    if (token.is(kNumber)) numbers.insert(token.text());
    if (token.is(kOpenParen) && before.is(kIdentifier)) functions.insert(before.text());
    if (token.is(kSemicolon)) chain = 0;
    if (lengthens_chain(before, token, is_in_list)) census.longest_chain = std::max(census.longest_chain, ++chain);
    if (token.is(kOpenParen) || token.is(kOpenBracket) || token.is(kOpenBrace)) {
      lists.push_back(opens_list(before, token, is_in_list));
    } else if (!lists.empty() && (token.is(kCloseParen) || token.is(kCloseBracket) || token.is(kCloseBrace))) {
      lists.pop_back();
    }
  }
  census.longest_chain = std::max(census.longest_chain, deepest_specialization(tokens));
  census.numbers = numbers.size();
  census.functions = functions.size();
  return census;
}

}  // namespace

Expected<Census> take_census(const Source& source, const ParseOptions& options) {
  const ast::UnitPtr unit = alloc::make_root<ast::Unit>(alloc::Site::current());
  try {
    const syntax::Preprocessed text = syntax::preprocess(*unit, source, options, syntax::MissingExtensions::kPassOver);
    Census census = census_of(text.tokens);
    census.tokens_made = text.tokens_made;
    census.may_be_read_otherwise = text.asks_about_implementation || text.has_wide_arithmetic;
    measure_types(text.tokens, census);
    return census;
  } catch (Failure& failure) {
    return std::unexpected(std::move(failure.rejection));
  }
}

}  // namespace shakedown::glsl
