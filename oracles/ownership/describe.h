// Words for blocks and allocation sites, in reports and in signatures.

#pragma once

#include <string>

#include "core/alloc/header.h"

namespace shakedown::ownership {

// "PhiSource", or "Use[]".
std::string type_name(const alloc::Header& block);

// "Splitter::place_phi": no namespaces, parameters or line.
std::string function_name(alloc::Site site);

// "in place_phi at passes/ssa/lower_vars_to_ssa.cpp:88"
std::string describe(alloc::Site site);

// "PhiSource (40 bytes), made in place_phi at ...", with its last move and its end, if any.
std::string describe(const alloc::Header& block);

// The block's own name for itself, such as "block 3". Empty if it has none, or has been freed.
std::string label(const alloc::Header& block);

// "shader > main > Region", from the root down to the block's owner.
std::string chain_of_owners(const alloc::Header& block);

// What a signature knows a block by.
std::string subject(const alloc::Header& block);

}  // namespace shakedown::ownership
