#include "harness/load/glsl_source.h"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "core/support/limits.h"
#include "harness/load/text.h"
#include "harness/whole_file.h"

namespace shakedown {
namespace {

// The 3 of "a.frag:3:7: error: ...".
unsigned line_of(const Rejection& rejection) {
  std::string_view place = std::string_view(rejection.message).substr(0, rejection.message.find(": error: "));
  place = place.substr(0, place.rfind(':'));
  place = place.substr(place.rfind(':') + 1);
  unsigned line = 0;
  std::from_chars(place.begin(), place.end(), line);
  return line;
}

}  // namespace

Expected<glsl::Source> IncludeSearch::operator()(const glsl::Inclusion& inclusion) {
  std::vector<std::filesystem::path> folders(folders_.begin(), folders_.end());
  if (inclusion.is_quoted) folders.insert(folders.begin(), std::filesystem::path(inclusion.includer).parent_path());
  for (const std::filesystem::path& folder : folders) {
    const std::string path = folder / inclusion.name;
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) continue;
    const auto contents = read_whole_file(path, limits::kFileBytes);
    if (!contents) return invalid(contents.error());
    bytes_ += contents->size();
    if (bytes_ > limits::kFileBytes) return unsupported("the included text is past the file size limit");
    Expected<std::string> text = loading::plain_text(path, *contents);
    if (!text) return std::unexpected(text.error());
    return glsl::Source{path, std::move(*text)};
  }
  return invalid(fmt::format("cannot include '{}': no such file", inclusion.name));
}

glsl::ParseOptions parse_options(Stage stage, glsl::Flavour flavour, const LoadOptions& options) {
  return {stage, flavour, options.macros, IncludeSearch(options.include_folders)};
}

Rejection meant_rejection(const Rejection& as_vulkan, const Rejection& as_opengl) {
  // A shader that is unsupported may be legal.
  if (as_vulkan.kind != as_opengl.kind) return as_vulkan.kind == Rejection::Kind::kUnsupported ? as_vulkan : as_opengl;
  return line_of(as_vulkan) > line_of(as_opengl) ? as_vulkan : as_opengl;
}

bool is_past_a_limit(const Rejection& rejection) {
  const std::string_view cause = std::string_view(rejection.message).substr(0, rejection.message.find('\n'));
  return cause.contains(": not supported: ") && !cause.contains(": not supported: the extension ");
}

Rejection rejection_of(const glsl::LinkError& error) {
  if (!error.is_incomplete) return invalid(error.message).error();
  return unsupported("a stage that is spread over several files: " + error.message).error();
}

}  // namespace shakedown
