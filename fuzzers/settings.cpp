#include "fuzzers/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "fuzzers/dictionaries.h"
#include "fuzzers/hooks.h"
#include "harness/child_process.h"

namespace shakedown::fuzz {

Settings settings;

namespace {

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

  static campaign::Board unwatched_board;
  settings.board = &unwatched_board;
  if (const char* const number = std::getenv(campaign::kBoardVariable)) {
    int descriptor = -1;
    std::from_chars(number, number + std::strlen(number), descriptor);
    settings.board = campaign::map_board(descriptor);
  }
  if (settings.board == nullptr) give_up("cannot map the campaign's board");
}

void choose_target(std::string_view name) {
  const auto info = target_named(name);
  if (!info) give_up(info.error());
  settings.target.emplace(**info, settings.against.transform([](const replay::OutsideTarget& outside) {
    return against::parse_target(outside.name).value();
  }));
}

std::vector<std::string> default_flags(const TargetInfo& target) {
  std::vector<std::string> flags = {
      // In a compiler nearly every shader gives some loop a new count, so the corpus would keep them all.
      "-use_counters=0",
      // Each of these takes a fifth of the first minute.
      "-entropic=0",
      "-print_funcs=0",
  };
  // To minimise a crash libFuzzer takes the limit from the input, and asserts that there is no other.
  if (!settings.is_minimizing) flags.push_back(fmt::format("-max_len={}", campaign::kMaxInputBytes));
  if (target.is_raw) {
    flags.push_back("-dict=" + dictionary_file(target.name));
  } else {
    flags.emplace_back("-mutate_depth=1");  // libFuzzer would pile a mutation on one that we have refused.
  }
  return flags;
}

}  // namespace

void give_up(std::string_view reason) {
  fmt::print(stderr, "shakedown: {}\n", reason);
  _exit(campaign::kTargetGaveUp);
}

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
  // The first process passes its flags on to those that do the work.
  settings.is_minimizing = std::ranges::any_of(given, [](std::string_view flag) {
    return flag == "-minimize_crash=1" || flag == "-minimize_crash_internal_step=1";
  });

  static std::vector<std::string> words = default_flags(settings.target->info());
  words.insert(words.begin(), given.front());
  words.insert(words.end(), given.begin() + 1, given.end());
  static std::vector<char*> pointers = pointers_to(words);
  *argument_count = static_cast<int>(words.size());
  *arguments = pointers.data();
  return 0;
}

}  // namespace shakedown::fuzz
