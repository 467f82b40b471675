#include "tests/ralloc/c_program.h"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace shakedown::ralloc_test {
namespace {

constexpr std::string_view kPrelude = R"(
#include <assert.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node { struct Node* next; void* data; long value; } Node;

Node* make_shader(void* owner) { return (Node*)rzalloc_size(owner, sizeof(Node)); }
Node* make_node(void* owner) { return (Node*)rzalloc_size(owner, sizeof(Node)); }
void nothing(Node* shader) { (void)shader; }

#define RUN(shader, pass) (pass(shader), shakedown_check(shader, #pass))
)";

}  // namespace

CProgram::CProgram() {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
}

CProgram::~CProgram() { std::filesystem::remove_all(folder_); }

void CProgram::build(std::string_view code, const std::string& compiler, const std::string& library) const {
  write("program.c", std::string(kPrelude) + std::string(code));
  const Ending built =
      shell(compiler + " -g -Wall -Werror '-I" SHAKEDOWN_SOURCE_DIR "/ralloc/include' program.c -x none " + library +
            " -o program");
  if (built.status != 0) throw std::runtime_error(built.errors);
}

void CProgram::build_passes(std::string_view passes, std::string_view body) const {
  build(std::string(passes) + "\nint main(int argc, char** argv) {\n  Node* shader = make_shader(NULL);\n" +
        std::string(body) + "\n  ralloc_free(shader);\n}\n");
}

Ending CProgram::run(const std::string& options, const std::string& arguments) const {
  return shell("SHAKEDOWN_OPTIONS='" + options + "' ./program " + arguments);
}

Ending CProgram::shell(const std::string& command) const {
  const int status = std::system(("cd '" + folder_ + "' && (" + command + ") >.out 2>.errors").c_str());
  Ending result = {WEXITSTATUS(status), read(".out"), read(".errors"), {}};
  constexpr std::string_view kHeadline = "shakedown: finding: ";
  std::istringstream lines(result.errors);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kHeadline)) result.findings.push_back(line.substr(kHeadline.size()));
  }
  return result;
}

void CProgram::write(const std::string& name, std::string_view contents) const {
  std::ofstream(folder_ + "/" + name) << contents;
}

std::string CProgram::read(const std::string& name) const {
  return (std::ostringstream() << std::ifstream(folder_ + "/" + name).rdbuf()).str();
}

}  // namespace shakedown::ralloc_test
