// The `frozen` rule. A change to a frozen tree goes ahead, as the program needs it to, and is reported at the next
// check of the thread that made it. A plain write is found by comparing the tree with a copy.

#pragma once

#include <cstdint>
#include <string_view>

#include "ralloc/call.h"

namespace shakedown::ralloc {

enum class Trespass : uint8_t { kAllocate, kMoveTo, kMoveFrom, kResize, kFree, kWrite };

void freeze(Block& top);

// For one block that is leaving its frozen tree, or being freed with it.
void thaw(const Thread& thread, Block& block);

void note_trespass(const Call& call, Trespass trespass, const Block& frozen);

// Hold the Lock for these.
void report_trespasses(const Thread& thread, std::string_view pass);
void report_last_trespasses();

}  // namespace shakedown::ralloc
