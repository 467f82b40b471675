#include "harness/lifetimes/write.h"

#include <initializer_list>
#include <string_view>

#include "harness/utf8.h"

namespace shakedown::lifetimes {
namespace {

// A byte that is no part of a UTF-8 character becomes U+FFFD.
std::string json_string(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = first_character(text).value_or(Utf8Character()).bytes;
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
