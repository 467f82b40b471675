#include "fuzzers/hooks.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "core/support/assert.h"
#include "fuzzers/dictionaries.h"
#include "fuzzers/outside.h"
#include "fuzzers/targets.h"
#include "harness/against/check.h"
#include "harness/against/triage.h"
#include "harness/campaign/board.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/extensions.h"
#include "harness/findings.h"
#include "harness/pass_runner.h"
#include "passes/rules.h"

namespace shakedown::fuzz {
namespace {

using campaign::Board;
using campaign::kMutateStep;

// libFuzzer asks for a crossover as often as for a mutation.
constexpr unsigned kCrossoverPercent = 15;
constexpr unsigned kFreshBytesPercent = 2;

// What the environment has asked for.
struct Settings {
  std::optional<Target> target;
  std::vector<std::string> fault_names;
  std::optional<PassList> passes;
  std::optional<std::string> out;
  std::optional<replay::OutsideTarget> against;
  std::optional<against::Triage> triage;
  bool is_minimizing = false;  // A fresh shader that failed would be another case, and perhaps another bug.
  Board* board = nullptr;
  std::vector<std::string> flags;
  std::vector<char*> arguments;
};

Settings settings;

std::string_view text_of(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

size_t hand_over(const std::string& input, std::span<uint8_t> buffer) {
  return input.size() <= buffer.size() ? input.copy(reinterpret_cast<char*>(buffer.data()), buffer.size()) : 0;
}

[[noreturn]] void give_up(std::string_view reason) {
  fmt::print(stderr, "shakedown: {}\n", reason);
  _exit(campaign::kTargetGaveUp);
}

void read_environment() {
  campaign::restore_sanitizer_options();
  const auto faults = campaign::plant_faults_of_environment();
  if (!faults) give_up(faults.error());
  settings.fault_names = *faults;
  if (const char* names = std::getenv(campaign::kPassesVariable)) {
    const auto passes = parse_pass_list(names);
    if (!passes) give_up(passes.error());
    settings.passes = *passes;
  }
  if (const char* out = std::getenv(campaign::kOutVariable)) settings.out = out;
  if (const char* name = std::getenv(campaign::kAgainstVariable)) {
    const auto outside = against::probe(name);
    if (!outside) give_up(outside.error());
    settings.against = *outside;
    if (settings.out) settings.triage.emplace(*settings.out);
  }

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

bool is_told_to_stop() {
  while (settings.board->order == Board::Order::kWait) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return settings.board->order == Board::Order::kStop;
}

void obey_campaign() {
  if (is_told_to_stop() || settings.board->order == Board::Order::kFinish) _exit(0);
}

void choose_target(std::string_view name) {
  const TargetInfo* info = find_target(name);
  if (info == nullptr) give_up(fmt::format("there is no target '{}'; `shakedown list targets` names them", name));
  settings.target.emplace(*info, settings.against.transform([](const replay::OutsideTarget& outside) {
    return against::parse_target(outside.name).value();
  }));
}

void count_rules(RuleCounters& rule_counters) {
  for (size_t index = 0; uint64_t& firings : rule_firings()) {
    if (firings > 0) {
      rule_counters.at(index) = 1;
      settings.board->rule_firings.at(index) += std::exchange(firings, 0);
    }
    ++index;
  }
}

void report(const Finding& finding, const replay::Case& failing) {
  if (!settings.out) {
    std::string command = program_name() + " repro crash-HASH";
    for (const std::string& fault : failing.faults) command += " --fault " + fault;
    if (failing.against) command += " --against " + replay::shell_word(failing.against->name);
    if (!failing.against && failing.options.passes != campaign::order_in(failing.shader))
      command += " --passes " + to_string(*failing.options.passes);
    fmt::print(stderr, "{}replay, with the file that libFuzzer writes: {}\n", finding.report(failing.file_name()),
               command);
    // ClusterFuzz names a crash by its assertion and its stack, which is the same for every finding. It takes names
    // that are much alike for one bug, unless they have this mark.
    fail(("FuzzerHash=" + finding.signature()).c_str());
  }
  if (const auto saved = save_finding(*settings.out, finding, failing); !saved) give_up(saved.error());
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
  ++board.cases;
  const CheckResult result = against::examine(tried).result;
  board.count(result);
  if (result.findings.empty()) return result.verdict == Verdict::kPass ? 0 : -1;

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

std::optional<std::string_view> target_in(std::span<char* const> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(campaign::kTargetFlag)) return argument.substr(campaign::kTargetFlag.size());
  }
  return std::nullopt;
}

int initialize(std::string_view target, int* argument_count, char*** arguments) {
  read_environment();
  const std::span given(*arguments, *argument_count);
  choose_target(target);
  settings.is_minimizing =
      std::ranges::any_of(given, [](std::string_view flag) { return flag == "-minimize_crash_internal_step=1"; });
  settings.flags = {
      fmt::format("-max_len={}", campaign::kMaxInputBytes),
      // In a compiler nearly every shader gives some loop a new count, so the corpus would keep them all.
      "-use_counters=0",
      // Each of these takes a fifth of the first minute.
      "-entropic=0",
      "-print_funcs=0",
  };
  if (settings.target->info().is_raw) {
    settings.flags.push_back("-dict=" + dictionary_file(target));
  } else {
    settings.flags.emplace_back("-mutate_depth=1");  // libFuzzer would pile a mutation on one that we have refused.
  }
  settings.arguments = {(*arguments)[0]};
  for (std::string& flag : settings.flags) settings.arguments.push_back(flag.data());
  settings.arguments.insert(settings.arguments.end(), *arguments + 1, *arguments + *argument_count + 1);
  *argument_count = static_cast<int>(settings.arguments.size()) - 1;
  *arguments = settings.arguments.data();
  return 0;
}

int run_case(std::span<const uint8_t> bytes, RuleCounters& rule_counters) {
  obey_campaign();
  Board& board = *settings.board;
  const Target& target = *settings.target;
  const std::string_view input = text_of(bytes);
  // libFuzzer starts with an empty input and a newline, which are not cases.
  if (input.size() <= 1 || board.is_fatal(hash_text(input))) return -1;
  if (settings.against) return run_outside_case(input);

  CheckOptions options = target.options_for(input);
  options.on_step = announce_step;
  if (settings.passes) options.passes = settings.passes;
  board.input.set(input);
  board.passes.set(options.passes ? to_string(*options.passes) : "");
  ++board.cases;
  const CheckResult result = target.language_of(input).check(input, options);
  announce_step(kFreeStep);

  board.count(result);
  count_rules(rule_counters);
  for (const Finding& finding : result.findings) {
    report(finding, campaign::failing_case(target.info(), input, options, settings.fault_names));
  }
  // The way to each error is what a raw target looks for.
  return result.verdict == Verdict::kPass || (target.info().is_raw && result.findings.empty()) ? 0 : -1;
}

size_t mutate(std::span<uint8_t> buffer, size_t size, unsigned seed, ByteMutator mutate_bytes) {
  const Target& target = *settings.target;
  // To minimise a crash, libFuzzer allows the result one byte less than the input has.
  const std::string_view input = text_of({buffer.data(), size});
  settings.board->input.set(input);
  announce_step(kMutateStep);
  Random random(seed);
  if (!target.info().is_raw) {
    return hand_over(settings.is_minimizing ? target.vary(input, random).value_or("") : target.mutate(input, random),
                     buffer);
  }
  if (!settings.is_minimizing && (size <= 1 || random.percent(kFreshBytesPercent))) {
    return hand_over(target.generate(random), buffer);
  }
  // With no bound, libFuzzer soon makes inputs of copies of themselves.
  const size_t mutated = mutate_bytes(buffer.data(), size, std::min(buffer.size(), size + 256));
  return target.info().reads == TargetInfo::kSpirv ? mutated - (mutated % sizeof(uint32_t)) : mutated;
}

size_t cross(std::span<const uint8_t> first, std::span<const uint8_t> second, std::span<uint8_t> child, unsigned seed) {
  Random random(seed);
  if (settings.target->info().is_raw || !random.percent(kCrossoverPercent)) return 0;
  settings.board->input.set(text_of(first));
  announce_step(kMutateStep);
  return hand_over(settings.target->cross(text_of(first), text_of(second), random).value_or(""), child);
}

}  // namespace shakedown::fuzz
