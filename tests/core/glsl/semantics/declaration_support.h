// What the tests of declarations and of linking are written with.

#pragma once

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/pass_runner.h"
#include "tests/support/trees.h"

namespace shakedown::glsl::declarations {

using enum Stage;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

struct Dialect {
  std::string_view version;  // It may go on with the names of extensions, as in "150 ARB_gpu_shader5".
  Stage stage = kVertex;
  Flavour flavour = Flavour::kOpenGl;

  std::string header() const {
    const size_t first = std::min({version.find(" ARB_"), version.find(" EXT_"), version.size()});
    std::string text = "#version " + std::string(version.substr(0, first)) + "\n";
    for (std::string_view rest = version.substr(first); !rest.empty();) {
      const std::string_view name = rest.substr(1, rest.find(' ', 1) - 1);
      text.append("#extension GL_").append(name).append(" : enable\n");
      rest.remove_prefix(name.size() + 1);
    }
    return text;
  }
};

inline Dialect vulkan(Stage stage = kVertex) { return {"450", stage, Flavour::kVulkan}; }

// With the oracles on. The last unit is given an empty `main` if none names one.
inline Expected<Compiled> compile_units(const Dialect& dialect, const std::vector<std::string_view>& units) {
  std::vector<Source> sources;
  sources.reserve(units.size());
  for (const std::string_view unit : units) sources.push_back({"test", dialect.header().append(unit) + "\n"});
  if (std::ranges::none_of(units, [](std::string_view unit) { return unit.contains("main"); })) {
    sources.back().text += "void main() {}\n";
  }
  const CheckOptions options;
  CheckResult result;
  PassRunner runner(options, result);
  Expected<Compiled> compiled = runner.compile(sources, {dialect.stage, dialect.flavour});
  if (runner.has_finding()) throw std::runtime_error(result.findings.front().report("test"));
  return compiled;
}

// Empty, or the message after "compile: ", "link: ", "incomplete: " or "unsupported: ".
inline std::string outcome(const Dialect& dialect, const std::vector<std::string_view>& units) {
  const Expected<Compiled> compiled = compile_units(dialect, units);
  if (!compiled) {
    return (compiled.error().kind == Rejection::Kind::kInvalid ? "compile: " : "unsupported: ") +
           compiled.error().message;
  }
  if (!compiled->link_error) return "";
  return (compiled->link_error->is_incomplete ? "incomplete: " : "link: ") + compiled->link_error->message;
}

inline tree::ShaderPtr linked(const Dialect& dialect, const std::vector<std::string_view>& units) {
  Expected<Compiled> compiled = compile_units(dialect, units);
  if (!compiled || !compiled->shader) throw std::invalid_argument(outcome(dialect, units));
  return std::move(compiled->shader);
}

struct Case {
  Dialect dialect;
  std::string_view text;
  std::string_view error = {};  // A part of the message's first line. Empty if the text is legal.
  std::string_view other_unit = {};
};

inline void expect(std::initializer_list<Case> cases, std::string_view kind = "compile") {
  for (const Case& each : cases) {
    std::vector units = {each.text};
    if (!each.other_unit.empty()) units.push_back(each.other_unit);
    const std::string message = outcome(each.dialect, units);
    SCOPED_TRACE(each.dialect.header().append(each.text));
    if (each.error.empty()) {
      EXPECT_EQ(message, "");
    } else {
      EXPECT_THAT(message, StartsWith(kind));
      EXPECT_THAT(message.substr(0, message.find('\n')), HasSubstr(each.error));
    }
  }
}

// By its own name, or its block's.
inline const tree::Variable& global(const tree::ShaderPtr& shader, std::string_view name) {
  for (const tree::Variable& variable : shader->globals()) {
    if (variable.name.view() == name || variable.type->without_arrays().name.view() == name) return variable;
  }
  throw std::invalid_argument("no global " + std::string(name));
}

}  // namespace shakedown::glsl::declarations
