// What the tests of expressions and statements are written with.

#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/trees.h"

namespace shakedown::glsl::code {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The words of `w` after a run. It starts with `input`, and then has zeros up to `size`.
inline std::vector<int> results_of(std::string_view text, size_t size, std::vector<uint32_t> input = {}) {
  input.resize(size);
  std::istringstream words(test::words_after(test::compile_tree(text), input));
  std::vector<int> results;
  for (uint32_t word = 0; words >> std::hex >> word;) results.push_back(static_cast<int>(word));
  return results;
}

// Of a shader of that version, with `body` in its main.
inline std::string error_in(std::string_view version, std::string_view body, std::string_view globals = "",
                            Stage stage = Stage::kVertex) {
  std::ostringstream text;
  text << "#version " << version << '\n' << globals << "\nvoid main() {\n" << body << "\n}";
  return error_of(text.str(), stage);
}

inline std::string repeated(size_t count, std::string_view before, std::string_view after) {
  std::ostringstream text;
  for (size_t number = 0; number < count; ++number) text << before << number << after;
  return text.str();
}

}  // namespace shakedown::glsl::code
