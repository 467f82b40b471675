// What our own front end needs from the harness: the user's macros, the files that a shader includes, and the flavour.

#pragma once

#include <utility>

#include "core/glsl/census.h"
#include "core/glsl/front_end.h"
#include "harness/load/load.h"

namespace shakedown {

// "name" is looked for beside the file that asks, and then, like <name>, in the -I folders. It serves one compilation,
// and refuses more text than one file may hold.
class IncludeSearch {
 public:
  explicit IncludeSearch(const LoadOptions& options) : folders_(options.include_folders), included_(options.included) {}

  Expected<glsl::Source> operator()(const glsl::Inclusion& inclusion);

 private:
  Expected<glsl::Source> take(const std::string& path, std::string_view contents);

  std::vector<std::string> folders_;
  std::optional<std::vector<IncludedFile>> included_;
  size_t bytes_ = 0;
};

// Every file that the shader may include, under any macros. It runs no preprocessor, as that may be what crashes.
std::vector<IncludedFile> find_included_files(const std::string& path, std::string_view contents,
                                              const LoadOptions& options);

glsl::ParseOptions parse_options(Stage stage, glsl::Flavour flavour, const LoadOptions& options);

// Of one shader's rejections in the two flavours, that of the flavour that was meant: the one that got further.
Rejection meant_rejection(const Rejection& as_vulkan, const Rejection& as_opengl);

// Whether our front end refused a shader for its size, and not for an extension. glslang has no such limits, and would
// crash or hang instead.
bool is_past_a_limit(const Rejection& rejection);

// The same, or any limit on glslang's road.
bool names_a_limit(const Rejection& rejection);

// For a shader that our front end could not compile, and so could not measure. load() then confines glslang.
inline LoadOptions for_glslang_alone(LoadOptions options) {
  options.roads = Roads::kGlslang;
  return options;
}

// In Vulkan's flavour, or failing that in OpenGL's.
Expected<glsl::Census> census_of(const glsl::Source& source, Stage stage, const LoadOptions& options);

// Nothing in a file says which flavour it is, so `attempt` is given Vulkan's and then, unless that linked or was past a
// limit, OpenGL's. It gives an Expected of something with a `link_error`.
template <class Attempt>
auto in_either_flavour(const Attempt& attempt) {
  auto as_vulkan = attempt(glsl::Flavour::kVulkan);
  if (as_vulkan ? !as_vulkan->link_error : is_past_a_limit(as_vulkan.error())) return as_vulkan;
  auto as_opengl = attempt(glsl::Flavour::kOpenGl);
  if (as_opengl) return as_opengl;
  if (!as_vulkan) as_vulkan.error() = meant_rejection(as_vulkan.error(), as_opengl.error());
  return as_vulkan;
}

// The verdict on a file that is all there is of its stage.
Rejection rejection_of(const glsl::LinkError& error);

}  // namespace shakedown
