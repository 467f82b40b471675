// Why an input cannot be compiled.

#pragma once

#include <cstdint>
#include <expected>
#include <string>

namespace shakedown {

struct Rejection {
  enum class Kind : uint8_t {
    kInvalid,      // Not a legal shader.
    kUnsupported,  // Legal, but it uses a feature that the core lacks, or is past a limit.
  };

  Kind kind;
  std::string message;  // The cause, and the place: a line and column, or a word offset.
};

template <class T>
using Expected = std::expected<T, Rejection>;

inline std::unexpected<Rejection> invalid(std::string message) {
  return std::unexpected(Rejection{Rejection::Kind::kInvalid, std::move(message)});
}

inline std::unexpected<Rejection> unsupported(std::string message) {
  return std::unexpected(Rejection{Rejection::Kind::kUnsupported, std::move(message)});
}

}  // namespace shakedown
