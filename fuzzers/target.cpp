#include "fuzzers/target.h"

#include <fmt/core.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <list>
#include <thread>

#include "core/support/faults.h"
#include "fuzzers/pass_order.h"
#include "harness/campaign/board.h"
#include "harness/campaign/corpus.h"
#include "harness/findings.h"
#include "harness/pass_runner.h"
#include "harness/pipeline.h"

namespace shakedown::fuzz {
namespace {

using campaign::Board;

constexpr unsigned kFreshPercent = 50;
constexpr unsigned kRandomOrderPercent = 30;
constexpr unsigned kValidatedPercent = 3;
constexpr unsigned kWantedRuns = 2;
constexpr unsigned kAttempts = 8;
constexpr uint64_t kStepBudget = 20'000;

// A step of our own, beside those of a check.
constexpr std::string_view kMutateStep = "mutate";

// What the environment has asked for.
struct Settings {
  std::vector<std::string> fault_names;
  std::list<PlantedFault> faults;
  std::optional<PassList> passes;
  std::optional<std::string> out;
  Board* board = nullptr;
  std::vector<std::string> flags;
  std::vector<char*> arguments;
};

Settings settings;

[[noreturn]] void give_up(std::string_view reason) {
  fmt::print(stderr, "shakedown: {}\n", reason);
  _exit(campaign::kTargetGaveUp);
}

void read_environment() {
  const char* const faults = std::getenv(campaign::kFaultsVariable);
  settings.fault_names = campaign::split_names(faults != nullptr ? faults : "");
  for (const std::string& name : settings.fault_names) {
    const FaultInfo* info = find_fault(name);
    if (info == nullptr) give_up(fmt::format("there is no fault '{}'; `shakedown list faults` names them", name));
    settings.faults.emplace_back(info->fault);
  }
  if (const char* names = std::getenv(campaign::kPassesVariable)) {
    const auto passes = parse_pass_list(names);
    if (!passes) give_up(passes.error());
    settings.passes = *passes;
  }
  if (const char* out = std::getenv(campaign::kOutVariable)) settings.out = out;

  static Board unwatched_board;
  settings.board = &unwatched_board;
  if (const char* const number = std::getenv(campaign::kBoardVariable)) {
    int descriptor = -1;
    std::from_chars(number, number + std::strlen(number), descriptor);
    settings.board = campaign::map_board(descriptor);
  }
  if (settings.board == nullptr) give_up("cannot map the campaign's board");
}

void announce_step(std::string_view name) { settings.board->step.set(name); }

void obey_campaign() {
  while (settings.board->order == Board::Order::kWait) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  if (settings.board->order == Board::Order::kStop) _exit(0);
}

// All that varies from case to case is drawn from the input's hash.
CheckOptions options_for(const Language& language, uint64_t input_hash) {
  Random random(input_hash);
  CheckOptions options = {.passes = settings.passes, .heed_config = false, .on_step = announce_step};
  options.behaviour = {
      .seed = random.below(1 << 16), .wanted_runs = kWantedRuns, .attempts = kAttempts, .step_budget = kStepBudget};
  options.validate_output = random.percent(kValidatedPercent);
  if (!options.passes && random.percent(kRandomOrderPercent)) options.passes = draw_pass_order(random, language.start);
  return options;
}

ReplayOptions replay_options(const CheckOptions& options) {
  ReplayOptions replay = {.faults = settings.fault_names, .seed = options.behaviour.seed};
  if (options.passes) {
    replay.passes.emplace();
    for (const Pass* pass : *options.passes) replay.passes->emplace_back(pass->name);
  }
  return replay;
}

void report(const Finding& finding, const FailingCase& failing) {
  if (!settings.out) {
    const std::string file = fmt::format("shader.{}", failing.extension);
    fmt::print(stderr, "{}replay, with the input saved as {}: {}\n", finding.report(file), file,
               replay_command(file, failing.replay));
    std::abort();
  }
  if (const auto saved = save_finding(*settings.out, finding, failing); !saved) give_up(saved.error());
  ++settings.board->findings;
}

}  // namespace

int initialize(int* argument_count, char*** arguments) {
  read_environment();
  settings.flags = {
      fmt::format("-max_len={}", campaign::kMaxInputBytes),
      // libFuzzer would pile a mutation on one that we have refused.
      "-mutate_depth=1",
      // In a compiler nearly every shader gives some loop a new count, so the corpus would keep them all.
      "-use_counters=0",
      // Each of these takes a fifth of the first minute.
      "-entropic=0",
      "-print_funcs=0",
  };
  settings.arguments = {(*arguments)[0]};
  for (std::string& flag : settings.flags) settings.arguments.push_back(flag.data());
  settings.arguments.insert(settings.arguments.end(), *arguments + 1, *arguments + *argument_count + 1);
  *argument_count = static_cast<int>(settings.arguments.size()) - 1;
  *arguments = settings.arguments.data();
  return 0;
}

int run_case(const Language& language, const uint8_t* data, size_t size) {
  obey_campaign();
  Board& board = *settings.board;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const uint64_t hash = hash_text(input);
  // libFuzzer starts with an empty input and a newline, which are not cases.
  if (size <= 1 || board.is_fatal(hash)) return -1;

  const CheckOptions options = options_for(language, hash);
  const ReplayOptions replay = replay_options(options);
  board.input.set(input);
  board.passes.set(replay.passes ? campaign::join_names(*replay.passes) : "");
  board.seed = replay.seed;
  ++board.cases;
  const CheckResult result = language.check(input, options);
  announce_step(kFreeStep);

  board.compared += result.compared;
  board.compared_exactly += result.compared_exactly;
  if (result.verdict == Verdict::kPass || result.verdict == Verdict::kFinding) ++board.conclusive;
  if (result.verdict == Verdict::kInvalid || result.verdict == Verdict::kUnsupported) ++board.rejected;
  for (const Finding& finding : result.findings) {
    report(finding, {input, campaign::extension_for(input), replay, language.target});
  }
  return result.verdict == Verdict::kPass ? 0 : -1;
}

size_t mutate(const Language& language, uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  settings.board->input.set(input);
  announce_step(kMutateStep);

  Random random(seed);
  std::optional<std::string> mutant;
  const size_t limit = std::max(language.roomy_bytes, size + (size / 16));
  for (int count = random.percent(kFreshPercent) ? 0 : random.one_of({1, 1, 2, 4}); count > 0; --count) {
    std::optional<std::string> next = language.mutate(mutant ? *mutant : input, random.bits());
    if (next && next->size() <= limit) mutant = std::move(next);
  }
  if (!mutant) mutant = language.generate(random.bits());
  // A size of 0 asks libFuzzer to try again.
  return mutant->size() <= capacity ? mutant->copy(reinterpret_cast<char*>(data), capacity) : 0;
}

}  // namespace shakedown::fuzz
