// Shader text in, oracles' verdict out: what tests of the reader, the passes and the writer are written with.

#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ssa/shader.h"
#include "oracles/finding.h"
#include "oracles/shader_view.h"
#include "passes/pass.h"

namespace shakedown {
class PassRunner;
}

namespace shakedown::test {

using PassNames = std::initializer_list<std::string_view>;

const Pass& pass_named(std::string_view name);
std::vector<const Pass*> ssa_passes();

// Text with no #version line is a compute shader. It is given `#version 450`, the sized arithmetic types, and
// `buffer Data { uint w[]; };` at set 0, binding 0.
std::string whole_glsl(std::string_view text);

// A valid module, from SPIR-V assembly or from such GLSL by way of glslang.
std::vector<uint32_t> module_of(std::string_view text, Stage stage = Stage::kCompute);

// That module, read and put through `passes`, all checked. Throws if anything fails.
ssa::ShaderPtr compile(std::string_view text, PassNames passes = {}, Stage stage = Stage::kCompute);

struct Checked {
  bool changed = false;
  bool conclusive = false;
  std::optional<Finding> finding;
  std::string ir;
};

std::ostream& operator<<(std::ostream& out, const Checked& checked);

// These run one pass with every oracle on.
Checked checked_step(ShaderView shader, FunctionRef<bool(PassRunner&)> step, FunctionRef<std::string()> print);
Checked run_checked(const ssa::ShaderPtr& shader, std::string_view pass);

MATCHER(ChangedAndClean, "changed the shader, with a defined run and no finding") {
  return arg.changed && arg.conclusive && !arg.finding;
}

MATCHER(UnchangedAndClean, "left the shader alone, with no finding") { return !arg.changed && !arg.finding; }

// The name() of every instruction, and "if" or "loop" for every construct, in the order of the text.
std::vector<std::string> operations(const ssa::ShaderPtr& shader);

}  // namespace shakedown::test
