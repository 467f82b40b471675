// Tests of a pass: shader text in, the oracles' verdict out.
//
//   auto shader = compile("void main() { w[0] = w[1] - w[2]; }");
//   EXPECT_THAT(run_checked(shader, kLowerSubtraction), ChangedAndClean());
//   EXPECT_THAT(operations(shader), Not(Contains("isub")));
//
// Text with no #version line is given `#version 450`, the sized arithmetic types, a workgroup of one invocation, and
// `buffer Data { uint w[]; };` at set 0, binding 0.

#pragma once

#include <initializer_list>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shakedown/finding.h"
#include "shakedown/pass.h"

namespace shakedown::test {

using PassNames = std::initializer_list<std::string_view>;

// Both put the shader through `passes`, all checked, and throw if anything fails. The first takes GLSL, by way of
// glslang, or SPIR-V assembly. The second takes GLSL through our own front end.
ssa::ShaderPtr compile(std::string_view text, PassNames passes = {}, Stage stage = Stage::kCompute);
tree::ShaderPtr compile_tree(std::string_view text, PassNames passes = {}, Stage stage = Stage::kCompute);

struct Checked {
  bool changed = false;
  bool conclusive = false;
  std::optional<Finding> finding = {};
  std::string ir = {};  // After the pass. It is empty after a finding of ownership, as the IR is not safe to read.
};

std::ostream& operator<<(std::ostream& out, const Checked& checked);

// These run one pass with every oracle on: one of your own, or one of `shakedown list passes`.
Checked run_checked(const ssa::ShaderPtr& shader, const Pass& pass);
Checked run_checked(const ssa::ShaderPtr& shader, std::string_view pass);
Checked run_checked(const tree::ShaderPtr& shader, const Pass& pass);
Checked run_checked(const tree::ShaderPtr& shader, std::string_view pass);

// The name of every instruction, and "if" or "loop" for every construct, in the order of the text.
std::vector<std::string> operations(const ssa::ShaderPtr& shader);

// The name of each Operation's row, and of every other node's kind, children first.
std::vector<std::string> operations(const tree::ShaderPtr& shader);

// It has the members that GoogleTest asks of a matcher, and so needs none of its headers.
class CheckedMatcher {
 public:
  using is_gtest_matcher = void;

  bool MatchAndExplain(const Checked& checked, std::ostream* explanation) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  friend CheckedMatcher ChangedAndClean();
  friend CheckedMatcher UnchangedAndClean();
  friend CheckedMatcher Breaks(std::string_view oracle_or_rule);

  bool changed_ = false;
  std::optional<std::string> broken_;
};

CheckedMatcher ChangedAndClean();                        // With a defined run, and no finding.
CheckedMatcher UnchangedAndClean();                      // With no finding.
CheckedMatcher Breaks(std::string_view oracle_or_rule);  // As in "behaviour" or "wrong-owner".

}  // namespace shakedown::test
