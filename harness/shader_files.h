// Finds the shaders that the user's paths stand for.

#pragma once

#include <expected>
#include <span>
#include <string>
#include <vector>

namespace shakedown {

// A file stands for itself, whatever its name; a folder for every shader under it, in order of path. It is an error if
// a path cannot be read, or if a folder holds no shader.
std::expected<std::vector<std::string>, std::string> find_shader_files(std::span<const std::string> paths);

// Reads enough of a file for load() to take it or to refuse it for its size.
std::expected<std::string, std::string> read_shader_file(const std::string& path);

}  // namespace shakedown
