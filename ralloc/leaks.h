// The `leak` rule: a root that was made in a pass, was never freed, and is lost at exit.
//
// A check knows when a pass ends but not when it began, and between passes a program makes roots that are meant to
// last. So a check only notes the name of the pass on the new roots, and they are judged at exit.

#pragma once

#include <string_view>

#include "ralloc/call.h"

namespace shakedown::ralloc {

void add_root(const Thread& thread, Block& block);
void remove_root(Block& block);
void replace_root(Block& block, Block& moved);

// Hold the Lock for these. The pass made the thread's roots that are newer than its last check and than `checked`.
void blame_new_roots(Thread& thread, const Block& checked, std::string_view pass);
void report_leaks();

// A child process answers only for its own roots.
void forget_leaks_of_parent();

}  // namespace shakedown::ralloc
