// Shrinks a case that fails against an outside target: its flags and its shader.

#pragma once

#include <string>
#include <vector>

#include "harness/reduce/case.h"

namespace shakedown::against {

// A shader of many expressions is made of pieces that need nothing of each other: in GLSL the lines that are a whole
// block, and in a module of one block the stores to its outputs. This gives a case for each piece that fails alone, and
// for the rest of the shader if that does, so that one bug hides no other. It gives the case itself if there is none.
std::vector<replay::Case> failing_pieces(const replay::Case& failing, const reduce::CaseOptions& options);

// `original` has the finding that it shows. So has the result, under the same signature.
reduce::Reduction shrink(const replay::Case& original, const reduce::CaseOptions& options = {});

}  // namespace shakedown::against
