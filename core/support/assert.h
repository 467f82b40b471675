// Assertions are for our own mistakes and are on in every build. A mistake in a user's input is a Rejection.

#pragma once

#include <source_location>

namespace shakedown {

[[noreturn]] void fail(const char* what, std::source_location where = std::source_location::current());

}  // namespace shakedown

#define SHAKEDOWN_ASSERT(...) ((__VA_ARGS__) ? static_cast<void>(0) : ::shakedown::fail(#__VA_ARGS__))
