#include "harness/load/glsl_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <set>

#include "core/support/limits.h"
#include "harness/load/plain_text.h"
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

// A shader has another path when it is replayed, so an includer that is not known is the shader.
const IncludedFile* find_kept(const std::vector<IncludedFile>& files, const glsl::Inclusion& inclusion) {
  for (const std::string_view includer : {inclusion.includer, std::string_view()}) {
    const auto found = std::ranges::find_if(files, [&](const IncludedFile& file) {
      return file.includer == includer && file.name == inclusion.name && file.is_quoted == inclusion.is_quoted;
    });
    if (found != files.end()) return &*found;
  }
  return nullptr;
}

std::string without_splices_and_comments(std::string_view text) {
  std::string joined;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\\n")) {
      ++at;
    } else {
      joined += text[at];
    }
  }
  std::string code;
  for (size_t at = 0; at < joined.size();) {
    const std::string_view rest = std::string_view(joined).substr(at);
    if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size()) + 2;
    } else if (rest.starts_with("//")) {
      at += std::min(rest.find('\n'), rest.size());
    } else {
      const size_t quoted = rest.front() == '"' ? std::min(rest.find_first_of("\"\n", 1), rest.size()) : 0;
      code += rest.substr(0, quoted + 1);
      at += quoted + 1;
    }
  }
  return code;
}

// The name, still with its opening quote or bracket, if the line is an #include.
std::string_view included_by(std::string_view line) {
  for (const std::string_view token : {"#", "include", ""}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\v\f"), line.size()));
    if (!line.starts_with(token)) return {};
    line.remove_prefix(token.size());
  }
  if (!line.starts_with('"') && !line.starts_with('<')) return {};
  return line.substr(0, line.find(line.front() == '"' ? '"' : '>', 1));
}

}  // namespace

Expected<glsl::Source> IncludeSearch::operator()(const glsl::Inclusion& inclusion) {
  if (included_) {
    if (const IncludedFile* kept = find_kept(*included_, inclusion)) return take(kept->path, kept->contents);
  } else {
    std::vector<std::filesystem::path> folders(folders_.begin(), folders_.end());
    if (inclusion.is_quoted) folders.insert(folders.begin(), std::filesystem::path(inclusion.includer).parent_path());
    std::string name(inclusion.name);
    std::ranges::replace(name, '\\', '/');  // As it is written on Windows.
    for (const std::filesystem::path& folder : folders) {
      const std::string path = folder / name;
      if (std::error_code error; !std::filesystem::is_regular_file(path, error)) continue;
      const auto contents = read_whole_file(path, limits::kFileBytes);
      return contents ? take(path, *contents) : invalid(contents.error());
    }
  }
  return invalid(fmt::format("cannot include '{}': no such file", inclusion.name));
}

Expected<glsl::Source> IncludeSearch::take(const std::string& path, std::string_view contents) {
  bytes_ += contents.size();
  if (bytes_ > limits::kFileBytes) return unsupported("the included text is past the file size limit");
  Expected<std::string> text = loading::plain_text(path, contents);
  if (!text) return std::unexpected(text.error());
  return glsl::Source{path, std::move(*text)};
}

std::vector<IncludedFile> find_included_files(const std::string& path, std::string_view contents,
                                              const LoadOptions& options) {
  std::vector<IncludedFile> files;
  IncludeSearch search(options);
  // Guarded files may include each other by ever longer paths, so each file has one: the first that led to it.
  std::map<std::filesystem::path, std::string> first_paths;
  std::vector<glsl::Source> pending = {{"", loading::plain_text(path, contents).value_or("")}};
  while (!pending.empty()) {
    const glsl::Source includer = std::move(pending.back());
    pending.pop_back();
    const std::string code = without_splices_and_comments(includer.text);
    std::set<std::string_view> names;
    for (const std::string_view line : loading::split(code, "\n")) {
      const std::string_view name = included_by(line);
      if (name.empty() || !names.insert(name).second) continue;
      const bool is_quoted = name.front() == '"';
      const Expected<glsl::Source> found =
          search({name.substr(1), includer.path.empty() ? path : includer.path, is_quoted});
      if (!found) continue;
      const auto [first, is_new] =
          first_paths.emplace(std::filesystem::path(found->path).lexically_normal(), found->path);
      files.push_back({includer.path, std::string(name.substr(1)), is_quoted, first->second, found->text});
      if (is_new) pending.push_back(*found);
    }
  }
  return files;
}

glsl::ParseOptions parse_options(Stage stage, glsl::Flavour flavour, const LoadOptions& options) {
  return {stage, flavour, options.macros, IncludeSearch(options)};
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

bool names_a_limit(const Rejection& rejection) {
  return is_past_a_limit(rejection) || rejection.message.contains(" the limit of ");
}

Expected<glsl::Census> census_of(const glsl::Source& source, Stage stage, const LoadOptions& options) {
  Expected<glsl::Census> census = glsl::take_census(source, parse_options(stage, glsl::Flavour::kVulkan, options));
  if (census || is_past_a_limit(census.error())) return census;
  return glsl::take_census(source, parse_options(stage, glsl::Flavour::kOpenGl, options));
}

Rejection rejection_of(const glsl::LinkError& error) {
  if (!error.is_incomplete) return invalid(error.message).error();
  return unsupported("a stage that is spread over several files: " + error.message).error();
}

}  // namespace shakedown
