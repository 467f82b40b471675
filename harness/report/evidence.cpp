#include "harness/report/evidence.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/load/word_bytes.h"
#include "harness/plural.h"
#include "harness/reduce/shader.h"
#include "harness/reduce/store.h"
#include "harness/replay/line_diff.h"
#include "harness/replay/scene.h"

namespace shakedown::report {
namespace {

constexpr size_t kMaxLines = 120;
constexpr size_t kMaxBytes = size_t{16} << 10;

Excerpt shader_of(const replay::Case& shown, std::string title) {
  if (shown.extension != "spv") return {std::move(title), "glsl", cut_short(shown.shader)};
  return {std::move(title), "", cut_short(disassemble(words_of(shown.shader)))};
}

void add_scene(const replay::Case& shown, std::vector<Excerpt>& excerpts) {
  const std::string& pass = shown.finding->pass;
  // In a build where it no longer fails, the IR would be that of some innocent run of the pass.
  if (!replay::has_scene(*shown.finding) || replay::find_same_bug(shown, replay::run_case(shown)) == nullptr) return;
  const replay::Scene scene = replay::look_at(shown, pass);
  if (scene.before.empty() || scene.before == scene.after) return;
  if (scene.after.empty()) {
    excerpts.push_back({"IR before " + pass, "", cut_short(scene.before)});
  } else if (pass == kTreeToSsa) {
    excerpts.push_back({"IR after " + pass, "", cut_short(scene.after)});
  } else {
    excerpts.push_back({"IR across " + pass, "diff", cut_short(replay::line_diff(scene.before, scene.after))});
  }
}

}  // namespace

std::string cut_short(std::string_view text) {
  size_t end = 0;
  for (size_t line = 0; line < kMaxLines && end < text.size(); ++line) {
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  }
  const std::string_view shown = text.substr(0, std::min(end, kMaxBytes));
  if (shown.size() == text.size()) return std::string(text);
  const size_t lines_left = std::ranges::count(text.substr(shown.size(), text.size() - shown.size() - 1), '\n') + 1;
  return fmt::format("{}{}... and {}\n", shown, shown.ends_with('\n') ? "" : "\n", count_of(lines_left, "more line"));
}

Done add_evidence(const std::string& folder, Entry& entry) {
  const auto original = replay::load_case(folder);
  if (!original && !original.error().needs_other_version) return std::unexpected(original.error().message);
  if (!original || !original->finding) {
    const std::string why = original ? "Its record names no finding." : original.error().message;
    if (!entry.remark.contains(why)) entry.remark = why;
    return {};
  }
  const std::optional<replay::Case> reduced = reduce::load_reduced(folder);
  const bool is_reduced = reduced && reduced->finding;
  const replay::Case& shown = is_reduced ? *reduced : *original;
  entry.title = fmt::format("{} after {}", shown.finding->rule, shown.finding->pass);
  entry.oracle = shown.finding->oracle;
  entry.detail = cut_short(shown.finding->detail);
  const reduce::Size size = reduce::size_of(shown.file_name(), shown.shader);
  entry.size = count_of(size.count, size.unit);
  entry.excerpts = {shader_of(shown, fmt::format("{}, {}", is_reduced ? "Reduced shader" : "Shader", entry.size))};
  if (entry.group <= Entry::Group::kKnown) add_scene(shown, entry.excerpts);
  entry.command = replay::repro_command(
      fmt::format("findings/{}{}", entry.signature, is_reduced ? "/reduced." + shown.extension : ""), shown);
  // `repro` would plant the recorded faults again.
  if (entry.group == Entry::Group::kFixed && !shown.faults.empty()) entry.command += " --fault none";
  return {};
}

}  // namespace shakedown::report
