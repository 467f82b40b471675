#include "harness/campaign/board.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <span>

#include "core/support/hash.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/load/text.h"
#include "harness/named_faults.h"
#include "passes/rules.h"

namespace shakedown::campaign {
namespace {

constexpr const char* kSanitizerVariable = "ASAN_OPTIONS";

std::string value_of_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::expected<std::vector<std::string>, std::string> plant_faults_of_environment() {
  const std::string text = value_of_variable(kFaultsVariable);
  std::vector<std::string> names;
  for (const std::string_view name : loading::split(text, ",")) {
    if (name != "none") names.emplace_back(name);
  }
  if (const Done checked = check_fault_names(names); !checked) return std::unexpected(checked.error());
  static const std::list<PlantedFault> kFaults = plant_faults(names);
  return names;
}

std::string lean_sanitizer_options() {
  return fmt::format("{}={}{}", kSanitizerVariable, kLeanSanitizerOptions, value_of_variable(kSanitizerVariable));
}

void restore_sanitizer_options() {
  const std::string options = value_of_variable(kSanitizerVariable);
  if (options.starts_with(kLeanSanitizerOptions)) {
    setenv(kSanitizerVariable, options.substr(std::strlen(kLeanSanitizerOptions)).c_str(), 1);
  }
}

void BoardStep::set(std::string_view step) {
  name_.set(step);
  if (!has_run_corpus_ && step == kMutateStep) has_run_corpus_ = true;
}

void BoardStep::reset() {
  name_.set({});
  has_run_corpus_ = false;
}

void Board::count(const CheckResult& result) {
  if (!result.findings.empty() && !step.has_run_corpus()) corpus_fails = true;
  const CaseCounts one = counts_of(result);
  compared += one.compared;
  compared_exactly += one.compared_exactly;
  conclusive += one.conclusive;
  rejected += one.rejected;
  for (const PassCounts& counts : result.passes) {
    PassWork& work = pass_work.at(find_pass(counts.pass) - all_passes().data());
    work.runs += counts.runs;
    work.changes += counts.changes;
    work.garbage_bytes += counts.garbage_bytes;
  }
  const std::string_view name = cause_of(result);
  if (name.empty()) return;
  Cause& cause = *std::find_if(causes.begin(), causes.end() - 1,
                               [&](const Cause& at) { return at.cases == 0 || at.name.get() == name; });
  if (cause.cases == 0) cause.name.set(&cause == &causes.back() ? kOtherCause : name);
  ++cause.cases;
}

Reach Board::reach() const {
  static const std::vector<std::string> kRuleNames = algebraic_rule_names();
  Reach reach;
  for (size_t index = 0; index < all_passes().size(); ++index) {
    const PassWork& work = pass_work.at(index);
    const uint64_t changes = work.changes;  // Read first, so that it is never the larger.
    reach.passes[std::string(all_passes()[index].name)] = {work.runs, changes, work.garbage_bytes};
  }
  for (size_t index = 0; index < kRuleNames.size(); ++index) reach.rules[kRuleNames[index]] += rule_firings.at(index);
  for (const Cause& cause : causes) {
    if (const uint64_t count = cause.cases; count > 0) reach.inconclusive[std::string(cause.name.get())] += count;
  }
  return reach;
}

void Board::mark_input_fatal() {
  fatal_inputs[deaths++ % fatal_inputs.size()] = hash_text(input.get());
  if (!step.has_run_corpus()) corpus_fails = true;
}

bool Board::is_fatal(uint64_t input_hash) const {
  const auto known = std::span(fatal_inputs).first(std::min(deaths, fatal_inputs.size()));
  return std::ranges::find(known, input_hash) != known.end();
}

Board* map_board(int descriptor) {
  if (ftruncate(descriptor, sizeof(Board)) != 0) return nullptr;
  void* memory = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<Board*>(memory);
}

void unmap_board(Board* board) { munmap(board, sizeof(Board)); }

}  // namespace shakedown::campaign
