// Whether a language has a feature, and what to tell the user when it has not.

#include "core/glsl/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace shakedown::glsl {
namespace {

constexpr auto kExtensionInfos = std::to_array<ExtensionInfo>({
    {Extension::kNone, "", kNever, kNever},
#define EXTENSION(name, desktop, es) {Extension::name, "GL_" #name, desktop, es},
#include "core/glsl/extensions.def"
#undef EXTENSION
});

std::string version_name(bool is_es, uint16_t version) {
  return fmt::format("GLSL {}{}.{:02}", is_es ? "ES " : "", version / 100, version % 100);
}

}  // namespace

std::span<const ExtensionInfo> all_extensions() { return std::span(kExtensionInfos).subspan(1); }

bool Language::offers(const Since& since) const {
  const uint16_t first = is_es ? since.es : since.desktop;
  if (first != kNever && version >= first) return true;
  return std::ranges::any_of(since.extensions, [&](Extension extension) { return has(extension); });
}

void Language::require(const Since& since, Location where, std::string_view what) const {
  if (offers(since)) return;
  std::vector<std::string> ways;
  if (const uint16_t first = is_es ? since.es : since.desktop; first != kNever) {
    ways.push_back(version_name(is_es, first));
  }
  for (const Extension extension : since.extensions) {
    const ExtensionInfo& info = kExtensionInfos[std::to_underlying(extension)];
    if ((is_es ? info.es : info.desktop) != kNever) ways.emplace_back(info.name);
  }
  if (ways.empty()) error(where, fmt::format("{} is not part of {}", what, name()));
  error(where, fmt::format("{} needs {}", what, fmt::join(ways, " or ")));
}

std::string Language::name() const { return version_name(is_es, version); }

}  // namespace shakedown::glsl
