// A macro's replacement is pushed in front of the tokens that are still to be read, and the macro is off until it has
// been read through. Only the expansion of an argument recurses.

#include "core/glsl/syntax/expander.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/glsl/syntax/lexer.h"
#include "core/support/faults.h"
#include "core/support/limits.h"

namespace shakedown::glsl::syntax {
namespace {

// A long token counts as several, or a few of them could keep us busy for hours.
constexpr size_t kBytesPerToken = 16;

// A text that is made here takes as much memory as this many tokens.
constexpr size_t kTokensPerText = 16;

const char* copy_on(alloc::Owner owner, std::string_view text) {
  alloc::Text copy;
  copy.assign(owner, text);
  return copy.view().data();
}

bool ends_in_defined(std::span<const Token> tokens) {
  if (!tokens.empty() && tokens.back().is(Token::Kind::kOpenParen)) tokens = tokens.first(tokens.size() - 1);
  return !tokens.empty() && tokens.back().text() == "defined";
}

}  // namespace

// The tokens that are still to be read: those given, and in front of them a stack of replacements.
class Expander::Pending {
 public:
  Pending(Expander& expander, std::span<const Token> given) : expander_(expander), given_(given) {}

  void push(Macro& macro, std::vector<Token> tokens) {
    macro.is_expanding = true;
    ++expander_.depth_;
    replacements_.push_back({&macro, std::move(tokens)});
  }

  const Token* peek() {
    for (; !replacements_.empty(); replacements_.pop_back()) {
      const Replacement& top = replacements_.back();
      if (top.read < top.tokens.size()) return &top.tokens[top.read];
      top.macro->is_expanding = false;
      --expander_.depth_;
    }
    return given_.empty() ? nullptr : &given_.front();
  }

  // Of a token that peek() has seen. Sets `macro` to the one that it names, if it may be replaced.
  Token take(Macro*& macro) {
    Token token = *peek();
    if (replacements_.empty()) {
      given_ = given_.subspan(1);
    } else {
      ++replacements_.back().read;
    }
    macro = token.is(Token::Kind::kIdentifier) && !token.is_spent ? expander_.macros_.find(token.text()) : nullptr;
    if (macro != nullptr && macro->is_expanding) {
      token.is_spent = true;
      macro = nullptr;
    }
    return token;
  }

 private:
  struct Replacement {
    Macro* macro;
    std::vector<Token> tokens;
    size_t read = 0;
  };

