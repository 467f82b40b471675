// GLSL text in, by our own front end: what tests of the front end and the tree passes are written with.
//
// Text with no #version line gets the prelude that whole_glsl() describes. Text that has one is taken as it stands, in
// Vulkan's flavour if it is legal there and otherwise in OpenGL's.

#pragma once

#include "core/tree/shader.h"
#include "tests/support/shaders.h"

namespace shakedown::test {

// Compiled and put through `passes`, all checked. Throws if anything fails.
tree::ShaderPtr compile_tree(std::string_view text, PassNames passes = {}, Stage stage = Stage::kCompute);

// Runs one pass, which may be tree_to_ssa, with every oracle on.
Checked run_checked(const tree::ShaderPtr& shader, std::string_view pass);

// Why the text does not compile or link; empty if it does. Throws on a finding, such as a leak.
std::string error_of(std::string_view text, Stage stage = Stage::kCompute);

// The final words of the buffer at set 0, binding 0, as `run --input` prints them.
std::string words_after(const tree::ShaderPtr& shader, std::vector<uint32_t> input);

// The nodes of one kind, in all the functions.
template <class T>
std::vector<T*> all(const tree::ShaderPtr& shader) {
  std::vector<T*> found;
  for (const tree::Function& function : shader->functions()) {
    tree::for_each<T>(function.body(), [&](T& node) { found.push_back(&node); });
  }
  return found;
}

// The name of each Operation's row, and of every other node's kind, children first.
std::vector<std::string> operations(const tree::ShaderPtr& shader);

}  // namespace shakedown::test
