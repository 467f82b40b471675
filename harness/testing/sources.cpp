#include "harness/testing/sources.h"

#include <stdexcept>

#include "harness/load/glsl_source.h"
#include "harness/load/load.h"
#include "harness/pass_runner.h"

namespace shakedown::test {
namespace {

constexpr std::string_view kPrelude = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Data { uint w[]; };
#line 1
)";

}  // namespace

const Pass& pass_named(std::string_view name) {
  const Pass* pass = find_pass(name);
  if (pass == nullptr) throw std::invalid_argument("no pass " + std::string(name));
  return *pass;
}

std::string whole_glsl(std::string_view text) {
  return text.contains("#version") ? std::string(text.substr(text.find_first_not_of(" \n")))
                                   : std::string(kPrelude).append(text);
}

std::vector<uint32_t> module_of(std::string_view text, Stage stage) {
  const bool is_assembly = text.contains("OpMemoryModel");
  const std::string source = is_assembly ? std::string(text.substr(text.find_first_not_of(" \n"))) : whole_glsl(text);
  Expected<Words> words = load(is_assembly ? "test.spvasm" : "test." + std::string(name_of(stage)), source);
  if (!words) throw std::invalid_argument(words.error().message);
  return std::move(*words);
}

ssa::ShaderPtr compile(std::string_view text, PassNames passes, Stage stage) {
  const CheckOptions options;
  CheckResult result;
  PassRunner runner(options, result);
  Expected<ssa::ShaderPtr> shader = runner.read(module_of(text, stage), 0);
  if (!shader) throw std::invalid_argument(shader.error().message);
  for (const std::string_view name : passes) runner.run(pass_named(name), **shader);
  if (runner.has_finding()) throw std::runtime_error(result.findings.front().report("test"));
  return std::move(*shader);
}

Expected<glsl::Compiled> checked_compile(std::string_view text, PassNames passes, Stage stage) {
  const glsl::Source source = {"test." + std::string(name_of(stage)), whole_glsl(text) + "\n"};
  return in_either_flavour([&](glsl::Flavour flavour) {
    const CheckOptions options;
    CheckResult result;
    PassRunner runner(options, result);
    Expected<glsl::Compiled> compiled = runner.compile({&source, 1}, parse_options(stage, flavour, {}));
    if (compiled && compiled->shader) {
      for (const std::string_view name : passes) runner.run(pass_named(name), *compiled->shader);
    }
    if (runner.has_finding()) throw std::runtime_error(result.findings.front().report("test"));
    return compiled;
  });
}

tree::ShaderPtr compile_tree(std::string_view text, PassNames passes, Stage stage) {
  Expected<glsl::Compiled> compiled = checked_compile(text, passes, stage);
  if (!compiled) throw std::invalid_argument(compiled.error().message);
  if (compiled->link_error) throw std::invalid_argument(compiled->link_error->message);
  return std::move(compiled->shader);
}

}  // namespace shakedown::test
