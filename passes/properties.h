// Tests for the properties that passes need and establish.

#pragma once

#include <string_view>

#include "core/ssa/shader.h"
#include "passes/pass.h"

namespace shakedown {

// What a pass must leave alone, such as a huge copy, does not count against its property: see ssa/eligibility.h.
bool holds(Property property, const ssa::Shader& shader);

// A phrase such as "no calls".
std::string_view name_of(Property property);

}  // namespace shakedown
