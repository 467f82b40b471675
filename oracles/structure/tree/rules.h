// The rules of the tree IR that can be checked on one expression or one variable. They throw a Complaint.

#pragma once

#include <cstdint>
#include <span>

#include "core/tree/shader.h"

namespace shakedown::structure {

// Its links are sound, and its operands have passed.
void check_expression(const tree::Expression& expression);

// That a place may be assigned to.
void check_target(const tree::Expression& place);

// Whether a local can hold it: it is not void, and has no handle and no run-time array.
bool is_value_type(const Type& type);

// Whether no scalar of a value has a bit set beyond its size. There is one for each.
bool are_bits_of(const Type& type, std::span<const uint64_t> scalars);

void check_global(const tree::Variable& global);
void check_local(const tree::Variable& local);
void check_parameter(const tree::Variable& parameter);

}  // namespace shakedown::structure
