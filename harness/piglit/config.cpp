#include "harness/piglit/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "harness/piglit/lines.h"

namespace shakedown::piglit {
namespace {

// The keys with no flag say what a driver must offer. The shader's own directives choose its language.
struct ConfigKey {
  std::string_view name;
  bool Config::* flag = nullptr;
  std::string_view yes = {};
  std::string_view no = {};
};

constexpr auto kConfigKeys = std::to_array<ConfigKey>({
    {"expect_result", &Config::must_compile, "pass", "fail"},
    {"check_link", &Config::check_link, "true", "false"},
    {"glsl_version"},
    {"require_extensions"},
});

std::string_view without_comment_marks(const Line& line) { return trim(line.text, " \t/*"); }

// Reads one "key: value", and notes its key in `seen`. Gives a complaint, if it has one.
std::optional<std::string> read_entry(std::string_view entry, Config& config, std::vector<std::string_view>& seen) {
  const size_t colon = entry.find(':');
  if (colon == std::string_view::npos) return "expected `key: value` or [end config]";
  const std::string_view name = trim(entry.substr(0, colon));
  const std::string_view value = trim(entry.substr(colon + 1));

  const auto* key = std::ranges::find(kConfigKeys, name, &ConfigKey::name);
  if (key == kConfigKeys.end()) return fmt::format("[config] has no key `{}`", name);
  if (std::ranges::count(seen, name) != 0) return fmt::format("`{}` is given twice", name);
  seen.push_back(name);

  if (key->flag == nullptr) return std::nullopt;
  if (value != key->yes && value != key->no) {
    return fmt::format("`{}` is `{}` or `{}`, not `{}`", name, key->yes, key->no, value);
  }
  config.*key->flag = value == key->yes;
  return std::nullopt;
}

}  // namespace

Expected<std::optional<Config>> find_config(std::string_view path, std::string_view text) {
  if (!text.contains("[config]")) return std::nullopt;
  LineReader lines(text);
  std::optional<Line> opening = lines.next();
  while (opening && without_comment_marks(*opening) != "[config]") opening = lines.next();
  if (!opening) return std::nullopt;

  const auto error = [&](const Line& line, std::string_view message) {
    return invalid(fmt::format("{}:{}:1: error: {}", path, line.number, message));
  };
  Config config;
  std::vector<std::string_view> seen;
  while (const std::optional<Line> line = lines.next()) {
    const std::string_view entry = without_comment_marks(*line);
    if (entry.empty() || entry.starts_with('#')) continue;
    if (entry == "[end config]") {
      if (std::ranges::count(seen, "expect_result") == 0) return error(*opening, "[config] has no `expect_result`");
      return config;
    }
    if (const auto complaint = read_entry(entry, config, seen)) return error(*line, *complaint);
  }
  return error(*opening, "[config] has no [end config]");
}

}  // namespace shakedown::piglit
