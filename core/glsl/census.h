// What can be told of a shader from its tokens alone, for a caller that is about to hand it to another front end.

#pragma once

#include <cstddef>

#include "core/glsl/front_end.h"

namespace shakedown::glsl {

struct Census {
  size_t tokens = 0;
  size_t numbers = 0;        // Different spellings.
  size_t functions = 0;      // Different names before a parenthesis.
  size_t longest_chain = 0;  // The most operators in one statement that can each make its tree a level deeper.

  size_t tokens_made = 0;   // By the preprocessor, on the way.
  size_t type_members = 0;  // The most in one struct or block, nested ones included. It may count too many.
  size_t type_depth = 0;    // Of structs in structs.

  bool may_be_read_otherwise = false;  // Another preprocessor may take other branches, and see what was not counted.
};

// It only preprocesses, and so takes a shader that needs an extension which we lack.
Expected<Census> take_census(const Source& source, const ParseOptions& options);

}  // namespace shakedown::glsl
