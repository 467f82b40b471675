// Outside targets for tests: small scripts that stand for a compiler with one known bug.

#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "harness/against/check.h"
#include "harness/against/scratch.h"

namespace shakedown::against {

inline std::string compute(std::string_view body) {
  return fmt::format("#version 450\nlayout(std430, binding = 0) buffer Data {{ uint w[]; }};\nvoid main() {{\n{}\n}}\n",
                     body);
}

inline replay::Case case_against(std::string target, std::string shader) {
  return {.shader = std::move(shader), .extension = "comp", .against = replay::OutsideTarget{std::move(target), "1"}};
}

// As in "pass", "unsupported: why" and "behaviour wrong-value cmd: detail".
inline std::string told(const CheckResult& result) {
  if (result.findings.empty()) {
    return fmt::format("{}{}{}", name_of(result.verdict), result.reason.empty() ? "" : ": ", result.reason);
  }
  const Finding& finding = result.findings.front();
  return fmt::format("{} {} {}: {}", finding.oracle, finding.rule, finding.pass, finding.detail);
}

inline std::string checked(std::string target, std::string shader) {
  return told(examine(case_against(std::move(target), std::move(shader))).result);
}

class Outside : public testing::Test {
 protected:
  ~Outside() override { setenv("PATH", path_.c_str(), /*replace=*/1); }

  std::string script(std::string_view name, std::string_view body) const {
    const std::string path = scratch_.path(name);
    write_whole_file(path, fmt::format("#!/bin/sh\n{}\n", body)).value();
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  // The script has the input as $1 and the output as $2.
  std::string command(std::string_view body) const {
    return fmt::format("cmd:{} {{in}} {{out}}", replay::shell_word(script("my compiler", body)));
  }

  // Edits the disassembly with sed.
  std::string rewriter(std::string_view edits) const {
    return command(fmt::format(R"(version=$(spirv-dis "$1" | sed -n 's/^; Version: //p')
      spirv-dis "$1" | sed '{}' | spirv-as --target-env "spv$version" -o "$2" -)",
                               edits));
  }

  void put_scripts_on_path() const { setenv("PATH", (scratch_.folder() + ":" + path_).c_str(), /*replace=*/1); }

  Scratch scratch_;
  std::string path_ = std::getenv("PATH");
};

}  // namespace shakedown::against
