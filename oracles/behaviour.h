// The behaviour oracle: on the same inputs, a shader writes the same outputs and buffers after a pass as before it.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "oracles/behaviour_options.h"
#include "oracles/finding.h"
#include "oracles/shader_view.h"

namespace shakedown {

class BehaviourOracle {
 public:
  // Looks for inputs on which `original` has a defined run, and records what it writes.
  BehaviourOracle(ShaderView original, const BehaviourOptions& options);
  ~BehaviourOracle();
  BehaviourOracle(const BehaviourOracle&) = delete;
  BehaviourOracle& operator=(const BehaviourOracle&) = delete;

  // Compares a later form of the shader, which is well formed, with the one before. It may be another object, such as a
  // clone, the same shader in the other IR, or what came back from SPIR-V. If they agree, it is the one that the next
  // is compared with.
  std::optional<Finding> check(ShaderView shader);

  // Whether check() would give no finding, and would compare every value that is known. The form is not remembered.
  bool confirms(ShaderView shader);

  // Whether check() would give a finding. Nothing is counted or remembered.
  bool would_object_to(ShaderView shader);

  // A copy of the first form. There is one only if some input gave a defined run.
  ShaderView original() const;

  // Empty if some input gave a defined run; otherwise why none did.
  std::string inconclusive_reason() const;
  std::string inconclusive_cause() const;  // The same with no values in it, as in "undefined behaviour at udiv".

  uint64_t compared() const;
  uint64_t compared_exactly() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace shakedown
