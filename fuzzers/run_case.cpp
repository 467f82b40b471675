// Runs one case: counts it on the board, and reports its findings.

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <thread>
#include <utility>

#include "core/support/assert.h"
#include "fuzzers/hooks.h"
#include "fuzzers/outside.h"
#include "fuzzers/settings.h"
#include "harness/against/check.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/extensions.h"
#include "harness/findings.h"
#include "harness/pass_runner.h"
#include "passes/rules.h"

namespace shakedown::fuzz {
namespace {

using campaign::Board;

bool is_told_to_stop() {
  while (settings.board->order == Board::Order::kWait) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return settings.board->order == Board::Order::kStop;
}

void obey_campaign() {
  if (is_told_to_stop() || settings.board->order == Board::Order::kFinish) _exit(0);
}

// When a case has allocated more blocks than it has freed, libFuzzer runs it again before it looks for a leak. That run
// is no new case.
class CaseCounter {
 public:
  void begin(uint64_t hash) {
    is_repeat_ = std::exchange(hash_, hash) == hash;
    has_failed_ &= is_repeat_;
    ++(is_repeat_ ? settings.board->heartbeats : settings.board->cases);
  }

  // Counts the result, and says whether it has findings that are yet to be reported.
  bool end(const CheckResult& result) {
    if (!is_repeat_) settings.board->count(result);
    return !result.findings.empty() && !std::exchange(has_failed_, true);
  }

  void count_rules(RuleCounters& rule_counters) const {
    for (size_t index = 0; uint64_t& firings : rule_firings()) {
      if (firings > 0) {
        rule_counters.at(index) = 1;
        if (!is_repeat_) settings.board->rule_firings.at(index) += firings;
        firings = 0;
      }
      ++index;
    }
  }

 private:
  uint64_t hash_ = 0;
  bool is_repeat_ = false;
  bool has_failed_ = false;
};

CaseCounter case_counter;

void report(const Finding& finding, const replay::Case& failing) {
  if (!settings.out) {
    std::string command = program_name() + " repro crash-HASH";
    for (const std::string& fault : failing.faults) command += " --fault " + fault;
    if (failing.against) command += " --against " + replay::shell_word(failing.against->name);
    if (!failing.against && failing.options.passes != campaign::order_in(failing.shader))
      command += " --passes " + to_string(*failing.options.passes);
    fmt::print(stderr, "{}replay, with the file that libFuzzer writes: {}\n", finding.report(failing.file_name()),
               command);
    // By this, -minimize_crash holds to one bug. An outside target's signature changes as its shader shrinks.
    if (!failing.against) fmt::print(stderr, "DEDUP_TOKEN: {}\n", finding.signature());
    // ClusterFuzz names a crash by its assertion and its stack, which is the same for every finding. It takes names
    // that are much alike for one bug, unless they have this mark.
    fail(("FuzzerHash=" + finding.signature()).c_str());
  }
  const auto saved = save_finding(*settings.out, finding, failing, Proof::kSeenOnce);
  if (!saved) give_up(saved.error());
  ++settings.board->findings;
}

// A run of the target and a reduction may both be long, so each step of them tells the campaign that we are alive.
int run_outside_case(std::string_view input) {
  Board& board = *settings.board;
  replay::Case tried = campaign::outside_case(settings.target->info(), input, *settings.against);
  tried.against->name = outside_target_for(*settings.target->outside(), input).name();
  tried.options.on_step = [](std::string_view name) {
    announce_step(name);
    ++settings.board->heartbeats;
  };
  board.input.set(input);
  const CheckResult result = against::examine(tried).result;
  if (!case_counter.end(result)) return result.verdict == Verdict::kPass ? 0 : -1;

  tried.finding = result.findings.front();
  if (!settings.triage) report(*tried.finding, tried);
  const auto should_stop = [&] {
    ++board.heartbeats;
    return is_told_to_stop();
  };
  const auto left = settings.triage->take(tried, {should_stop});
  if (!left) give_up(left.error());
  if (*left == against::Triage::Left::kUnreduced) {
    // A campaign that is resumed runs its corpus first.
    const std::string path =
        fmt::format("{}/corpus/{}/{:016x}", *settings.out, settings.target->info().folder(), hash_text(input));
    if (const Done kept = write_whole_file(path, input); !kept) give_up(kept.error());
  }
  ++board.findings;
  return -1;
}

}  // namespace

static_assert(sizeof(RuleCounters) == std::tuple_size_v<decltype(Board::rule_firings)>);

int run_case(std::string_view input, RuleCounters& rule_counters) {
  obey_campaign();
  Board& board = *settings.board;
  const Target& target = *settings.target;
  const uint64_t hash = hash_text(input);
  // libFuzzer starts with an empty input and a newline, which are not cases.
  if (input.size() <= 1 || board.is_fatal(hash)) return -1;
  case_counter.begin(hash);
  if (settings.against) return run_outside_case(input);

  CheckOptions options = target.options_for(input);
  options.on_step = announce_step;
  if (settings.passes) options.passes = settings.passes;
  board.input.set(input);
  board.passes.set(options.passes ? to_string(*options.passes) : "");
  const CheckResult result = check_comparing_last(
      options, [&](const CheckOptions& each) { return target.language_of(input).check(input, each); });
  announce_step(kFreeStep);

  case_counter.count_rules(rule_counters);
  if (case_counter.end(result)) {
    for (const Finding& finding : result.findings) {
      report(finding, campaign::failing_case(target.info(), input, options, settings.fault_names));
    }
  }
  // The way to each error is what a raw target looks for.
  return result.verdict == Verdict::kPass || (target.info().is_raw && result.findings.empty()) ? 0 : -1;
}

}  // namespace shakedown::fuzz
