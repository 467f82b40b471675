#include "harness/lifetimes/print_diff.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "harness/lifetimes/words.h"
#include "harness/markup.h"
#include "harness/plural.h"

namespace shakedown::lifetimes {
namespace {

// A forge cuts a long comment short, so the table ends here.
constexpr size_t kMarkdownRows = 100;

// One input that gets further can make hundreds of figures grow, which would bury the changes that can be judged.
constexpr size_t kUnclearShown = 3;

std::vector<const Change*> worth_showing(const Diff& diff) {
  std::vector<const Change*> changes;
  size_t unclear = 0;
  for (const Change& change : diff.changes) {
    if (change.effect != Change::Effect::kUnclear || ++unclear <= kUnclearShown) changes.push_back(&change);
  }
  return changes;
}

std::string_view effect_of(const Change& change) {
  static constexpr auto kNames = std::to_array<std::string_view>({"regression", "unclear", "improvement"});
  return kNames[std::to_underlying(change.effect)];
}

std::string_view kind_of(const Change& change) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"rule", "owner", "outcome", "life", "garbage", "peak"});
  return kNames[std::to_underlying(change.kind)];
}

std::string conclusion_of(const Diff& diff) {
  using enum Change::Effect;
  if (diff.is_identical) return "no difference";
  if (diff.changes.empty()) return fmt::format("no change beyond the tolerance of {:g}%", diff.tolerance);
  return fmt::format("{}, {}{}", count_of(diff.count(kRegression), "regression"),
                     count_of(diff.count(kImprovement), "improvement"),
                     diff.count(kUnclear) == 0 ? "" : fmt::format(", {} unclear", diff.count(kUnclear)));
}

}  // namespace

std::string diff_as_text(const Diff& diff) {
  std::string text;
  for (const Change* shown : worth_showing(diff)) {
    const Change& change = *shown;
    text += fmt::format("{}: {}: {}\n  before  {}\n  after   {}\n\n", effect_of(change), change.title,
                        printable(change.subject), printable(change.before), printable(change.after));
  }
  text += fmt::format("old: {}\nnew: {}\n", printable(diff.before), printable(diff.after));
  for (const std::string& note : diff.notes) text += note + '\n';
  return text + conclusion_of(diff) + '\n';
}

std::string diff_as_markdown(const Diff& diff) {
  std::string text = fmt::format("### Lifetimes: {}\n\n- Old: {}\n- New: {}\n", conclusion_of(diff),
                                 markdown_text(diff.before), markdown_text(diff.after));
  for (const std::string& note : diff.notes) text += fmt::format("- {}\n", note);
  if (!diff.changes.empty()) text += "\n| Effect | Change | Of | Before | After |\n|---|---|---|---|---|\n";
  std::vector<const Change*> rows = worth_showing(diff);
  if (rows.size() > kMarkdownRows) rows.resize(kMarkdownRows);
  for (const Change* row : rows) {
    const Change& change = *row;
    text += fmt::format("| {0}{1}{0} | {2} | {3} | {4} | {5} |\n",
                        change.effect == Change::Effect::kRegression ? "**" : "", effect_of(change), change.title,
                        markdown_text(change.subject), markdown_text(change.before), markdown_text(change.after));
  }
  if (rows.size() == diff.changes.size()) return text;
  return text + fmt::format("\nAnd {} more, which `--json` lists.\n", diff.changes.size() - rows.size());
}

std::string diff_as_json(const Diff& diff) {
  using Json = nlohmann::ordered_json;
  Json changes = Json::array();
  for (const Change& change : diff.changes) {
    Json row = {{"effect", effect_of(change)}, {"kind", kind_of(change)}, {"title", change.title}};
    if (change.site) {
      row["function"] = change.site->function;
      row["type"] = change.site->type;
    }
    row["subject"] = change.subject;
    row["before"] = change.before;
    row["after"] = change.after;
    row["bytes"] = change.bytes;
    changes.push_back(std::move(row));
  }
  return json_line(Json{{"format", 1},
                        {"identical", diff.is_identical},
                        {"tolerance", diff.tolerance},
                        {"regressions", diff.count(Change::Effect::kRegression)},
                        {"improvements", diff.count(Change::Effect::kImprovement)},
                        {"changes", changes},
                        {"notes", diff.notes}});
}

}  // namespace shakedown::lifetimes
