// What a new run of a case says of its bug.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/replay/case.h"

namespace shakedown::replay {

enum class Outcome : uint8_t { kReproduces, kFailsDifferently, kGone, kCannotJudge };

std::string_view name_of(Outcome outcome);

struct Judgement {
  Outcome outcome;
  std::string why;
  const Finding* finding = nullptr;  // In the result, if it fails in either way.
};

// It is kGone only if the run had every chance to fail as it once did.
Judgement judge(const Case& replayed, const CheckResult& result);

}  // namespace shakedown::replay
