// What a shader is made of, as names that a test can match.

#include "shakedown/testing.h"

namespace shakedown::test {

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

std::vector<std::string> operations(const tree::ShaderPtr& shader) {
  std::vector<std::string> names;
  for (const tree::Function& function : shader->functions()) {
    tree::for_each(function.body(), [&](const tree::Node& node) {
      const auto* operation = node.as<tree::Operation>();
      names.emplace_back(operation != nullptr ? operation->info().name : name_of(node.kind()));
    });
  }
  return names;
}

}  // namespace shakedown::test
