#include "tests/support/trees.h"

#include <stdexcept>

#include "core/tree/print.h"
#include "harness/load/glsl_source.h"
#include "harness/pass_runner.h"
#include "harness/sampler_indices.h"
#include "oracles/interpreter/show.h"

namespace shakedown::test {
namespace {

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

}  // namespace

tree::ShaderPtr compile_tree(std::string_view text, PassNames passes, Stage stage) {
  Expected<glsl::Compiled> compiled = checked_compile(text, passes, stage);
  if (!compiled) throw std::invalid_argument(compiled.error().message);
  if (compiled->link_error) throw std::invalid_argument(compiled->link_error->message);
  return std::move(compiled->shader);
}

Checked run_checked(const tree::ShaderPtr& shader, std::string_view pass) {
  return checked_step(
      *shader,
      [&](PassRunner& runner) {
        return pass == kTreeToSsa ? runner.tree_to_ssa(*shader) != nullptr : runner.run(pass_named(pass), *shader);
      },
      [&] { return to_string(*shader); });
}

std::string error_of(std::string_view text, Stage stage) {
  const Expected<glsl::Compiled> compiled = checked_compile(text, {}, stage);
  if (!compiled) return compiled.error().message;
  const auto error = compiled->shader ? sampler_index_error(*compiled->shader) : compiled->link_error;
  return error ? error->message : "";
}

std::string words_after(const tree::ShaderPtr& shader, std::vector<uint32_t> input) {
  return interpreter::show_run(*shader, {.buffer = std::move(input)}).text;
}

std::vector<std::string> operations(const tree::ShaderPtr& shader) {
  std::vector<std::string> names;
  for (const tree::Node* node : all<tree::Node>(shader)) {
    const auto* operation = node->as<tree::Operation>();
    names.emplace_back(operation != nullptr ? operation->info().name : name_of(node->kind()));
  }
  return names;
}

}  // namespace shakedown::test
