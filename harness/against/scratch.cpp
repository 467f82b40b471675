#include "harness/against/scratch.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace shakedown::against {

Scratch::Scratch() : folder_(std::filesystem::absolute(std::filesystem::temp_directory_path() / "shakedown-XXXXXX")) {
  if (mkdtemp(folder_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder_);
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace shakedown::against
