#include "harness/campaign/known.h"

#include <fmt/core.h>

#include <sstream>
#include <string_view>

#include "harness/load/plain_text.h"
#include "harness/markup.h"
#include "harness/whole_file.h"

namespace shakedown {
namespace {

constexpr const char* kAfterSignature = " \t,";

// It ends with a hash of four digits.
bool is_signature(std::string_view word) {
  const size_t dash = word.find_last_not_of("0123456789abcdef");
  return dash != std::string_view::npos && word[dash] == '-' && word.size() - dash == 5 && !word.contains('/');
}

}  // namespace

std::expected<KnownFindings, std::string> read_known_findings(const std::string& path) {
  KnownFindings known;
  if (path.empty()) return known;
  const auto contents = read_whole_file(path);
  if (!contents) return std::unexpected(contents.error());
  const Expected<std::string> text = loading::plain_text(path, *contents);
  if (!text) return std::unexpected(text.error().message);

  std::istringstream lines(*text);
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line.erase(0, line.find_first_not_of(" \t"));
    if (line.empty() || line.starts_with('#')) continue;
    const std::string signature = line.substr(0, line.find_first_of(kAfterSignature));
    if (!is_signature(signature)) {
      return std::unexpected(fmt::format("{}:{}: '{}' is not a signature, which is the name of a finding's folder",
                                         path, number, printable(signature)));
    }
    known[signature] = line.erase(0, line.find_first_not_of(kAfterSignature, signature.size()));
  }
  return known;
}

}  // namespace shakedown
