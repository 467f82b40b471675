// What a shader writes, as text: the work of `shakedown run`.

#pragma once

#include <string>

#include "oracles/behaviour_options.h"
#include "oracles/interpreter/inputs.h"
#include "oracles/shader_view.h"

namespace shakedown::interpreter {

struct Shown {
  bool defined;
  std::string text;  // With no last newline.
};

// A line for each place that a defined run writes, or else why no run is defined. With `options.buffer` it is one line:
// that buffer's final words in hexadecimal, with `?` for each whose bits are not all known.
Shown show_run(ShaderView shader, const BehaviourOptions& options);

// For a report: how the inputs were drawn, and then a line for each of the first few values that the shader reads.
std::string show_inputs(ShaderView shader, const Inputs& inputs, uint64_t step_budget);

}  // namespace shakedown::interpreter
