// Text in, and tokens, a syntax tree or the reason for having neither out.

#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "core/alloc/heap.h"
#include "core/glsl/front_end.h"
#include "core/glsl/syntax/preprocessor.h"
#include "oracles/ownership/ownership.h"

namespace shakedown::glsl::syntax {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

inline std::string to_string(const Rejection& rejection) {
  return (rejection.kind == Rejection::Kind::kInvalid ? "invalid: " : "unsupported: ") + rejection.message;
}

// The tokens that reach the parser with spaces between them, or else "invalid: ..." or "unsupported: ...".
inline std::string preprocessed(std::string_view text, const ParseOptions& options = {}) {
  const ast::UnitPtr unit = alloc::make_root<ast::Unit>(alloc::Site::current());
  std::string joined;
  try {
    for (const Token& token : preprocess(*unit, {"a.vert", std::string(text)}, options).tokens) {
      joined.append(joined.empty() || token.ends_line() ? "" : " ").append(token.text());
    }
  } catch (const Failure& failure) {
    return to_string(failure.rejection);
  }
  return joined;
}

inline ast::UnitPtr parsed(std::string_view text, const ParseOptions& options = {}) {
  const alloc::HoldFreedBlocks hold;
  const alloc::Moment start;
  Expected<ast::UnitPtr> unit = parse({"a.vert", std::string(text)}, options);
  if (!unit) throw std::runtime_error(unit.error().message);
  const Survey survey = OwnershipOracle().check(**unit, start, Swept::kYes);
  if (survey.finding) throw std::runtime_error(survey.finding->detail);
  return std::move(*unit);
}

// "parses", "invalid: ..." or "unsupported: ...". Either way, no block may be left behind.
inline std::string verdict(std::string_view text, const ParseOptions& options = {}) {
  const alloc::Moment start;
  std::string result = "parses";
  if (const auto unit = parse({"a.vert", std::string(text)}, options); !unit) result = to_string(unit.error());
  if (const auto finding = check_nothing_left(start)) throw std::runtime_error(finding->detail);
  return result;
}

inline std::string repeated(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

inline testing::Matcher<std::string> IsInvalid(const std::string& why) {
  return AllOf(StartsWith("invalid: "), HasSubstr(why));
}

inline testing::Matcher<std::string> IsUnsupported(const std::string& why) {
  return AllOf(StartsWith("unsupported: "), HasSubstr(why));
}

}  // namespace shakedown::glsl::syntax
