// Finds the operation at which a pass changed a shader's behaviour, by letting it make fewer and fewer of its rewrites.

#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "oracles/behaviour.h"
#include "passes/pass.h"

namespace shakedown {

// `history` is what has changed the oracle's original since, and `guilty` came next and asked for `rewrites` rewrites.
// Empty if no single one is to blame.
std::string guilty_operation(BehaviourOracle& oracle, std::span<const Pass> history, const Pass& guilty,
                             uint64_t rewrites);

}  // namespace shakedown
