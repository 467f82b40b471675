// Script text in, and its outcome as one string.

#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "harness/check_file.h"

namespace shakedown::test {

// Lines are counted from the first of `text`.
inline CheckResult check_script_text(std::string_view text) { return check_file("a.shader_test", text); }

// As in "pass", "invalid: a.shader_test:3:1: ..." and "conformance probe after front_end: Line 9: ...".
inline std::string script_outcome(std::string_view text) {
  const CheckResult result = check_script_text(text);
  if (result.findings.empty()) {
    return std::string(name_of(result.verdict)) + (result.reason.empty() ? "" : ": " + result.reason);
  }
  const Finding& finding = result.findings.front();
  return finding.oracle + " " + finding.rule + " after " + finding.pass + ": " + finding.detail;
}

inline auto Says(const std::string& start, const std::string& part) {
  return testing::AllOf(testing::StartsWith(start), testing::HasSubstr(part));
}

// A script with a vertex and a fragment shader. An empty one is left out.
inline std::string program(const std::string& version, const std::string& vertex, const std::string& fragment,
                           const std::string& commands) {
  std::string text = "[require]\nGLSL " + version + "\n";
  if (!vertex.empty()) text += "[vertex shader]\n" + vertex + "\n";
  if (!fragment.empty()) text += "[fragment shader]\n" + fragment + "\n";
  return text + "[test]\n" + commands + "\n";
}

}  // namespace shakedown::test
