#include "oracles/finding.h"

#include <fmt/core.h>

#include <array>

#include "core/support/hash.h"
#include "oracles/signature.h"

namespace shakedown {
namespace {

constexpr auto kOracles = std::to_array<OracleInfo>({
    {"structure",
     "The IR is well formed, a pass tells the truth, and clones and trips through SPIR-V keep the program."},
    {"ownership", "Every allocation is reachable from its rightful owner, and nothing points to a freed block."},
    {"folding", "Each folded constant lies within what the interpreter allows."},
    {"behaviour", "On the same inputs, the shader writes the same values after a pass as before."},
    {"conformance", "A file gets the result that it states, and the two roads from GLSL agree."},
    {"crash", "No sanitizer report, signal or failed assertion, and every pass finishes."},
});

}  // namespace

std::string Finding::signature() const {
  const bool is_folders = oracle == "folding" || subject.starts_with(kInFolder);
  const std::string_view culprit = is_folders ? std::string_view("fold") : pass;
  const uint64_t hash = hash_text(fmt::format("{} {} {} {}", oracle, rule, culprit, subject));
  return fmt::format("{}-{}-{}-{:04x}", oracle, rule, culprit, hash & 0xffff);
}

std::string Finding::report(std::string_view file) const {
  std::string text = fmt::format("{:<58} {}\n  ", fmt::format("finding: {} after {}", rule, pass), file);
  for (const char letter : detail) {
    text += letter;
    if (letter == '\n') text += "  ";
  }
  return text + '\n';
}

std::span<const OracleInfo> all_oracles() { return kOracles; }

}  // namespace shakedown
