#include "core/glsl/settled_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/glsl/syntax/preprocessor.h"

namespace shakedown::glsl {
namespace syntax {
namespace {

template <class Float>
Float leading_number(std::string_view text) {
  Float value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// The value of a float literal that is rounded, and then looks exact. Any other shows in the IR that it may be rounded.
std::optional<double> hidden_rounding(const Token& token) {
  const std::string_view text = token.text();
  if (!token.is(Token::Kind::kNumber) || text.find_first_of(".eE") == std::string_view::npos ||
      text.find_first_of("xXlLhH") != std::string_view::npos) {
    return std::nullopt;
  }
  const auto written = leading_number<double>(text);
  const auto rounded = leading_number<float>(text);
  if (written >= 0x1p24 || rounded == written) return std::nullopt;
  return leading_number<double>(fmt::format("{}", rounded)) == rounded ? std::optional<double>(rounded) : std::nullopt;
}

bool has_buffer_of_shared_layout(std::span<const Token> tokens, Flavour flavour) {
  if (flavour == Flavour::kVulkan) return false;
  bool is_buffer = false;
  bool has_layout = false;
  for (const Token& token : tokens) {
    is_buffer |= token.is(ast::Qualifier::Kind::kBuffer);
    has_layout |= token.text() == "std140" || token.text() == "std430" || token.text() == "scalar";
    if (token.is(Token::Kind::kOpenBrace) && is_buffer && !has_layout) return true;
    if (token.is(Token::Kind::kSemicolon)) is_buffer = has_layout = false;
  }
  return false;
}

std::string spell_settled(const Preprocessed& source, Flavour flavour) {
  std::string text;
  std::span<const LanguageDirective> directives = source.directives;
  for (size_t index = 0; index < source.tokens.size(); ++index) {
    for (; !directives.empty() && directives.front().position == index; directives = directives.subspan(1)) {
      text += fmt::format("{}#{}\n", index == 0 ? "" : "\n", directives.front().text);
    }
    if (index == 0 && has_buffer_of_shared_layout(source.tokens, flavour)) text += "layout(std140) buffer;\n";
    const Token& token = source.tokens[index];
    const std::optional<double> rounded = hidden_rounding(token);
    text += rounded ? fmt::format("{:#}", *rounded) : std::string(token.text());
    text += token.is(Token::Kind::kSemicolon) || token.ends_line() ? '\n' : ' ';
  }
  return text;
}

std::vector<std::string_view> choices_in(const Preprocessed& text, Flavour flavour) {
  std::vector<std::string_view> choices;
  if (std::ranges::any_of(text.tokens, [](const Token& token) { return hidden_rounding(token).has_value(); })) {
    choices.emplace_back("the precision of a literal");
  }
  if (text.has_wide_arithmetic) choices.emplace_back("the width of a directive's arithmetic");
  if (text.asks_about_implementation) choices.emplace_back("the macros that are predefined");
  if (has_buffer_of_shared_layout(text.tokens, flavour)) choices.emplace_back("the layout of a buffer block");
  return choices;
}

}  // namespace
}  // namespace syntax

Expected<SettledText> settle_text(const Source& source, const ParseOptions& options) {
  const ast::UnitPtr unit = alloc::make_root<ast::Unit>(alloc::Site::current());
  try {
    const syntax::Preprocessed text = syntax::preprocess(*unit, source, options);
    return SettledText{syntax::choices_in(text, options.flavour), syntax::spell_settled(text, options.flavour)};
  } catch (Failure& failure) {
    return std::unexpected(std::move(failure.rejection));
  }
}

}  // namespace shakedown::glsl
