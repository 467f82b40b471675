// What tells one bug of an outside target from another. We cannot see inside it, so where it leaves no message, that
// is what the shader is made of: its ingredients. They say much only once the shader has been reduced.

#pragma once

#include <set>
#include <string>
#include <string_view>

#include "harness/against/target.h"
#include "harness/load/load.h"
#include "oracles/finding.h"

namespace shakedown::against {

// Starts the subject of each such finding.
inline constexpr std::string_view kOutsideMark = "outside:";

// Operations by their names in the IR, but "iminmax" or "fminmax" for any min, max or clamp; and "if" and "loop".
using Ingredients = std::set<std::string>;

// All that the shader has.
Ingredients ingredients_of(const Input& input, const LoadOptions& options);

// Those that a finding was signed by.
Ingredients ingredients_of(const Finding& finding);

// Makes the subject, as in "outside: SIGSEGV | iabs ineg". Any earlier ingredients go.
void sign(Finding& finding, const Target& target, const Input& input, const LoadOptions& options);

// The case's finding, with the ingredients of the shader that the case has now.
Finding signed_afresh(const replay::Case& failing);

// With one ingredient that no shader has, so that cases whose reduction was cut short share a folder and hide nothing.
Finding signed_as_unreduced(Finding finding);
bool is_unreduced(const Finding& finding);

// They differ at most in their ingredients.
bool is_same_kind(const Finding& first, const Finding& second);

}  // namespace shakedown::against
