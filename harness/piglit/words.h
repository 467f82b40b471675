// Reads the words and numbers of one line of a script, and refuses a line that lacks them.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/support/rejection.h"
#include "core/types/type.h"
#include "harness/piglit/lines.h"

namespace shakedown::piglit {

// Thrown for a line that is wrong, or that asks for what we lack.
struct Refusal {
  Rejection::Kind kind;
  uint32_t line;
  std::string cause;

  Rejection in_file(std::string_view path) const;
};

[[noreturn]] void malformed(const Line& line, std::string cause);
[[noreturn]] void lacking(const Line& line, std::string_view what);

// Commas and parentheses count as blanks. A number ends where it can, so that `0u` or `1.0;` may close a line.
class WordReader {
 public:
  explicit WordReader(const Line& line) : line_(line), rest_(line.text) {}

  const Line& line() const { return line_; }
  bool at_end();
  bool at_number();

  // Takes these words if they all come next.
  bool accept(std::string_view phrase);

  // `what` names it in the complaint, as in "a type".
  std::string_view word(std::string_view what);
  double real();
  uint64_t integer();  // In C's notation. A negative one wraps.
  uint32_t count(std::string_view what, uint32_t most = UINT32_MAX);

  // The bits of one scalar. A float that is written `0x...` is its bits.
  uint64_t scalar(const Type& type);

  [[noreturn]] void expected(std::string_view what);

 private:
  void skip_blanks();
  std::string_view peek();

  Line line_;
  std::string_view rest_;
};

}  // namespace shakedown::piglit
