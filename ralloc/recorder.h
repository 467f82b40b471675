// The record of lifetimes, in the format of docs/lifetimes.md. A step is all that a thread does up to a check.

#pragma once

#include <string_view>

#include "ralloc/call.h"
#include "ralloc/finding.h"
#include "ralloc/reach.h"

namespace shakedown::ralloc {

// Whether the options ask for one. The functions after start_recording() are called only then.
extern constinit bool recording;

void start_recording();

void record_birth(const Thread& thread, const Object& object);
void record_resize(const Thread& thread, Block& block);  // It ends a life, and a birth follows.
void record_free(const Thread& thread, Block& top);

// Hold the Lock for these.
void record_breach(const Object& object, Rule rule, std::string_view pass);
void record_trespass(const Cell& frozen, std::string_view pass);
void record_step(const Thread& thread, const Reach& reach, std::string_view pass);
void write_recording();

}  // namespace shakedown::ralloc
