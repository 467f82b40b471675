// Records shaders that are given as text.

#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/lifetimes/record_files.h"
#include "harness/whole_file.h"

namespace shakedown::test {

class ShaderFolder {
 public:
  ShaderFolder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  ~ShaderFolder() { std::filesystem::remove_all(path_); }
  ShaderFolder(const ShaderFolder&) = delete;
  ShaderFolder& operator=(const ShaderFolder&) = delete;

  // Gives its path.
  std::string add(std::string_view name, std::string_view contents) const {
    const std::filesystem::path file = std::filesystem::path(path_) / name;
    make_folder(file.parent_path()).value();
    write_whole_file(file, contents).value();
    return file;
  }

 private:
  std::string path_ = testing::TempDir() + "shakedown-XXXXXX";
};

inline lifetimes::Record record_of(const std::vector<std::string>& paths, const lifetimes::RecordOptions& options = {},
                                   unsigned jobs = 1) {
  return lifetimes::record_files(paths, options, {jobs}, [](const auto&...) {}).value();
}

}  // namespace shakedown::test
