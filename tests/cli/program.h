// A folder of one test's own, and a shell in it.

#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "harness/whole_file.h"

namespace shakedown {

inline constexpr std::string_view kLoop = R"(#version 450
layout(std430, binding = 0) buffer Data { uint w[]; };
void main() {
  uint sum = 0u;
  for (uint i = 0u; i < (w[0] & 15u); ++i) sum += i;
  w[1] = sum;
}
)";

struct Outcome {
  int status;
  std::string out;
  std::string errors;
};

class Program : public testing::Test {
 protected:
  Program() {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
    write("loop.comp", kLoop);
  }
  ~Program() override { std::filesystem::remove_all(folder_); }

  void write(std::string_view name, std::string_view contents) const {
    const std::filesystem::path path = std::filesystem::path(folder_) / name;
    make_folder(path.parent_path()).value();
    write_whole_file(path, contents).value();
  }

  std::string read(std::string_view name) const { return read_whole_file(fmt::format("{}/{}", folder_, name)).value(); }

  // A shell command, run in the test's folder with the program on the path.
  Outcome shell(std::string_view command) const {
    const int status = std::system(
        fmt::format("cd '{}' && PATH='{}':$PATH && ({}) >.out 2>.errors", folder_, SHAKEDOWN_BINARY_DIR, command)
            .c_str());
    return {WEXITSTATUS(status), read(".out"), read(".errors")};
  }

  Outcome shakedown(std::string_view arguments) const { return shell(fmt::format("shakedown {}", arguments)); }

  std::string folder_ = testing::TempDir() + "shakedown-XXXXXX";
};

}  // namespace shakedown
