// The search for inputs on which a shader has a defined run that is worth comparing.

#pragma once

#include <string>
#include <vector>

#include "oracles/behaviour_options.h"
#include "oracles/interpreter/interpreter.h"

namespace shakedown::interpreter {

struct Trial {
  Inputs inputs;
  Run run;
};

struct Trials {
  std::vector<Trial> defined;  // At most `wanted_runs`, starting with one that writes much that is known.
  std::string why_none;
  std::string cause = {};  // The same with no values in it.
};

// The trials refer to `options.buffer`.
Trials find_defined_runs(Interpreter& interpreter, ShaderView shader, const BehaviourOptions& options);

}  // namespace shakedown::interpreter
