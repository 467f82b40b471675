#include "tests/support/shaders.h"

#include <stdexcept>

#include "core/ssa/print.h"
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

std::vector<const Pass*> ssa_passes() {
  std::vector<const Pass*> passes;
  for (const Pass& pass : all_passes()) {
    if (pass.on_ssa != nullptr) passes.push_back(&pass);
  }
  return passes;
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

std::ostream& operator<<(std::ostream& out, const Checked& checked) {
  out << (checked.changed ? "changed, " : "unchanged, ") << (checked.conclusive ? "conclusive\n" : "inconclusive\n");
  return out << (checked.finding ? checked.finding->report("test") : "") << checked.ir;
}

Checked checked_step(ShaderView shader, FunctionRef<bool(PassRunner&)> step, FunctionRef<std::string()> print) {
  const CheckOptions options;
  CheckResult result;
  Checked checked;
  {
    PassRunner runner(options, result);
    runner.start_from(shader);
    checked.changed = step(runner);
  }
  checked.conclusive = result.verdict == Verdict::kPass;
  if (!result.findings.empty()) checked.finding = result.findings.front();
  if (!checked.finding || checked.finding->oracle != "ownership") checked.ir = result.reason + "\n" + print();
  return checked;
}

Checked run_checked(const ssa::ShaderPtr& shader, std::string_view pass) {
  return checked_step(
      *shader, [&](PassRunner& runner) { return runner.run(pass_named(pass), *shader); },
      [&] { return to_string(*shader); });
}

std::vector<std::string> operations(const ssa::ShaderPtr& shader) {
  std::vector<std::string> names;
  for (const ssa::Function& function : shader->functions()) {
    for (const ssa::Block& block : function.blocks()) {
      for (const ssa::Instruction& instruction : block.instructions()) names.emplace_back(instruction.name());
      if (block.next() != nullptr) names.emplace_back(block.next()->is<ssa::If>() ? "if" : "loop");
    }
  }
  return names;
}

}  // namespace shakedown::test
