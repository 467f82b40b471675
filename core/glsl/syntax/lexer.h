// Cuts a text into the preprocessor's tokens.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/glsl/syntax/token.h"

namespace shakedown::glsl::syntax {

// Keeps a text that is in no file for as long as the unit lives, so that names may point into it.
const SourceFile& keep_text(ast::Unit& unit, std::string_view text, std::string_view path = {});

class Lexer {
 public:
  Lexer(ast::Unit& unit, const SourceFile& file);

  // A comment counts as a space, even if it spans lines. After the last token there is always another kEnd.
  Token next();

  // Whether the next token, on this line or a later one, is of this kind.
  bool is_before(Token::Kind kind);

 private:
  char at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  uint32_t offset_in_file(size_t position) const;

  void skip_space();
  void skip_while(bool (*belongs)(char));
  void skip_number();
  void scan(Token& token);
  void scan_punctuator(Token& token);

  const SourceFile* file_;
  std::string_view text_;          // With each line that ends in a backslash joined to the next.
  std::vector<uint32_t> splices_;  // The positions in it of those joints.
  size_t position_ = 0;
};

}  // namespace shakedown::glsl::syntax
