// What a generated module reads and writes, and its entry point. Inputs and outputs are added as the code asks for
// them, each with a type of its own, so that reaching one takes two instructions.

#pragma once

#include <vector>

#include "core/types/stage.h"
#include "fuzzers/spirv/expressions.h"

namespace shakedown::fuzz::spirv {

class Interface {
 public:
  Interface(Module& module, Swarm& swarm, Stage stage);

  Stage stage() const { return stage_; }

  // Pointers to a new input, and to a new output. Neither can be a boolean.
  Id input(Expressions& expressions, Numeric type);
  Id output(Expressions& expressions, Numeric type);

  // One in a buffer, so that it can be read back, and used in atomics.
  Id buffer_output(Expressions& expressions, Numeric type) { return member(expressions, outputs_, type); }

  Id private_variable(Id type, Id initializer);

  void declare_entry_point(Id function);

 private:
  struct Block {
    spv::StorageClass storage;
    Id variable;
    Operands members = {};
  };

  Id member(Expressions& expressions, Block& block, Numeric type);
  Id varying(spv::StorageClass storage, Numeric type);
  bool can_be_varying(Numeric type) const;
  void declare_block(const Block& block, uint32_t binding);
  void list_global(Id variable, spv::StorageClass storage);

  Module& module_;
  Swarm& swarm_;
  Stage stage_;
  Block inputs_;
  Block uniforms_;
  Block outputs_;
  uint32_t locations_ = 0;
  Operands listed_;  // On the entry point.
};

}  // namespace shakedown::fuzz::spirv
