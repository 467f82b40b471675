// The conditional directives of one file, and which of its lines they skip.

#pragma once

#include <string_view>
#include <vector>

#include "core/glsl/syntax/line.h"
#include "core/support/function_ref.h"

namespace shakedown::glsl::syntax {

class Conditionals {
 public:
  // These are read even in skipped text.
  static bool is_directive(std::string_view name);

  // `holds` evaluates the line of an #if, #ifdef, #ifndef or #elif. It is called only if the answer matters.
  void obey(const Token& name, Line line, FunctionRef<bool()> holds);

  bool is_skipping() const { return !open_.empty() && !open_.back().is_taking; }
  void expect_all_closed() const;

 private:
  struct Open {
    Location location;
    bool is_nested_in_skip;
    bool is_taking = false;
    bool has_taken = false;
    bool has_else = false;
  };

  std::vector<Open> open_;
};

}  // namespace shakedown::glsl::syntax
