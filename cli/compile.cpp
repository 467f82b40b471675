// `shakedown compile` and `shakedown run`, which use the compiler with no oracle around it.

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/spirv/reader.h"
#include "core/spirv/writer.h"
#include "core/ssa/print.h"
#include "harness/load/link.h"
#include "harness/shader_files.h"
#include "oracles/interpreter/show.h"

namespace shakedown::cli {
namespace {

using Shaders = std::vector<ssa::ShaderPtr>;

ExitStatus rejected(const Arguments& arguments, const Rejection& rejection) {
  fmt::print(stderr, "{}", verdict_line(arguments.paths[0], verdict_of(rejection), rejection.message));
  return ExitStatus::kRejected;
}

// One shader for each entry point. An error has been printed.
std::expected<Shaders, ExitStatus> compile_file(const Arguments& arguments, const std::optional<PassList>& passes) {
  const auto contents = read_shader_file(arguments.paths[0]);
  if (!contents) return std::unexpected(wrong_call(contents.error()));
  const Expected<Words> words = load(arguments.paths[0], *contents, arguments.load);
  const auto names = words ? spirv::entry_point_names(*words) : std::unexpected(words.error());
  if (!names) return std::unexpected(rejected(arguments, names.error()));

  Shaders shaders;
  while (shaders.size() < names->size()) {
    Expected<ssa::ShaderPtr> shader = spirv::read(*words, shaders.size());
    if (!shader) return std::unexpected(rejected(arguments, shader.error()));
    run_unchecked(passes, **shader);
    shaders.push_back(std::move(*shader));
  }
  return shaders;
}

// Not written beside the path and renamed, as the path may be a device or a pipe.
ExitStatus write_output(const std::string& path, std::string_view bytes) {
  if (path.empty() || path == "-") {
    fmt::print("{}", bytes);
    return ExitStatus::kClean;
  }
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (file.fail()) return wrong_call(fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  return ExitStatus::kClean;
}

ExitStatus write_spirv(const Arguments& arguments, const Shaders& shaders) {
  std::vector<Words> modules;
  for (const ssa::ShaderPtr& shader : shaders) modules.push_back(spirv::write(*shader));
  const Expected<Words> words = link_modules(modules);
  if (!words) return rejected(arguments, words.error());
  if (arguments.out.empty() && isatty(STDOUT_FILENO) != 0) return write_output("", disassemble(*words));
  return write_output(arguments.out, {reinterpret_cast<const char*>(words->data()), std::span(*words).size_bytes()});
}

}  // namespace

ExitStatus compile(const Arguments& arguments) {
  const auto shaders = compile_file(arguments, arguments.passes);
  if (!shaders) return shaders.error();
  if (arguments.emit == "spirv") return write_spirv(arguments, *shaders);
  std::string text;
  for (const ssa::ShaderPtr& shader : *shaders) text += (text.empty() ? "" : "\n") + to_string(*shader);
  return write_output(arguments.out, text);
}

ExitStatus run(const Arguments& arguments) {
  const auto shaders = compile_file(arguments, arguments.passes.value_or(PassList{}));
  if (!shaders) return shaders.error();
  for (const ssa::ShaderPtr& shader : *shaders) {
    if (shaders->size() > 1) fmt::print("{} {}:\n", name_of(shader->stage()), shader->entry_point().name());
    const auto [defined, text] =
        interpreter::show_run(*shader, {.seed = arguments.seed.value_or(0), .buffer = arguments.input});
    if (defined) {
      fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
      continue;
    }
    fmt::print(stderr, "{}", verdict_line(arguments.paths[0], Verdict::kInconclusive, text));
    if (!arguments.input) continue;
    // Nothing about such a run is defined, its earlier stores included.
    for (size_t word = 0; word < arguments.input->size(); ++word) fmt::print("{}?", word == 0 ? "" : " ");
    fmt::print("\n");
  }
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
