// What the tests of the reader share.

#pragma once

#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>
#include <sstream>
#include <stdexcept>

#include "harness/load/load.h"
#include "oracles/interpreter/show.h"
#include "tests/support/shaders.h"

namespace shakedown::test {

// The validator is not asked.
inline Words assemble(const std::string& text) {
  Words words;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_1).Assemble(text, &words)) throw std::invalid_argument(text);
  return words;
}

// A compute shader in assembly. It has the buffer's first words as %w0 to %w3, and the numbers 0 to 4 as %u0 to
// %u4.
struct Assembly {
  std::string_view header = {};  // Capabilities and extensions.
  std::string_view decorations = {};
  std::string_view declarations = {};
  std::string_view functions = {};
  std::string_view body = "OpReturn";  // It continues the block %entry.

  std::string text() const {
    return fmt::format(R"(
      OpCapability Shader
      {}
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %words ArrayStride 4
      OpDecorate %Data Block
      OpMemberDecorate %Data 0 Offset 0
      OpDecorate %data DescriptorSet 0
      OpDecorate %data Binding 0
      {}
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %bool = OpTypeBool
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %u0 = OpConstant %uint 0
      %u1 = OpConstant %uint 1
      %u2 = OpConstant %uint 2
      %u3 = OpConstant %uint 3
      %u4 = OpConstant %uint 4
      %words = OpTypeRuntimeArray %uint
      %Data = OpTypeStruct %words
      %to_Data = OpTypePointer StorageBuffer %Data
      %to_word = OpTypePointer StorageBuffer %uint
      %data = OpVariable %to_Data StorageBuffer
      {}
      {}
      %main = OpFunction %void None %action
      %entry = OpLabel
      %w0 = OpAccessChain %to_word %data %u0 %u0
      %w1 = OpAccessChain %to_word %data %u0 %u1
      %w2 = OpAccessChain %to_word %data %u0 %u2
      %w3 = OpAccessChain %to_word %data %u0 %u3
      {}
      OpFunctionEnd)",
                       header, decorations, declarations, functions, body);
  }

  Words unchecked() const { return assemble(text()); }
};

// The buffer after a run on `input`. Throws unless every word is known.
inline Words run(const ssa::ShaderPtr& shader, const Words& input) {
  const interpreter::Shown shown = interpreter::show_run(*shader, {.buffer = input});
  if (!shown.defined || shown.text.contains('?')) throw std::runtime_error("the run gave: " + shown.text);
  std::istringstream text(shown.text);
  Words output(input.size());
  for (uint32_t& word : output) text >> std::hex >> word;
  return output;
}

inline Words run(std::string_view text, const Words& input) { return run(compile(text), input); }

}  // namespace shakedown::test
