// A temporary folder, for the files of one run.

#pragma once

#include <string>
#include <string_view>

namespace shakedown::against {

// Throws std::system_error if it cannot be made.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::string& folder() const { return folder_; }
  std::string path(std::string_view name) const { return folder_ + "/" + std::string(name); }

 private:
  std::string folder_;
};

}  // namespace shakedown::against
