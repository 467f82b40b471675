// Matchers for what load() gives.

#pragma once

#include <gmock/gmock.h>

#include <string>

#include "harness/load/load.h"

namespace shakedown::test {

// "loaded", "invalid: ..." or "unsupported: ...".
inline std::string outcome(std::string_view path, std::string_view contents, const LoadOptions& options = {}) {
  const Expected<Words> words = load(path, contents, options);
  if (words) return "loaded";
  return (words.error().kind == Rejection::Kind::kInvalid ? "invalid: " : "unsupported: ") + words.error().message;
}

inline auto Invalid(const std::string& phrase) {
  return testing::AllOf(testing::StartsWith("invalid: "), testing::HasSubstr(phrase));
}

inline auto Unsupported(const std::string& phrase) {
  return testing::AllOf(testing::StartsWith("unsupported: "), testing::HasSubstr(phrase));
}

// The module's text, or else why there is none.
inline std::string loaded_text(std::string_view path, std::string_view contents, const LoadOptions& options = {}) {
  const Expected<Words> words = load(path, contents, options);
  return words ? disassemble(*words) : words.error().message;
}

}  // namespace shakedown::test
