// A shader in either IR, for the oracles that serve both.

#pragma once

#include "core/ssa/shader.h"
#include "core/tree/shader.h"

namespace shakedown {

class ShaderView {
 public:
  ShaderView(const tree::Shader& shader) : tree_(&shader) {}
  ShaderView(const ssa::Shader& shader) : ssa_(&shader) {}

  // Just one is set.
  const tree::Shader* tree() const { return tree_; }
  const ssa::Shader* ssa() const { return ssa_; }

  template <class Visit>
  decltype(auto) visit(const Visit& visit) const {
    return tree_ != nullptr ? visit(*tree_) : visit(*ssa_);
  }

  Stage stage() const { return tree_ != nullptr ? tree_->stage() : ssa_->stage(); }
  const Environment& environment() const { return tree_ != nullptr ? tree_->environment() : ssa_->environment(); }
  const alloc::Object& root() const { return tree_ != nullptr ? static_cast<const alloc::Object&>(*tree_) : *ssa_; }

 private:
  const tree::Shader* tree_ = nullptr;
  const ssa::Shader* ssa_ = nullptr;
};

}  // namespace shakedown
