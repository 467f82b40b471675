#include "ralloc/finding.h"

#include <unistd.h>

#include <cstdio>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/support/hash.h"
#include "ralloc/options.h"
#include "ralloc/shared.h"
#include "ralloc/suppressions.h"
#include "ralloc/symbols.h"

namespace shakedown::ralloc {
namespace {

enum class Verdict : uint8_t { kSuppressed, kCounts, kReported };

// Most findings are met again at every check, so the verdict on their stacks is kept.
constinit Shared<std::unordered_map<Finding, Verdict, HashFinding>> verdicts;
constinit Shared<std::set<std::tuple<Rule, std::string, std::optional<uint32_t>>>> printed_sites;
constinit size_t findings = 0;

Verdict& verdict_on(const Finding& finding) {
  const auto [entry, is_new] = verdicts->try_emplace(finding, Verdict::kSuppressed);
  if (is_new && !is_suppressed(finding)) entry->second = Verdict::kCounts;
  return entry->second;
}

void print(const std::string& text) {
  const std::string path = for_this_process(options().log_path);
  FILE* log = path.empty() ? nullptr : std::fopen(path.c_str(), "ae");
  if (log == nullptr && !path.empty()) std::perror(("shakedown: cannot write " + path).c_str());
  std::fputs(text.c_str(), log != nullptr ? log : stderr);
  if (log != nullptr) std::fclose(log);
}

std::string when(std::string_view pass) {
  return pass == kOutsidePasses ? "outside any pass" : "after " + std::string(pass);
}

[[noreturn]] void halt() {
  std::fflush(nullptr);
  _exit(options().exitcode != 0 ? static_cast<int>(options().exitcode) : 1);
}

}  // namespace

size_t HashFinding::operator()(const Finding& finding) const {
  return hash_combine(
      finding.subject->key + finding.offset.value_or(0),
      reinterpret_cast<uintptr_t>(finding.target_made) ^ (reinterpret_cast<uintptr_t>(finding.target_freed) << 1));
}

bool counts(const Finding& finding) { return verdict_on(finding) != Verdict::kSuppressed; }

bool report(const Finding& finding, std::string_view pass, FunctionRef<std::string()> details) {
  const Lock lock;
  Verdict& verdict = verdict_on(finding);
  if (verdict != Verdict::kCounts) return verdict == Verdict::kReported;
  verdict = Verdict::kReported;
  if (!printed_sites->emplace(finding.rule, site_of(*finding.subject).place, finding.offset).second) return true;

  ++findings;
  print("shakedown: finding: " + name_of(finding.rule) + " " + when(pass) + "\n" + details() + "  suppress  " +
        suppression_for(finding) + "\n\n");
  write_suppression(finding, when(pass));
  if (options().halt_on_error != 0) halt();
  return true;
}

void report_and_halt(const std::string& headline, const std::string& details) {
  print("shakedown: " + headline + "\n" + details);
  halt();
}

void exit_if_found() {
  const Lock lock;
  if (findings == 0) return;
  print("shakedown: " + std::to_string(findings) + (findings == 1 ? " finding\n" : " findings\n"));
  if (options().exitcode != 0) halt();
}

void forget_findings_of_parent() { findings = 0; }

std::string describe_stack(std::string_view title, const Stack& stack) {
  std::string text = "    " + std::string(title) + "\n";
  size_t number = 0;
  for (const Frame& frame : frames_of(stack)) {
    text += "      #" + std::to_string(number++) + " " + frame.function;
    text += (frame.place == frame.function ? "" : " " + frame.place) + "\n";
  }
  return text;
}

std::string describe_object(std::string_view role, const Object& object) {
  const Cell& cell = *object.cell;
  std::string text = "  " + std::string(role);
  text.resize(12, ' ');
  text += noun_of(cell);
  if (cell.size != 0) text += " of " + std::to_string(cell.size) + (cell.size == 1 ? " byte" : " bytes");
  if (const uint32_t stride = field_offset(cell, cell.size - 1) + 1; stride < cell.size) {
    text += ", in elements of " + std::to_string(stride);
  }
  text += "\n" + describe_stack("made in", *cell.made);
  if (object.block->state == State::kFreed) text += describe_stack("freed in", *object.block->freed);
  return text;
}

std::string describe_class(const void* first_word) {
  std::string text;
  for (const std::string& name : classes_of(first_word)) text += (text.empty() ? "    of class " : " : ") + name;
  return text.empty() ? "" : text + "\n";
}

std::string describe_owners(const Object& object) {
  constexpr size_t kMostOwners = 8;
  const Block& block = *object.block;
  std::string chain;
  size_t count = 0;
  // The owner of a freed block may have been reused, unless the same call freed it.
  const bool is_freed = block.state == State::kFreed;
  for (const Block* owner = block.owner; owner != nullptr; owner = owner->owner) {
    const Stack* made = owner->made;
    if (made == nullptr || (is_freed && (owner->state != State::kFreed || owner->freed != block.freed))) break;
    chain.insert(0, (++count > kMostOwners ? "..." : site_of(*made).function) + (chain.empty() ? "" : " > "));
    if (count > kMostOwners) break;
  }
  if (is_freed) return chain.empty() ? "" : "    with its owners, from " + chain + "\n";
  return "    owned by " + (chain.empty() ? "nothing" : "blocks from " + chain) + "\n";
}

}  // namespace shakedown::ralloc
