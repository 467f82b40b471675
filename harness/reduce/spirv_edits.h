// The ways in which SPIR-V may be made smaller. Each function lists those of one kind, the most promising first. An
// edit need not keep the module's meaning, and only tries to keep it valid: the validator has the last word.

#pragma once

#include <functional>
#include <vector>

#include "harness/reduce/spirv_module.h"

namespace shakedown::reduce {

// It is made on a copy of the module that it was listed for.
using SpirvEdit = std::function<void(Module&)>;
using SpirvEdits = std::vector<SpirvEdit>;

// Any of these may be made together.
SpirvEdits effect_removals(const Module& module);    // Stores, calls, atomics, barriers and the like.
SpirvEdits preamble_removals(const Module& module);  // Names, decorations, capabilities, modes and entry points.

// These are made one at a time.
SpirvEdits branch_cuts(const Module& module);
SpirvEdits block_merges(const Module& module);
SpirvEdits call_cuts(const Module& module);
SpirvEdits value_replacements(const Module& module);
SpirvEdits member_removals(const Module& module);

}  // namespace shakedown::reduce
