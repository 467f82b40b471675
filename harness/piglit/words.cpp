#include "harness/piglit/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/types/float_bits.h"

namespace shakedown::piglit {
namespace {

bool parts_words(char letter) {
  return letter == ' ' || letter == '\t' || letter == ',' || letter == '(' || letter == ')';
}

}  // namespace

Rejection Refusal::in_file(std::string_view path) const {
  const bool is_error = kind == Rejection::Kind::kInvalid;
  return {kind, fmt::format("{}:{}:1: {}{}", path, line, is_error ? "error: " : "", cause)};
}

void malformed(const Line& line, std::string cause) {
  throw Refusal{Rejection::Kind::kInvalid, line.number, std::move(cause)};
}

void lacking(const Line& line, std::string_view what) {
  throw Refusal{Rejection::Kind::kUnsupported, line.number, fmt::format("{} is not supported", what)};
}

void WordReader::skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, parts_words), rest_.end()}; }

std::string_view WordReader::peek() {
  skip_blanks();
  return {rest_.begin(), std::ranges::find_if(rest_, parts_words)};
}

bool WordReader::at_end() { return peek().empty() || rest_.starts_with('#'); }

bool WordReader::at_number() { return peek().find_first_of("+-.0123456789") == 0; }

bool WordReader::accept(std::string_view phrase) {
  skip_blanks();
  if (!rest_.starts_with(phrase.front())) return false;
  WordReader ahead = *this;
  while (!phrase.empty()) {
    const std::string_view wanted = phrase.substr(0, phrase.find(' '));
    phrase.remove_prefix(std::min(wanted.size() + 1, phrase.size()));
    const std::string_view next = ahead.peek();
    if (next.substr(0, next.find_first_of(";#")) != wanted) return false;
    ahead.rest_.remove_prefix(wanted.size());
  }
  rest_ = ahead.rest_;
  return true;
}

void WordReader::expected(std::string_view what) {
  malformed(line_, at_end() ? fmt::format("expected {} before the end of the line", what)
                            : fmt::format("expected {}, found `{}`", what, peek()));
}

std::string_view WordReader::word(std::string_view what) {
  if (at_end()) expected(what);
  const std::string_view next = peek();
  rest_.remove_prefix(next.size());
  return next;
}

double WordReader::real() {
  const std::string text(peek());
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (end == text.c_str()) expected("a number");
  rest_.remove_prefix(end - text.c_str());
  return value;
}

uint64_t WordReader::integer() {
  const std::string text(peek());
  char* end = nullptr;
  errno = 0;
  const uint64_t value = std::strtoull(text.c_str(), &end, 0);
  if (end == text.c_str() || errno != 0) expected("an integer");
  rest_.remove_prefix(end - text.c_str());
  return value;
}

uint32_t WordReader::count(std::string_view what, uint32_t most) {
  WordReader start = *this;
  const uint64_t value = integer();
  if (value > most) start.expected(fmt::format("{} from 0 to {}", what, most));
  return value;
}

uint64_t WordReader::scalar(const Type& type) {
  const bool is_bits = !type.value.is_float() || peek().starts_with("0x");
  return is_bits ? integer() & bit_mask(type.value.bits) : float_to_bits(real(), type.value.bits);
}

}  // namespace shakedown::piglit
