#include "harness/shader_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/support/limits.h"
#include "harness/load/load.h"
#include "harness/whole_file.h"

namespace shakedown {

namespace fs = std::filesystem;

std::expected<std::vector<std::string>, std::string> find_shader_files(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    const auto earlier = std::ssize(files);
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
    } else {
      for (fs::recursive_directory_iterator entry(path, error); !error && entry != end(entry); entry.increment(error)) {
        std::error_code broken_link;  // It is reported when the file is read.
        if (is_shader_file(entry->path().native()) && !entry->is_directory(broken_link)) files.push_back(entry->path());
      }
    }
    if (error) return std::unexpected(fmt::format("cannot read {}: {}", path, error.message()));
    if (std::ssize(files) == earlier) return std::unexpected(fmt::format("there is no shader under {}", path));
    std::sort(files.begin() + earlier, files.end());
  }
  return files;
}

std::expected<std::string, std::string> read_shader_file(const std::string& path) {
  return read_whole_file(path, limits::kFileBytes);
}

}  // namespace shakedown
