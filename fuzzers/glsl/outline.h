// What the mutator must know of GLSL text: its tokens, its statements, what is in scope, and what must be left alone.
// It is a sketch, made with no preprocessor and no grammar. It takes any text, and may be wrong about an unusual
// shader, which costs only a mutant that does not compile.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "fuzzers/glsl/context.h"

namespace shakedown::fuzz::glsl {

struct Token {
  enum class Kind : uint8_t { kName, kNumber, kSymbol };

  Kind kind;
  std::string_view text;  // A view of the shader.
  size_t partner = 0;     // For an opening bracket, the index of the one that closes it, or of the last token.
  bool is_free = false;   // It is in a function, and helps to bound no divisor, count, index or loop.
};

// From tokens[begin] up to tokens[end], in a block.
struct Statement {
  size_t begin;
  size_t end;
  bool is_optional;  // The shader stays valid and defined with none of it, or with two.
};

class Outline {
 public:
  explicit Outline(std::string_view text);

  // Empty past either end.
  std::string_view at(size_t index) const { return index < tokens.size() ? tokens[index].text : std::string_view(); }

  // The scalars, vectors and matrices that are declared before a token, and can be read there.
  std::vector<Place> scope_at(size_t index) const;

  // Whether a loop's end may hang on the variable.
  bool steers(std::string_view name) const { return steering_.contains(name); }

  std::string_view text_of(const Statement& statement) const {
    return {at(statement.begin).begin(), at(statement.end - 1).end()};
  }

  std::vector<Token> tokens;
  std::vector<Statement> statements;

 private:
  struct Variable {
    Place place;
    size_t begin;  // Of its scope.
    size_t end;
  };

  void pair_brackets();
  void find_steering_names();
  void read_globals();
  void read_function(size_t parameters, size_t body);
  void read_block(size_t brace, bool is_switch);
  void read_declaration(size_t begin, size_t end, size_t scope_begin, size_t scope_end, bool is_writable);
  size_t end_of_statement(size_t begin, size_t limit) const;
  size_t end_of_operand(size_t begin) const;
  size_t after(size_t index) const { return std::max(tokens[index].partner, index) + 1; }
  bool is_loop_exit(size_t index) const;
  void protect(size_t begin, size_t end);
  void protect_guards();

  std::vector<Variable> variables_;
  std::unordered_set<std::string_view> steering_;  // Names in the headers and exits of loops, and `out` parameters.
};

}  // namespace shakedown::fuzz::glsl
