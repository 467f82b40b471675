// `shakedown compile` and `shakedown run`, which use the compiler with no oracle around it.

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/spirv/writer.h"
#include "core/ssa/print.h"
#include "core/tree/print.h"
#include "harness/compile_file.h"
#include "harness/lifetimes/owners.h"
#include "harness/load/link.h"
#include "harness/load/word_bytes.h"
#include "harness/shader_files.h"
#include "oracles/interpreter/show.h"

namespace shakedown::cli {
namespace {

using Shaders = std::vector<ssa::ShaderPtr>;

ExitStatus rejected(const Arguments& arguments, const Rejection& rejection) {
  fmt::print(stderr, "{}", verdict_line(arguments.paths[0], verdict_of(rejection), rejection.message));
  return ExitStatus::kRejected;
}

// An error has been printed.
std::expected<Input, ExitStatus> read_input(const Arguments& arguments) {
  const auto contents = read_shader_file(arguments.paths[0]);
  if (!contents) return std::unexpected(wrong_call(contents.error()));
  Expected<Input> input = identify(arguments.paths[0], *contents, arguments.load);
  if (!input) return std::unexpected(rejected(arguments, input.error()));
  return std::move(*input);
}

// Why the shader cannot be a tree at the end of these passes; empty if it can.
std::string why_no_tree(const Input& input, const Arguments& arguments) {
  if (input.kind != Input::Kind::kGlsl) return "only GLSL has a tree IR";
  if (arguments.load.roads == Roads::kGlslang) return "glslang's road has no tree IR";
  for (const Pass* pass : arguments.passes.value_or(PassList())) {
    if (pass->on_tree == nullptr) return fmt::format("there is no tree IR after {}", pass->name);
  }
  return "";
}

ExitStatus write_spirv(const Arguments& arguments, const Shaders& shaders) {
  std::vector<Words> modules;
  for (const ssa::ShaderPtr& shader : shaders) modules.push_back(spirv::write(*shader));
  const Expected<Words> words = link_modules(modules);
  if (!words) return rejected(arguments, words.error());
  if (arguments.out.empty() && isatty(STDOUT_FILENO) != 0) return write_output("", disassemble(*words));
  return write_output(arguments.out, bytes_of(*words));
}

void print_run(const Arguments& arguments, ShaderView shader) {
  const auto [defined, text] =
      interpreter::show_run(shader, {.seed = arguments.seed.value_or(0), .buffer = arguments.input});
  if (defined) return fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  fmt::print(stderr, "{}", verdict_line(arguments.paths[0], Verdict::kInconclusive, text));
  if (!arguments.input) return;
  // Nothing about such a run is defined, its earlier stores included.
  for (size_t word = 0; word < arguments.input->size(); ++word) fmt::print("{}?", word == 0 ? "" : " ");
  fmt::print("\n");
}

}  // namespace

ExitStatus compile(const Arguments& arguments) {
  const auto input = read_input(arguments);
  if (!input) return input.error();
  if (arguments.emit == "tree") {
    if (const std::string why = why_no_tree(*input, arguments); !why.empty()) return wrong_call("--emit tree: " + why);
    const Expected<tree::ShaderPtr> tree = compile_to_tree(*input, arguments.load, arguments.passes);
    return tree ? write_output(arguments.out, to_string(**tree)) : rejected(arguments, tree.error());
  }
  const bool emits_owners = arguments.emit == "owners";
  if (emits_owners && arguments.passes && why_no_tree(*input, arguments).empty()) {
    if (const Expected<tree::ShaderPtr> tree = compile_to_tree(*input, arguments.load, arguments.passes)) {
      return write_output(arguments.out, lifetimes::owners_report(**tree));
    }
  }
  const Expected<Shaders> shaders = compile_to_ssa(*input, arguments.load, arguments.passes);
  if (!shaders) return rejected(arguments, shaders.error());
  if (arguments.emit == "spirv") return write_spirv(arguments, *shaders);
  std::string text;
  for (const ssa::ShaderPtr& shader : *shaders) {
    text += (text.empty() ? "" : "\n") + (emits_owners ? lifetimes::owners_report(*shader) : to_string(*shader));
  }
  return write_output(arguments.out, text);
}

ExitStatus run(const Arguments& arguments) {
  const auto input = read_input(arguments);
  if (!input) return input.error();
  const PassList passes = arguments.passes.value_or(PassList());
  if (why_no_tree(*input, arguments).empty()) {
    if (const Expected<tree::ShaderPtr> tree = compile_to_tree(*input, arguments.load, passes)) {
      print_run(arguments, **tree);
      return ExitStatus::kClean;
    }
  }
  const Expected<Shaders> shaders = compile_to_ssa(*input, arguments.load, passes);
  if (!shaders) return rejected(arguments, shaders.error());
  for (const ssa::ShaderPtr& shader : *shaders) {
    if (shaders->size() > 1) fmt::print("{} {}:\n", name_of(shader->stage()), shader->entry_point().name());
    print_run(arguments, *shader);
  }
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
