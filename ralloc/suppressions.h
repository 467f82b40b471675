// Findings that the user has seen and accepts, in a file like those of the sanitizers. Hold the Lock.
//
//   garbage:*cache*                      any call of the stack that made the block
//   dangling:^make_block$+96             only its site, and only this offset
//   escape:* -> ^intern_type$            and any call of the stacks that made and freed the target
//   stale:^ir::Constant$+40-160          words of a C++ class that may hold anything, and all that only they lead to

#pragma once

#include <string>
#include <string_view>

#include "ralloc/finding.h"

namespace shakedown::ralloc {

// A mistake in the file ends the program.
void read_suppressions();

bool is_suppressed(const Finding& finding);

bool has_stale_lines();

// Whether a `stale` line names the holder and the offset.
bool is_stale(const Finding& finding);

// The narrowest line that hides all findings of this rule, site and offset.
std::string suppression_for(const Finding& finding);

// Adds that line to the file that the options name, unless it is there.
void write_suppression(const Finding& finding, std::string_view when);

}  // namespace shakedown::ralloc
