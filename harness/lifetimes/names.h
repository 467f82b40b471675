// Names for sites and types that stay the same when code moves: no file, line, parameter, template argument or number
// of a lambda. They keep their namespaces, since both IRs have a Shader, a Function and a Block.

#pragma once

#include <string>
#include <string_view>

#include "core/alloc/header.h"

namespace shakedown::lifetimes {

// From "bool shakedown::ssa::(anonymous namespace)::Splitter::run(Phi &)" to "ssa::Splitter::run". A lambda has the
// name of the function around it.
std::string stable_function_name(std::string_view signature);

// "ssa::PhiSource", or "ssa::Use[]".
std::string stable_type_name(const alloc::Layout* layout);

}  // namespace shakedown::lifetimes
