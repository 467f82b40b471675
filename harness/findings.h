// The folders that findings are kept in, one for each signature:
//
//   OUT/findings/SIGNATURE/finding.json   what failed, how often, and the options that replay it
//                          shader.EXT     a shader that shows it
//                          include/       the files that the shader includes, if any
//                          report.txt     the report, ending with the command that replays it

#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <vector>

#include "harness/replay/case.h"
#include "oracles/finding.h"

namespace shakedown {

// What a campaign's replay has shown of a folder's case. One that is not sound gives way to the next, however large.
enum class Standing : uint8_t {
  kSound,
  kDoubted,  // It is from an earlier run, and has yet to fail in this one.
  kFlaky,    // It did not fail again in the build that found it.
  kGone,     // It did not fail in a later build.
};

struct SavedFinding {
  std::string signature;
  std::string oracle;
  std::string pass;
  std::string subject;
  uint64_t count = 0;  // Of all the cases that were ever saved to this folder.
  std::string folder;
  std::string report;  // As in report.txt.
  Standing standing = Standing::kSound;
};

// A fuzz target's case may have failed only because of what its process ran before.
enum class Proof : bool { kSeenOnce, kRepeats };

// Counts the case, and keeps it if it is the first with its signature, or the smallest that repeats. Several processes
// may share one `out`.
std::expected<SavedFinding, std::string> save_finding(const std::string& out, const Finding& finding,
                                                      const replay::Case& failing, Proof proof = Proof::kRepeats);

// For a caller that replays no earlier finding, before it saves a case: runs the case that `out` has of `finding`, if
// any, and has it give way if it no longer shows that.
Done question_kept_case(const std::string& out, const Finding& finding);

Done mark_finding(const std::string& folder, Standing standing);

// If `out` has it.
Done remove_finding(const std::string& out, const std::string& signature);

// What report.txt holds, for a case that has a finding and is kept in `folder`.
std::string finding_report(const std::string& folder, const replay::Case& failing);

// Every finding under `out`, in order of signature.
std::expected<std::vector<SavedFinding>, std::string> saved_findings(const std::string& out);

}  // namespace shakedown
