// Types with offsets and strides, for buffers: tight or padded, by rows or by columns.

#pragma once

#include <optional>
#include <span>

#include "fuzzers/spirv/module.h"

namespace shakedown::fuzz::spirv {

// A Block whose members have the shapes of `members`, or nothing if one holds a boolean. A uniform block has std140's
// alignments at least, and any other has std430's. With `ends_open`, the last member is a run-time array of its shape.
std::optional<Id> lay_out_block(Module& module, Random& random, std::span<const Id> members, bool is_uniform,
                                bool ends_open);

// Asks for what a buffer needs to hold values of this size.
void require_storage(Module& module, unsigned bits, bool is_uniform);

}  // namespace shakedown::fuzz::spirv
