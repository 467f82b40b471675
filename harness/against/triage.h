// From a case that fails against an outside target to a finding's folder. A finding is signed by its reduced shader.

#pragma once

#include <chrono>
#include <expected>
#include <string>
#include <vector>

#include "harness/findings.h"
#include "harness/reduce/case.h"

namespace shakedown::against {

// Reduces the case, signs it, and saves it under `out` with the files for a maintainer.
std::expected<SavedFinding, std::string> reduce_and_save(const std::string& out, const replay::Case& failing,
                                                         const reduce::CaseOptions& options = {});

// Saves what a later reduction has made of `original`, a case of `folder`. If that was signed as unreduced and the
// reduction is whole, the finding of its true signature takes the folder's place.
Done save_later_reduction(const std::string& out, const std::string& folder, const replay::Case& original,
                          const reduce::Reduction& reduction);

// As reduce_and_save() for a fuzzer, which hits a common bug far more often than it could reduce it. A case that has
// all the ingredients of a known finding is reduced while such cases have taken under a fifth of the time, and is
// otherwise counted as that finding. Any other case is always reduced.
class Triage {
 public:
  explicit Triage(std::string out) : out_(std::move(out)) {}

  // A reduction that was stopped leaves the case for another day, if a finding of its kind is known already.
  enum class Left : bool { kNothing, kUnreduced };

  std::expected<Left, std::string> take(const replay::Case& failing, const reduce::CaseOptions& options);

 private:
  using Clock = std::chrono::steady_clock;

  Done read_known();
  bool knows_kind_of(const Finding& finding) const;
  const replay::Case* likely_twin(const replay::Case& failing) const;

  std::string out_;
  std::vector<replay::Case> known_;
  Clock::time_point start_ = Clock::now();
  Clock::duration time_on_twins_ = {};
};

}  // namespace shakedown::against