  Expander& expander_;
  std::span<const Token> given_;
  std::vector<Replacement> replacements_;
};

void Expander::emit(const Token& token, std::vector<Token>& out) {
  if (out.size() == limits::kTokens) {
    not_supported(token.location(),
                  fmt::format("a shader of more than {} tokens, with its macros expanded", limits::kTokens));
  }
  out.push_back(token);
}

void Expander::spend(size_t tokens, Location where) {
  spent_ += tokens;
  if (spent_ > limits::kExpandedTokens) {
    not_supported(where, fmt::format("a shader that expands to more than {} tokens", limits::kExpandedTokens));
  }
}

void Expander::expand(std::span<const Token> tokens, Place place, std::vector<Token>& out) {
  Pending pending(*this, tokens);
  const auto is_before_arguments = [&] {
    const Token* next = pending.peek();
    return next != nullptr ? next->is(Token::Kind::kOpenParen) : place == Place::kText && file_.is_before_arguments();
  };
  while (pending.peek() != nullptr) {
    Macro* macro = nullptr;
    Use use{pending.take(macro)};
    if (macro == nullptr || (place == Place::kCondition && ends_in_defined(out)) ||
        (macro->kind == Macro::Kind::kFunction && !is_before_arguments())) {
      emit(use.name, out);
      continue;
    }
    if (depth_ >= limits::kMacroDepth) {
      not_supported(use.name.location(), fmt::format("macros nested more than {} deep", limits::kMacroDepth));
    }
    if (macro->kind == Macro::Kind::kFunction) read_arguments(use, *macro, pending, place);
    pending.push(*macro, substitute(use, *macro, place));
  }
}

void Expander::read_arguments(Use& use, const Macro& macro, Pending& pending, Place place) {
  const auto next = [&] {
    Macro* unused = nullptr;
    if (pending.peek() != nullptr) return pending.take(unused);
    return place == Place::kText ? file_.next_in_arguments() : Token();
  };
  next();
  use.arguments.emplace_back();
  for (size_t open = 1;;) {
    const Token token = next();
    spend(1, use.name.location());
    if (token.ends_line()) {
      error(use.name.location(), fmt::format("the arguments of the macro {} have no ')'", describe(use.name)));
    }
    if (token.is(Token::Kind::kOpenParen)) ++open;
    if (token.is(Token::Kind::kCloseParen) && --open == 0) {
      use.name.end = std::max(use.name.end, token.end);
      break;
    }
    if (token.is(Token::Kind::kComma) && open == 1) {
      use.arguments.emplace_back();
    } else {
      use.arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && use.arguments.size() == 1 && use.arguments[0].empty()) use.arguments.clear();
  if (use.arguments.size() != macro.parameters.size()) {
    error(use.name.location(),
          fmt::format("the macro {} takes {} argument{}, not {}", describe(use.name), macro.parameters.size(),
                      macro.parameters.size() == 1 ? "" : "s", use.arguments.size()));
  }
}

std::vector<Token> Expander::substitute(const Use& use, const Macro& macro, Place place) {
  const Location where = use.name.location();
  std::vector<Token> result;
  result.reserve(macro.body.size());
  if (macro.kind == Macro::Kind::kLine || macro.kind == Macro::Kind::kFile) {
    spend(kTokensPerText, where);
    const bool is_line = macro.kind == Macro::Kind::kLine;
    result.push_back(number_token(unit_, is_line ? file_.line_number(use.name) : file_.file_number()));
  }

  std::vector<std::optional<std::vector<Token>>> expanded(use.arguments.size());
  const auto tokens_of = [&](size_t index) -> std::span<const Token> {
    const Macro::Piece& piece = macro.body[index];
    if (piece.parameter == Macro::Piece::kNoParameter) return {&piece.token, 1};
    const bool is_pasted =
        piece.follows_paste || (index + 1 < macro.body.size() && macro.body[index + 1].follows_paste);
    if (is_pasted) return use.arguments[piece.parameter];
    if (!expanded[piece.parameter]) {
      ++depth_;
      expand(use.arguments[piece.parameter], place == Place::kText ? Place::kClosed : place,
             expanded[piece.parameter].emplace());
      --depth_;
    }
    return *expanded[piece.parameter];
  };

  size_t operand_start = 0;  // An empty argument leaves nothing on the left of a `##`.
  for (size_t index = 0; index < macro.body.size(); ++index) {
    std::span<const Token> tokens = tokens_of(index);
    if (tokens.empty()) spend(1, where);
    if (!macro.body[index].follows_paste) operand_start = result.size();
    if (result.size() > operand_start && !tokens.empty()) {
      result.back() = paste(result.back(), tokens.front(), where);
      tokens = tokens.subspan(1);
    }
    for (const Token& token : tokens) {
      spend(1 + token.size / kBytesPerToken, where);
      result.push_back(token);
    }
  }

  for (Token& token : result) {
    token.file = use.name.file;
    token.begin = use.name.begin;
    token.end = use.name.end;
    if (planted(Fault::kMacroTokensOnMacro) && token.is_word()) token.letters = copy_on(macro, token.text());
  }
  return result;
}

Token Expander::paste(const Token& left, const Token& right, Location where) {
  spend(kTokensPerText + (left.size + right.size) / kBytesPerToken, where);
  const std::string text = std::string(left.text()).append(right.text());
  if (!text.starts_with("/*")) {
    const Token token = Lexer(unit_, keep_text(unit_, text)).next();
    if (token.size == text.size()) return token;
  }
  error(where, fmt::format("pasting {} and {} does not give a token", describe(left), describe(right)));
}

}  // namespace shakedown::glsl::syntax
