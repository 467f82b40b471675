// Builds and runs a small C program on the checked ralloc, as a user would.

#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

namespace shakedown::ralloc_test {

struct Ending {
  int status;
  std::string out;
  std::string errors;
  std::vector<std::string> findings;  // As in "dangling after fold".
};

class CProgram : public testing::Test {
 protected:
  CProgram();
  ~CProgram() override;

  // `code` follows a prelude that has `Node`, `make_shader`, `make_node` and `RUN(shader, pass)`.
  void build(std::string_view code, const std::string& compiler = SHAKEDOWN_C_COMPILER,
             const std::string& library = kSharedLibrary) const;

  // Wraps `passes` in a main() that makes `shader`, runs `body`, and frees it.
  void build_passes(std::string_view passes, std::string_view body) const;

  Ending run(const std::string& options = "", const std::string& arguments = "") const;
  Ending shell(const std::string& command) const;

  void write(const std::string& name, std::string_view contents) const;
  std::string read(const std::string& name) const;

  static constexpr const char* kSharedLibrary = "'" SHAKEDOWN_BINARY_DIR
                                                "/libshakedown-ralloc.so' "
                                                "'-Wl,-rpath," SHAKEDOWN_BINARY_DIR "'";
  static constexpr const char* kStaticLibrary = "'" SHAKEDOWN_BINARY_DIR "/libshakedown-ralloc.a'";

 private:
  std::string folder_ = testing::TempDir() + "shakedown-XXXXXX";
};

MATCHER(IsSilent, "exits with 0 and prints no error") {
  *result_listener << "the status is " << arg.status << ", after:\n" << arg.errors;
  return arg.status == 0 && arg.errors.empty();
}

inline void PrintTo(const Ending& run, std::ostream* out) { *out << "status " << run.status << "\n" << run.errors; }

template <class... Findings>
testing::Matcher<Ending> Finds(Findings... findings) {
  return testing::AllOf(testing::Field(&Ending::status, 1),
                        testing::Field(&Ending::findings, testing::ElementsAre(findings...)));
}

}  // namespace shakedown::ralloc_test
