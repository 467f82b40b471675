// How the reader gives up. A Failure is thrown where the fault is seen, learns its place on the way out, and is turned
// into a Rejection before it leaves the reader.

#pragma once

#include <fmt/core.h>

#include <exception>

#include "core/support/rejection.h"

namespace shakedown::spirv::reader {

struct Failure : std::exception {
  explicit Failure(Rejection cause) : rejection(std::move(cause)) {}

  const char* what() const noexcept override { return rejection.message.c_str(); }

  Rejection rejection;
  bool has_place = false;
};

[[noreturn]] void throw_failure(Rejection::Kind kind, fmt::string_view format, fmt::format_args arguments);

// The module breaks a rule of SPIR-V.
template <class... Arguments>
[[noreturn]] void reject(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_failure(Rejection::Kind::kInvalid, format, fmt::make_format_args(arguments...));
}

// The module may be legal, but the core has no such feature, or a limit is passed.
template <class... Arguments>
[[noreturn]] void decline(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_failure(Rejection::Kind::kUnsupported, format, fmt::make_format_args(arguments...));
}

inline void require(bool holds, const char* complaint) {
  if (!holds) reject("{}", complaint);
}

}  // namespace shakedown::spirv::reader
