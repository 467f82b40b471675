#include "harness/lifetimes/read.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace shakedown::lifetimes {
namespace {

using nlohmann::json;

constexpr const char* kNoRecord = "is not a record of lifetimes; `shakedown lifetimes record` makes one";

// An object of the file. Asking for a member that is missing, or of the wrong type, throws with its place.
class Entry {
 public:
  Entry(const json& object, std::string place) : object_(object), place_(std::move(place)) {}

  bool has(const char* key) const { return object_.contains(key); }
  uint64_t number(const char* key) const { return member(key, &json::is_number_unsigned, "a count").get<uint64_t>(); }
  std::string text(const char* key) const { return member(key, &json::is_string, "a string").get<std::string>(); }
  std::string text_or_empty(const char* key) const { return has(key) ? text(key) : ""; }
  Amount amount() const { return {number("blocks"), number("bytes"), has("steps") ? number("steps") : 0}; }

  std::vector<Entry> rows(const char* key) const {
    std::vector<Entry> all;
    for (const json& row : member(key, &json::is_array, "a list")) {
      all.emplace_back(row, fmt::format("{}{}[{}].", place_, key, all.size()));
    }
    return all;
  }
  std::vector<Entry> rows_or_none(const char* key) const { return has(key) ? rows(key) : std::vector<Entry>(); }

 private:
  const json& member(const char* key, bool (json::*is_right)() const, const char* what) const {
    if (!has(key)) throw std::invalid_argument(fmt::format("{}{} is missing", place_, key));
    if (!(object_[key].*is_right)()) throw std::invalid_argument(fmt::format("{}{} is not {}", place_, key, what));
    return object_[key];
  }

  const json& object_;
  std::string place_;
};

void read_site(const Entry& entry, Site& site) {
  for (const Entry& row : entry.rows("owners")) site.owners[row.text("owner")] += row.amount();
  for (const Entry& row : entry.rows("lives")) {
    site.lives[{row.text("born"), row.text_or_empty("unreachable"), row.text("freed")}] += row.amount();
  }
  for (const Entry& row : entry.rows_or_none("breaches")) {
    site.breaches[{row.text("rule"), row.text("step")}] += row.amount();
  }
}

Record read_tables(const Entry& file) {
  Record record;
  for (const Entry& row : file.rows("settings")) record.settings[row.text("name")] = row.text_or_empty("value");
  for (const Entry& row : file.rows("inputs")) {
    record.inputs.push_back({row.text_or_empty("name"), row.text_or_empty("digest"), row.text("outcome"),
                             row.text_or_empty("detail"), row.number("peak")});
  }
  for (const Entry& row : file.rows("steps")) {
    record.steps.push_back({row.text("step"), row.number("runs"), row.number("peak"), row.number("live"),
                            row.number("garbage"), row.number("left")});
  }
  for (const Entry& row : file.rows("sites")) read_site(row, record.sites[{row.text("function"), row.text("type")}]);
  record.timeline.input = file.text_or_empty("timeline_of");
  for (const Entry& row : file.rows_or_none("timeline")) {
    record.timeline.points.push_back({row.text("step"), row.number("live"), row.number("garbage")});
  }
  return record;
}

std::string why_not_json(std::string_view text, size_t stopped_at) {
  const size_t end = text.find_last_not_of(" \t\r\n");
  if (end == std::string_view::npos) return "is empty; record it again";
  if (stopped_at > end + 1) return "is cut short; record it again";
  if (!text.contains("\"lifetimes\"")) return kNoRecord;
  return fmt::format("is damaged at line {}", 1 + std::ranges::count(text.substr(0, stopped_at), '\n'));
}

}  // namespace

std::expected<Record, std::string> read_record(std::string_view text) {
  try {
    const json parsed = json::parse(text);
    const Entry file(parsed, "");
    if (!file.has("kind") || parsed["kind"] != "lifetimes") {
      return std::unexpected(kNoRecord);
    }
    if (const uint64_t format = file.number("format"); format > kFormat) {
      return std::unexpected(
          fmt::format("has format {}, and this release reads up to {}; it needs a newer shakedown", format, kFormat));
    }
    return read_tables(file);
  } catch (const json::parse_error& error) {
    return std::unexpected(why_not_json(text, error.byte));
  } catch (const std::exception& error) {
    return std::unexpected(fmt::format("is damaged: {}", error.what()));
  }
}

}  // namespace shakedown::lifetimes
