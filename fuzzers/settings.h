// What the process of a target has been asked for. initialize() fills it in, for the other hooks.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/targets.h"
#include "harness/against/triage.h"
#include "harness/campaign/board.h"

namespace shakedown::fuzz {

struct Settings {
  std::optional<Target> target;
  std::vector<std::string> fault_names;
  std::optional<PassList> passes;
  std::optional<std::string> out;
  std::optional<replay::OutsideTarget> against;
  std::optional<against::Triage> triage;
  bool is_minimizing = false;  // A fresh shader that failed would be another case, and perhaps another bug.
  campaign::Board* board = nullptr;
};

extern Settings settings;

inline void announce_step(std::string_view name) { settings.board->step.set(name); }

// Ends the process in a way that is no finding.
[[noreturn]] void give_up(std::string_view reason);

}  // namespace shakedown::fuzz
