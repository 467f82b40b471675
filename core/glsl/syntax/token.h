// Tokens, as the lexer makes them and as the parser gets them.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/glsl/syntax/ast.h"

namespace shakedown::glsl::syntax {

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kNewline,
    kStray,   // A byte that is no part of GLSL. It is an error only if it reaches the parser.
    kString,  // With its quotes. Only directives take one.
    kNumber,  // Not yet checked.
    kHash,
    kPaste,
    kOperator,    // See op().
    kAssignment,  // See op().
    kOpenParen,
    kCloseParen,
    kOpenBracket,
    kCloseBracket,
    kOpenBrace,
    kCloseBrace,
    kComma,
    kDot,
    kColon,
    kSemicolon,
    kQuestion,

    // To the preprocessor every word is an identifier. Those that leave it are sorted into the kinds that follow.
    kIdentifier,
    kReserved,
    kTypeName,
    kBoolean,
    kQualifier,  // See qualifier().
    kPrecision,
    kStruct,
    kIf,
    kElse,
    kSwitch,
    kCase,
    kDefault,
    kWhile,
    kDo,
    kFor,
    kBreak,
    kContinue,
    kReturn,
    kDiscard,
    kDemote,
  };

  const char* letters = nullptr;
  const SourceFile* file = nullptr;
  uint32_t size = 0;

  // Its bytes in `file`, or those of the use of the macro that it came out of.
  uint32_t begin = 0;
  uint32_t end = 0;

  Kind kind = Kind::kEnd;
  uint8_t detail = 0;
  bool follows_space = false;
  bool is_spent = false;  // It named a macro from inside that macro, and so is never expanded.

  std::string_view text() const { return {letters, size}; }
  ast::Name name() const { return {letters, size}; }
  Location location() const { return {file, begin}; }
  ast::Operator op() const { return static_cast<ast::Operator>(detail); }
  ast::Qualifier::Kind qualifier() const { return static_cast<ast::Qualifier::Kind>(detail); }

  bool is(Kind other) const { return kind == other; }
  bool is(ast::Operator other) const { return kind == Kind::kOperator && op() == other; }
  bool is(ast::Qualifier::Kind other) const { return kind == Kind::kQualifier && qualifier() == other; }
  bool is_word() const { return kind >= Kind::kIdentifier; }
  bool ends_line() const { return kind == Kind::kNewline || kind == Kind::kEnd; }

  void list_fields(alloc::Fields& fields) const {
    fields.refers("letters", letters);
    fields.refers("file", file);
  }
};

// How tightly a binary operator binds, from 1 for `||`. It is 0 for any other token.
int precedence_of(const Token& token);

// For a message: "'foo'", or "the end of the line".
std::string describe(const Token& token);

}  // namespace shakedown::glsl::syntax
