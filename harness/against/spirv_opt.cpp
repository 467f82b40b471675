// The spirv-opt target. A finding is narrowed to the last pass of the shortest start of the list that shows one.

#include "harness/against/spirv_opt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string_view>
#include <utility>

#include "harness/against/job.h"
#include "harness/against/scratch.h"
#include "harness/load/text.h"
#include "harness/load/word_bytes.h"

namespace shakedown::against {
namespace {

constexpr auto kRecipes = std::to_array<std::string_view>({"-O", "-Os", "--legalize-hlsl"});

// The starts of the flags that are no pass.
constexpr auto kOptimizerOptions = std::to_array<std::string_view>({
    "--before-hlsl-legalization",
    "--loop-peeling-threshold",
    "--max-id-bound",
    "--preserve-",
    "--print-all",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-",
    "--target-env",
    "--time-report",
    "--validate-after-all",
    "--workgroup-scalar-block-layout",
});

// The starts of the passes that are there to change a shader's values or its interface.
constexpr auto kPassesThatChangeMeaning = std::to_array<std::string_view>({
    "--convert-to-sampled-image",
    "--descriptor-",
    "--resolve-binding-conflicts",
    "--set-spec-const-default-value",
    "--split-combined-image-sampler",
    "--struct-packing",
    "--switch-descriptorset",
});

constexpr std::string_view kEmptyShader = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpReturn
OpFunctionEnd
)";

std::expected<Ending, std::string> run_on_empty_shader(const std::string& program, CommandLine flags) {
  const Scratch scratch;
  Words module = load("empty.spvasm", kEmptyShader).value();
  module[1] = 0x00010000;  // Every --target-env takes SPIR-V 1.0.
  const Done written = write_whole_file(scratch.path("input.spv"), bytes_of(module));
  if (!written) return std::unexpected(written.error());
  flags.insert(flags.begin(), program);
  flags.insert(flags.end(), {scratch.path("input.spv"), "-o", scratch.path("output.spv")});
  return run_program(std::move(flags), {});
}

// The recipes change from release to release, so the program is asked.
std::vector<CommandLine> passes_of_recipe(const std::string& program, const std::string& recipe) {
  constexpr std::string_view kHeading = "; IR before pass ";
  static std::map<std::string, std::vector<CommandLine>> known;
  std::vector<CommandLine>& passes = known[program + recipe];
  if (!passes.empty()) return passes;
  const std::string output = run_on_empty_shader(program, {recipe, "--print-all"}).value_or(Ending()).output;
  for (const std::string_view line : loading::split(output, "\r\n")) {
    if (line.starts_with(kHeading)) passes.push_back({fmt::format("--{}", line.substr(kHeading.size()))});
  }
  if (passes.empty()) passes.push_back({recipe});
  return passes;
}

// It names a folder, so it has nothing but letters, digits and hyphens.
std::string pass_name(std::string_view flag) {
  flag.remove_prefix(std::min(flag.find_first_not_of('-'), flag.size()));
  const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-'; };
  return {flag.begin(), std::ranges::find_if_not(flag, is_in_name)};
}

bool changes_meaning(const CommandLine& pass) {
  return std::ranges::any_of(kPassesThatChangeMeaning,
                             [&](std::string_view start) { return pass.front().starts_with(start); });
}

Outcome run_optimizer(const Job& job, const OptimizerFlags& flags, const Words& module) {
  CommandLine arguments = flags.words();
  // As our own validator does, it then allows what some device may.
  arguments.insert(arguments.end(), {"--scalar-block-layout", "{in}", "-o", "{out}"});
  return job.transform(arguments, module);
}

// A pass that changes the meaning runs alone, and its output is the reference for the passes after it.
Outcome optimize(const Job& job, const OptimizerFlags& flags, Words module) {
  OptimizerFlags part = flags;
  for (auto first = flags.passes.begin();;) {
    const auto change = std::find_if(first, flags.passes.end(), changes_meaning);
    const bool is_change = change == first && first != flags.passes.end();
    const auto last = is_change ? first + 1 : change;
    part.passes.assign(first, last);
    Outcome outcome = run_optimizer(job, part, module);
    const auto is_of_behaviour = [](const Finding& finding) { return finding.oracle == "behaviour"; };
    if (is_change && std::erase_if(outcome.result.findings, is_of_behaviour) > 0) outcome.result.settle();
    if (last == flags.passes.end() || !outcome.result.findings.empty() || outcome.made.empty()) return outcome;
    module = std::move(outcome.made);
    first = last;
  }
}

}  // namespace

OptimizerFlags::OptimizerFlags(const CommandLine& flags) {
  CommandLine* last = &options;
  for (const std::string& word : flags) {
    const auto begins_word = [&](std::string_view start) { return word.starts_with(start); };
    if (word.starts_with('-'))
      last = std::ranges::any_of(kOptimizerOptions, begins_word) ? &options : &passes.emplace_back();
    last->push_back(word);
  }
  if (flags.empty()) passes = {{"-O"}};
}

void OptimizerFlags::spell_out_recipes(const std::string& program) {
  for (const CommandLine& pass : std::exchange(passes, {})) {
    const bool is_recipe = std::ranges::count(kRecipes, pass.front()) != 0;
    for (const CommandLine& part : is_recipe ? passes_of_recipe(program, pass.front()) : std::vector(1, pass)) {
      passes.push_back(part);
    }
  }
}

CommandLine OptimizerFlags::words() const {
  CommandLine all = options;
  for (const CommandLine& pass : passes) all.insert(all.end(), pass.begin(), pass.end());
  return all;
}

Done try_flags(const std::string& program, const CommandLine& flags) {
  const auto ending = run_on_empty_shader(program, flags);
  if (!ending) return std::unexpected(ending.error());
  if (ending->succeeded() || crash_of(*ending, {})) return {};
  return std::unexpected(fmt::format("spirv-opt does not take {}: {}", join_words(flags),
                                     ending->output.substr(0, ending->output.find('\n'))));
}

Outcome check_spirv_opt(const Job& job, const Words& module) {
  OptimizerFlags flags(job.target.words);
  Outcome failing = optimize(job, flags, module);
  if (failing.result.findings.empty() || flags.passes.empty() || !job.seeks_guilty_pass) return failing;

  flags.spell_out_recipes(job.program);
  const std::vector<CommandLine> passes = flags.passes;
  size_t sound = 0;
  size_t broken = passes.size();
  while (broken - sound > 1) {
    const size_t middle = (sound + broken) / 2;
    flags.passes.assign(passes.begin(), passes.begin() + middle);
    Outcome shorter = optimize(job, flags, module);
    (shorter.result.findings.empty() ? sound : broken) = middle;
    if (broken == middle) failing = std::move(shorter);
  }
  Finding& finding = failing.result.findings.front();
  finding.pass = pass_name(passes[broken - 1].front());
  if (passes.size() > 1) {
    finding.detail +=
        fmt::format("\nIt goes wrong in pass {} of {}, {}.", broken, passes.size(), join_words(passes[broken - 1]));
  }
  return failing;
}

}  // namespace shakedown::against
