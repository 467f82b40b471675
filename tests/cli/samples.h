// A test's folder that starts as a copy of the frozen files of format 1.

#pragma once

#include <nlohmann/json.hpp>

#include "tests/cli/program.h"

namespace shakedown {

class Samples : public Program {
 protected:
  static constexpr const char* kSamples = SHAKEDOWN_SOURCE_DIR "/tests/formats/1";

  Samples() { std::filesystem::copy(kSamples, folder_, std::filesystem::copy_options::recursive); }

  // The first object that a call prints.
  nlohmann::json first_object(std::string_view arguments) const {
    const Outcome outcome = shakedown(arguments);
    EXPECT_NE(outcome.out, "") << arguments << ": " << outcome.errors;
    return nlohmann::json::parse(outcome.out.substr(0, outcome.out.find('\n')));
  }

  // As lifetimes.json was made, but with no fault planted.
  Outcome record_today() const {
    return shakedown(
        "lifetimes record shaders/sum.comp -DMASK=15u --road own --passes lower_vars_to_ssa,sweep -o today.json");
  }
};

}  // namespace shakedown
