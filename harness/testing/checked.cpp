// One pass under the oracles, and the matchers of what came of it.

#include <ostream>
#include <stdexcept>

#include "harness/pass_runner.h"
#include "harness/testing/sources.h"

namespace shakedown::test {
namespace {

template <class Shader>
Checked checked_step(Shader& shader, FunctionRef<bool(PassRunner&)> step) {
  const CheckOptions options;
  CheckResult result;
  Checked checked;
  {
    PassRunner runner(options, result);
    runner.start_from(shader);
    checked.changed = step(runner);
  }
  checked.conclusive = result.verdict == Verdict::kPass;
  if (!result.findings.empty()) checked.finding = result.findings.front();
  if (!checked.finding || checked.finding->oracle != "ownership") checked.ir = result.reason + "\n" + to_string(shader);
  return checked;
}

// A pass that only says that it has changed the shader has not.
template <class Shader>
Checked checked_run(Shader& shader, const Pass& pass) {
  return checked_step(shader, [&](PassRunner& runner) {
    const uint64_t before = runner.fingerprint();
    return runner.run(pass, shader) && (pass.sweeps || runner.fingerprint() != before);
  });
}

}  // namespace

Checked run_checked(const ssa::ShaderPtr& shader, const Pass& pass) {
  if (pass.on_ssa == nullptr) throw std::invalid_argument(pass.name + " does not take the SSA IR");
  return checked_run(*shader, pass);
}

Checked run_checked(const tree::ShaderPtr& shader, const Pass& pass) {
  if (pass.name == kTreeToSsa) {
    return checked_step(*shader, [&](PassRunner& runner) { return runner.tree_to_ssa(*shader) != nullptr; });
  }
  if (pass.on_tree == nullptr) throw std::invalid_argument(pass.name + " does not take the tree IR");
  return checked_run(*shader, pass);
}

Checked run_checked(const ssa::ShaderPtr& shader, std::string_view pass) {
  return run_checked(shader, pass_named(pass));
}
Checked run_checked(const tree::ShaderPtr& shader, std::string_view pass) {
  return run_checked(shader, pass_named(pass));
}

std::ostream& operator<<(std::ostream& out, const Checked& checked) {
  out << (checked.changed ? "changed, " : "unchanged, ") << (checked.conclusive ? "conclusive\n" : "inconclusive\n");
  return out << (checked.finding ? checked.finding->report("test") : "") << checked.ir;
}

bool CheckedMatcher::MatchAndExplain(const Checked& checked, std::ostream* /*explanation*/) const {
  if (broken_) return checked.finding && (checked.finding->oracle == broken_ || checked.finding->rule == broken_);
  return !checked.finding && checked.changed == changed_ && (checked.conclusive || !changed_);
}

void CheckedMatcher::DescribeTo(std::ostream* out) const {
  if (broken_) {
    *out << "has a finding of " << *broken_;
  } else {
    *out << (changed_ ? "changed the shader, with a defined run and no finding"
                      : "left the shader alone, with no finding");
  }
}

void CheckedMatcher::DescribeNegationTo(std::ostream* out) const {
  *out << "not: ";
  DescribeTo(out);
}

CheckedMatcher ChangedAndClean() {
  CheckedMatcher matcher;
  matcher.changed_ = true;
  return matcher;
}

CheckedMatcher UnchangedAndClean() { return {}; }

CheckedMatcher Breaks(std::string_view oracle_or_rule) {
  CheckedMatcher matcher;
  matcher.broken_ = oracle_or_rule;
  return matcher;
}

}  // namespace shakedown::test
