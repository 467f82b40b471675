// A broken rule, from its first sighting to the exit status.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "core/support/function_ref.h"
#include "ralloc/block.h"

namespace shakedown::ralloc {

enum class Rule : uint8_t { kDangling, kEscape, kGarbage, kFrozen, kLeak };

inline constexpr auto kRuleNames = std::to_array<std::string_view>({"dangling", "escape", "garbage", "frozen", "leak"});

inline std::string name_of(Rule rule) { return std::string(kRuleNames[std::to_underlying(rule)]); }

// What tells one finding from another, and what a suppression matches.
struct Finding {
  Rule rule;
  const Stack* subject;  // That made the holder, the garbage or the leak, or that changed a frozen tree.
  std::optional<uint32_t> offset = {};
  const Stack* target_made = nullptr;
  const Stack* target_freed = nullptr;
  const void* first_word = nullptr;  // Of the holder, which tells its C++ class. The stack stands for it in a key.

  auto key() const { return std::tie(rule, subject, offset, target_made, target_freed); }
  bool operator==(const Finding& other) const { return key() == other.key(); }
};

struct HashFinding {
  size_t operator()(const Finding& finding) const;
};

// The elements of an array share their offsets.
inline uint32_t field_offset(const Cell& cell, uint32_t offset) {
  return cell.stride == 0 || cell.kind == Kind::kLinearContext ? offset : offset % cell.stride;
}

// In place of the name of a pass.
inline constexpr std::string_view kOutsidePasses = "(no pass)";

// Whether it is not suppressed. Hold the Lock.
bool counts(const Finding& finding);

// Prints it, unless it is suppressed or its rule, site and offset have been printed before. `details` gives the lines
// under the headline. Says whether it counts.
bool report(const Finding& finding, std::string_view pass, FunctionRef<std::string()> details);

// For a call that cannot go on, such as a second free.
[[noreturn]] void report_and_halt(const std::string& headline, const std::string& details);

// Gives the process its status, if it had a finding.
void exit_if_found();

// A child process answers only for its own findings.
void forget_findings_of_parent();

// Lines of a report.
std::string describe_stack(std::string_view title, const Stack& stack);
std::string describe_object(std::string_view role, const Object& object);
std::string describe_class(const void* first_word);
std::string describe_owners(const Object& object);

}  // namespace shakedown::ralloc
