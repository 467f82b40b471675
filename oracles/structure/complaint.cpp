#include "oracles/structure/complaint.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace shakedown::structure {
namespace {

// The lines around the complaint.
std::string excerpt(std::string_view text) {
  constexpr int kLinesBefore = 24;
  constexpr int kLinesAfter = 8;
  size_t begin = std::min(text.find("^^^ "), text.size());
  size_t end = begin;
  for (int line = 0; line <= kLinesBefore && begin != std::string_view::npos && begin > 0; ++line) {
    begin = text.rfind('\n', begin - 1);
  }
  for (int line = 0; line <= kLinesAfter && end != std::string_view::npos; ++line) end = text.find('\n', end + 1);
  begin = begin == std::string_view::npos || begin == 0 ? 0 : begin + 1;
  return std::string(text.substr(begin, std::min(end, text.size() - 1) - begin));
}

}  // namespace

Finding finding_of(const Complaint& complaint, std::string_view printed) {
  return {"structure", complaint.rule, complaint.what,
          fmt::format("The IR is malformed: {}.\n\n{}", complaint.what, excerpt(printed))};
}

}  // namespace shakedown::structure
