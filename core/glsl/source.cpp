// Turns a place in a file into the line, column and excerpt of a diagnostic.

#include "core/glsl/source.h"

#include <fmt/format.h>

#include <algorithm>

namespace shakedown::glsl {
namespace {

// A longer line is shown only this far to each side of the caret.
constexpr size_t kExcerptReach = 100;

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// The line, and under it a caret. Tabs are kept, so that the two stay aligned.
std::string excerpt(std::string_view line, size_t column) {
  const size_t first = column - std::min(column, kExcerptReach);
  std::string shown = first > 0 ? "..." : "";
  std::string caret(shown.size(), ' ');
  const size_t last = std::min(line.size(), column + kExcerptReach);
  for (size_t index = first; index < last; ++index) {
    const char byte = line[index];
    if (continues_a_character(byte)) continue;
    shown += byte == '\t' || (byte >= ' ' && byte <= '~') ? byte : '?';
    if (index < column) caret += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("{}{}\n{}^", shown, last < line.size() ? "..." : "", caret);
}

std::string located(Location where, std::string_view severity, std::string_view message) {
  if (where.file == nullptr) return fmt::format("{}: {}", severity, message);
  const std::string_view text = where.file->text.view();
  const std::string_view before = text.substr(0, where.offset);
  const size_t line_start = before.rfind('\n') + 1;
  const size_t column = before.size() - line_start;
  const std::string_view line = text.substr(line_start, text.find('\n', line_start) - line_start);
  return fmt::format("{}:{}:{}: {}: {}\n{}", where.file->path.view(),
                     where.file->first_line + std::ranges::count(before, '\n'), column + 1, severity, message,
                     excerpt(line, column));
}

}  // namespace

std::string diagnostic(Location where, std::string_view message) { return located(where, "error", message); }

void error(Location where, std::string_view message) {
  throw Failure{{Rejection::Kind::kInvalid, diagnostic(where, message)}};
}

void not_supported(Location where, std::string_view what) {
  throw Failure{{Rejection::Kind::kUnsupported, located(where, "not supported", what)}};
}

}  // namespace shakedown::glsl
