// Replaces macros, by the rules of C++.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/glsl/syntax/macros.h"

namespace shakedown::glsl::syntax {

// The file in which a macro is used.
class Surroundings {
 public:
  virtual bool is_before_arguments() = 0;
  virtual Token next_in_arguments() = 0;
  virtual uint64_t line_number(const Token& token) = 0;
  virtual uint64_t file_number() const = 0;

 protected:
  ~Surroundings() = default;
};

class Expander {
 public:
  enum class Place : uint8_t {
    kText,       // The arguments of the last macro may follow in the file.
    kClosed,     // An argument, or a directive: nothing follows.
    kCondition,  // The same, and the operand of `defined` is left alone.
  };

  Expander(ast::Unit& unit, MacroTable& macros, Surroundings& file) : unit_(unit), macros_(macros), file_(file) {}

  // Adds the tokens to `out`, with every macro replaced.
  void expand(std::span<const Token> tokens, Place place, std::vector<Token>& out);

  // Adds one that is final, within limits::kTokens.
  static void emit(const Token& token, std::vector<Token>& out);

  // Counts tokens against limits::kExpandedTokens.
  void spend(size_t tokens, Location where);
  size_t spent() const { return spent_; }

 private:
  class Pending;

  struct Use {
    Token name;  // Its bytes take in the arguments.
    std::vector<std::vector<Token>> arguments = {};
  };

  void read_arguments(Use& use, const Macro& macro, Pending& pending, Place place);
  std::vector<Token> substitute(const Use& use, const Macro& macro, Place place);
  Token paste(const Token& left, const Token& right, Location where);

  ast::Unit& unit_;
  MacroTable& macros_;
  Surroundings& file_;
  size_t spent_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace shakedown::glsl::syntax
