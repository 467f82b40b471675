#include "ralloc/suppressions.h"

#include <fnmatch.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "ralloc/options.h"
#include "ralloc/shared.h"
#include "ralloc/symbols.h"

namespace shakedown::ralloc {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

struct Offsets {
  uint32_t first = 0;
  uint32_t last = 0;
};

// The patterns are globs.
struct Suppression {
  std::optional<Rule> rule;
  bool is_stale = false;
  std::string subject;
  bool is_site_only = false;
  std::optional<Offsets> offsets;
  std::string target;
};

constinit Shared<std::vector<Suppression>> suppressions;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// A pattern matches any part of a name, unless it starts with `^` or ends with `$`. Only `*` is a wildcard.
std::string glob_of(std::string_view pattern) {
  std::string glob = pattern.starts_with('^') ? "" : "*";
  if (glob.empty()) pattern.remove_prefix(1);
  const bool is_closed = pattern.ends_with('$');
  for (const char letter : pattern.substr(0, pattern.size() - (is_closed ? 1 : 0))) {
    if (letter == '?' || letter == '[' || letter == '\\') glob += '\\';
    glob += letter;
  }
  return is_closed ? glob : glob + "*";
}

// From "8" or "40-160".
std::optional<Offsets> parse_offsets(std::string_view text) {
  Offsets offsets;
  std::from_chars_result result = std::from_chars(text.begin(), text.end(), offsets.first);
  offsets.last = offsets.first;
  if (result.ec == std::errc() && result.ptr != text.end() && *result.ptr == '-') {
    result = std::from_chars(result.ptr + 1, text.end(), offsets.last);
  }
  if (result.ec != std::errc() || result.ptr != text.end()) return std::nullopt;
  return offsets;
}

// `place` starts an error message.
Suppression parse_suppression(std::string_view line, const std::string& place) {
  Suppression parsed;
  const size_t colon = line.find(':');
  const std::string_view rule = trimmed(line.substr(0, colon));
  const auto* name = std::ranges::find(kRuleNames, rule);
  parsed.is_stale = rule == "stale";
  if (colon == std::string_view::npos || (name == kRuleNames.end() && rule != "*" && !parsed.is_stale)) {
    refuse(place + "expected RULE:PATTERN, where RULE is dangling, escape, garbage, frozen, leak, stale or *");
  }
  if (name != kRuleNames.end()) parsed.rule = static_cast<Rule>(name - kRuleNames.begin());

  std::string_view subject = line.substr(colon + 1);
  if (const size_t arrow = subject.find(" ->"); arrow != std::string_view::npos) {
    const std::string_view target = trimmed(subject.substr(arrow + 3));
    if (target.empty()) refuse(place + "expected a pattern after `->`");
    if (parsed.is_stale) refuse(place + "a stale field has no target");
    parsed.target = glob_of(target);
    subject = subject.substr(0, arrow);
  }
  subject = trimmed(subject);
  if (const size_t plus = subject.rfind('+'); plus != std::string_view::npos) {
    parsed.offsets = parse_offsets(subject.substr(plus + 1));
    if (parsed.offsets && parsed.offsets->last < parsed.offsets->first) refuse(place + "the offsets are out of order");
    parsed.is_site_only = parsed.offsets || subject.substr(plus) == "+*";
    if (parsed.is_site_only) subject = trimmed(subject.substr(0, plus));
  }
  if (subject.empty()) refuse(place + "expected a pattern after `:`");
  parsed.subject = glob_of(subject);
  return parsed;
}

std::string contents_of(FILE* file) {
  std::string text;
  for (int letter = std::getc(file); letter != EOF; letter = std::getc(file)) text += static_cast<char>(letter);
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

File open_or_refuse(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) refuse("cannot open " + path + ": " + std::strerror(errno));
  return file;
}

bool matches(const std::string& glob, const std::string& name) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; }

bool matches(const std::string& glob, const Frame& frame) {
  return matches(glob, frame.function) || matches(glob, frame.file) || matches(glob, frame.place) ||
         matches(glob, frame.module);
}

bool has_rule_and_offset(const Suppression& line, const Finding& finding) {
  if (line.rule && line.rule != finding.rule) return false;
  if (line.is_stale && finding.rule != Rule::kDangling && finding.rule != Rule::kEscape) return false;
  return !line.offsets ||
         (finding.offset && *finding.offset >= line.offsets->first && *finding.offset <= line.offsets->last);
}

bool hides(const Suppression& line, const Finding& finding, Detail detail) {
  const auto is_in = [&](const Stack* stack, const std::string& glob, bool is_site_only) {
    return stack != nullptr && std::ranges::any_of(frames_of(*stack, detail), [&](const Frame& frame) {
             return (frame.is_site || !is_site_only) && matches(glob, frame);
           });
  };
  const auto is_subject = [&](const std::string& name) { return matches(line.subject, name); };
  return has_rule_and_offset(line, finding) &&
         (std::ranges::any_of(classes_of(finding.first_word), is_subject) ||
          is_in(finding.subject, line.subject, line.is_site_only)) &&
         (line.target.empty() || is_in(finding.target_made, line.target, false) ||
          is_in(finding.target_freed, line.target, false));
}

bool is_hidden(const Finding& finding, bool by_stale_lines) {
  const auto is_hidden_with = [&](Detail detail) {
    return std::ranges::any_of(*suppressions, [&](const Suppression& line) {
      return (line.is_stale || !by_stale_lines) && hides(line, finding, detail);
    });
  };
  return is_hidden_with(Detail::kSymbols) || is_hidden_with(Detail::kFull);
}

}  // namespace

void read_suppressions() {
  // It is made first, so that one file can serve as both.
  if (!options().write_suppressions.empty()) open_or_refuse(for_this_process(options().write_suppressions), "ae");
  const std::string& path = options().suppressions;
  if (path.empty()) return;
  const File file = open_or_refuse(path, "re");
  const std::string text = contents_of(file.get());
  if (std::ferror(file.get()) != 0) refuse("cannot read " + path + ": " + std::strerror(errno));
  size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    const std::string place = path + ":" + std::to_string(++number) + ": ";
    if (!line.empty() && !line.starts_with('#')) suppressions->push_back(parse_suppression(line, place));
  }
}

bool is_suppressed(const Finding& finding) { return is_hidden(finding, false); }

bool has_stale_lines() { return std::ranges::any_of(*suppressions, &Suppression::is_stale); }

bool is_stale(const Finding& finding) { return is_hidden(finding, true); }

std::string suppression_for(const Finding& finding) {
  return name_of(finding.rule) + ":^" + site_of(*finding.subject).function + "$+" +
         (finding.offset ? std::to_string(*finding.offset) : "*");
}

void write_suppression(const Finding& finding, std::string_view when) {
  if (options().write_suppressions.empty()) return;
  const File file = open_or_refuse(for_this_process(options().write_suppressions), "a+e");
  flock(fileno(file.get()), LOCK_EX);  // The processes of a test suite may share the file.
  const std::string text = contents_of(file.get());
  const std::string line = suppression_for(finding);
  if (std::ranges::count(lines_of(text), line) != 0) return;

  std::string comment = "# Seen " + std::string(when);
  if (finding.target_made != nullptr) comment += ", with a target from " + site_of(*finding.target_made).function;
  std::ranges::replace(comment, '\n', ' ');
  const char* gap = text.empty() || text.ends_with('\n') ? "" : "\n";
  std::fseek(file.get(), 0, SEEK_END);
  std::fprintf(file.get(), "%s%s.\n%s\n", gap, comment.c_str(), line.c_str());
}

}  // namespace shakedown::ralloc
