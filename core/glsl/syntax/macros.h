// The macros that are defined. They live on a scratch owner that ends with the preprocessor.

#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "core/glsl/syntax/dialect.h"
#include "core/glsl/syntax/line.h"

namespace shakedown::glsl::syntax {

struct Macro : alloc::Object {
  enum class Kind : uint8_t { kObject, kFunction, kLine, kFile };

  // A token of the replacement list, other than `##`.
  struct Piece {
    static constexpr uint32_t kNoParameter = ~0U;

    Token token;
    uint32_t parameter = kNoParameter;
    bool follows_paste = false;

    void list_fields(alloc::Fields& fields) const { token.list_fields(fields); }
  };

  Kind kind = Kind::kObject;
  bool is_predefined = false;
  bool is_expanding = false;
  alloc::Array<Token> parameters;
  alloc::Array<Piece> body;

  void list_fields(alloc::Fields& fields) const {
    fields.owns("parameters", parameters);
    fields.owns("body", body);
  }
};

class MacroTable {
 public:
  MacroTable(ast::Unit& unit, const Dialect& dialect) : unit_(unit), dialect_(dialect) {}

  // Null if there is none. A macro outlives its #undef, which may come among its own arguments.
  Macro* find(std::string_view name);

  // Each takes the tokens after the directive's name.
  void define(Line line);
  void undefine(Line line);

  // Whether a name has been looked for that another implementation may rightly define, or not: that of an extension.
  bool was_asked_about_implementation() const { return was_asked_about_implementation_; }

 private:
  Macro* predefine(std::string_view name);

  ast::Unit& unit_;
  const Dialect& dialect_;
  alloc::Root<alloc::Scratch> scratch_ = alloc::make_scratch();
  std::unordered_map<std::string_view, Macro*> macros_;  // A predefined one joins when it is first named.
  bool was_asked_about_implementation_ = false;
};

// A token for a number that is in no file.
Token number_token(ast::Unit& unit, uint64_t value);

}  // namespace shakedown::glsl::syntax
