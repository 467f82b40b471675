// The lexer. Its only error is a comment with no end: what a token means, if anything, is for its reader to say.

#include "core/glsl/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace shakedown::glsl::syntax {
namespace {

struct Punctuator {
  std::string_view text;
  Token::Kind kind;
  ast::Operator op = ast::Operator::kNone;
};

// Those that start alike are together, the longest first.
constexpr auto kPunctuators = [] {
  using enum Token::Kind;
  using Op = ast::Operator;
  return std::to_array<Punctuator>({
      {"\n", kNewline},
      {"(", kOpenParen},
      {")", kCloseParen},
      {"[", kOpenBracket},
      {"]", kCloseBracket},
      {"{", kOpenBrace},
      {"}", kCloseBrace},
      {",", kComma},
      {".", kDot},
      {":", kColon},
      {";", kSemicolon},
      {"?", kQuestion},
      {"##", kPaste},
      {"#", kHash},
      {"~", kOperator, Op::kBitNot},
      {"==", kOperator, Op::kEqual},
      {"=", kAssignment},
      {"!=", kOperator, Op::kNotEqual},
      {"!", kOperator, Op::kLogicalNot},
      {"++", kOperator, Op::kIncrement},
      {"+=", kAssignment, Op::kAdd},
      {"+", kOperator, Op::kAdd},
      {"--", kOperator, Op::kDecrement},
      {"-=", kAssignment, Op::kSubtract},
      {"-", kOperator, Op::kSubtract},
      {"*=", kAssignment, Op::kMultiply},
      {"*", kOperator, Op::kMultiply},
      {"/=", kAssignment, Op::kDivide},
      {"/", kOperator, Op::kDivide},
      {"%=", kAssignment, Op::kRemainder},
      {"%", kOperator, Op::kRemainder},
      {"<<=", kAssignment, Op::kShiftLeft},
      {"<<", kOperator, Op::kShiftLeft},
      {"<=", kOperator, Op::kLessEqual},
      {"<", kOperator, Op::kLess},
      {">>=", kAssignment, Op::kShiftRight},
      {">>", kOperator, Op::kShiftRight},
      {">=", kOperator, Op::kGreaterEqual},
      {">", kOperator, Op::kGreater},
      {"&&", kOperator, Op::kLogicalAnd},
      {"&=", kAssignment, Op::kBitAnd},
      {"&", kOperator, Op::kBitAnd},
      {"||", kOperator, Op::kLogicalOr},
      {"|=", kAssignment, Op::kBitOr},
      {"|", kOperator, Op::kBitOr},
      {"^^", kOperator, Op::kLogicalXor},
      {"^=", kAssignment, Op::kBitXor},
      {"^", kOperator, Op::kBitXor},
  });
}();

// For each byte, the first row that starts with it, or the number of rows.
constexpr auto kFirstPunctuator = [] {
  std::array<uint8_t, 256> first{};
  first.fill(kPunctuators.size());
  for (size_t row = kPunctuators.size(); row-- > 0;) first[static_cast<uint8_t>(kPunctuators[row].text[0])] = row;
  return first;
}();

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r' && letter != '\n'); }

bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' || is_digit(letter);
}

constexpr std::string_view kSplice = "\\\n";

}  // namespace

const SourceFile& keep_text(ast::Unit& unit, std::string_view text, std::string_view path) {
  auto& kept = alloc::make<SourceFile>(unit);
  kept.path.assign(kept, path);
  kept.text.assign(kept, text);
  unit.pasted.push_back(kept);
  return kept;
}

// The specifications have continued lines from 4.20 and ES 3.00. Drivers take them in every version, and piglit's tests
// of 1.10 count on that.
Lexer::Lexer(ast::Unit& unit, const SourceFile& file) : file_(&file), text_(file.text.view()) {
  std::string joined;
  size_t from = 0;
  for (size_t splice = text_.find(kSplice); splice != std::string_view::npos; splice = text_.find(kSplice, from)) {
    joined += text_.substr(from, splice - from);
    splices_.push_back(joined.size());
    from = splice + kSplice.size();
  }
  if (!splices_.empty()) text_ = keep_text(unit, joined.append(text_.substr(from))).text.view();
}

uint32_t Lexer::offset_in_file(size_t position) const {
  if (splices_.empty()) return position;
  return position + kSplice.size() * (std::ranges::upper_bound(splices_, position) - splices_.begin());
}

Token Lexer::next() {
  const size_t before_space = position_;
  skip_space();
  const size_t start = position_;
  Token token{.letters = text_.data() + start, .file = file_, .follows_space = start != before_space};
  if (start < text_.size()) scan(token);
  token.size = position_ - start;
  token.begin = offset_in_file(start);
  token.end = token.size == 0 ? token.begin : offset_in_file(position_ - 1) + 1;
  return token;
}

bool Lexer::is_before(Token::Kind kind) {
  const size_t start = position_;
  Token token = next();
  while (token.is(Token::Kind::kNewline)) token = next();
  position_ = start;
  return token.is(kind);
}

void Lexer::skip_space() {
  while (true) {
    while (is_blank(at(position_))) ++position_;
    if (at(position_) != '/') return;
    if (at(position_ + 1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
      return;
    }
    if (at(position_ + 1) != '*') return;
    const size_t close = text_.find("*/", position_ + 2);
    if (close == std::string_view::npos) error({file_, offset_in_file(position_)}, "unterminated comment");
    position_ = close + 2;
  }
}

void Lexer::skip_while(bool (*belongs)(char)) {
  while (belongs(at(position_))) ++position_;
}

// Unlike C's, a number takes no second dot and no sign after a hexadecimal digit: `1.0.xx` and `0xe+1` are legal.
void Lexer::skip_number() {
  skip_while(is_digit);
  if (at(position_) == '.') {
    ++position_;
    skip_while(is_digit);
  }
  const bool has_exponent = at(position_) == 'e' || at(position_) == 'E';
  if (has_exponent && (at(position_ + 1) == '+' || at(position_ + 1) == '-')) position_ += 2;
  skip_while(is_word_letter);
}

void Lexer::scan(Token& token) {
  const char first = text_[position_];
  if (is_digit(first) || (first == '.' && is_digit(at(position_ + 1)))) {
    token.kind = Token::Kind::kNumber;
    return skip_number();
  }
  if (is_word_letter(first)) {
    token.kind = Token::Kind::kIdentifier;
    return skip_while(is_word_letter);
  }
  if (first == '"') {
    if (const size_t close = text_.find_first_of("\"\n", position_ + 1); at(close) == '"') {
      token.kind = Token::Kind::kString;
      position_ = close + 1;
      return;
    }
  }
  scan_punctuator(token);
}

void Lexer::scan_punctuator(Token& token) {
  const std::string_view rest = text_.substr(position_);
  for (size_t row = kFirstPunctuator[static_cast<uint8_t>(rest[0])]; row < kPunctuators.size(); ++row) {
    const Punctuator& punctuator = kPunctuators[row];
    if (punctuator.text.size() > 1 && !rest.starts_with(punctuator.text)) continue;
    token.kind = punctuator.kind;
    token.detail = std::to_underlying(punctuator.op);
    position_ += punctuator.text.size();
    return;
  }
  token.kind = Token::Kind::kStray;
  ++position_;
}

}  // namespace shakedown::glsl::syntax
