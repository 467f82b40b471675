// What tests of the front end and the tree passes are written with, beyond <shakedown/testing.h>.

#pragma once

#include "core/tree/shader.h"
#include "tests/support/shaders.h"

namespace shakedown::test {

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

}  // namespace shakedown::test
