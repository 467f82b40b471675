#include "harness/lifetimes/write.h"

#include <array>
#include <bit>
#include <initializer_list>

namespace shakedown::lifetimes {
namespace {

// The length of the UTF-8 character that starts `text`, or 0 if none does.
size_t character_length(std::string_view text) {
  static constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(first));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = first & (0x7fU >> length);
  for (const char letter : text.substr(1, length - 1)) {
    if ((letter & 0xc0) != 0x80) return 0;
    code = code << 6 | (letter & 0x3f);
  }
  return code < kLeast[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

// A member with an empty text is left out.
struct Member {
  Member(const char* name, const std::string& text) : key(name), value(text.empty() ? "" : json_string(text)) {}
  Member(const char* name, uint64_t number) : key(name), value(std::to_string(number)) {}

  const char* key;
  std::string value;
};

std::string members(std::initializer_list<Member> all) {
  std::string text;
  for (const auto& [key, value] : all) {
    if (!value.empty()) text += (text.empty() ? "" : ", ") + json_string(key) + ": " + value;
  }
  return text;
}

// `"key": [...]`, with an object a line. `row` gives the members of each.
template <class Rows, class Row>
std::string table(const std::string& indent, const char* key, const Rows& rows, const Row& row) {
  std::string text = ",\n" + indent + json_string(key) + ": [";
  for (const auto& each : rows) text += (text.back() == '[' ? "\n" : ",\n") + indent + " {" + row(each) + "}";
  return text + "]";
}

std::string site_members(const std::pair<const SiteName, Site>& entry) {
  const auto& [name, site] = entry;
  const auto size = [](const Amount& amount) {
    return ", " + members({{"blocks", amount.blocks}, {"bytes", amount.bytes}});
  };
  std::string text = members({{"function", name.function}, {"type", name.type}});
  text += table("  ", "owners", site.owners,
                [&](const auto& row) { return members({{"owner", row.first}}) + size(row.second); });
  text += table("  ", "lives", site.lives, [&](const auto& row) {
    const auto& [life, amount] = row;
    return members({{"born", life.born}, {"unreachable", life.unreachable}, {"freed", life.freed}}) + size(amount) +
           ", " + members({{"steps", amount.steps}});
  });
  if (site.breaches.empty()) return text;
  return text + table("  ", "breaches", site.breaches, [&](const auto& row) {
           return members({{"rule", row.first.rule}, {"step", row.first.step}}) + size(row.second);
         });
}

}  // namespace

std::string json_string(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = character_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0) {
      quoted += "\xef\xbf\xbd";
    } else if (first < ' ') {
      quoted += {'\\', 'u', '0', '0', kDigits[first >> 4], kDigits[first & 15]};
    } else {
      if (first == '"' || first == '\\') quoted += '\\';
      quoted += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return quoted + '"';
}

std::string write_record(const Record& record) {
  std::string text = "{" + members({{"format", kFormat}, {"kind", std::string("lifetimes")}});
  text += table("", "settings", record.settings,
                [](const auto& row) { return members({{"name", row.first}, {"value", row.second}}); });
  text += table("", "inputs", record.inputs, [](const InputEntry& input) {
    return members({{"name", input.name},
                    {"digest", input.digest},
                    {"outcome", input.outcome},
                    {"detail", input.detail},
                    {"peak", input.peak}});
  });
  text += table("", "steps", record.steps, [](const Step& step) {
    return members({{"step", step.name},
                    {"runs", step.runs},
                    {"peak", step.peak},
                    {"live", step.live},
                    {"garbage", step.garbage},
                    {"left", step.left}});
  });
  text += table("", "sites", record.sites, site_members);
  text += ",\n\"timeline_of\": " + json_string(record.timeline.input);
  text += table("", "timeline", record.timeline.points, [](const Timeline::Point& point) {
    return members({{"step", point.step}, {"live", point.live}, {"garbage", point.garbage}});
  });
  return text + "}\n";
}

}  // namespace shakedown::lifetimes
