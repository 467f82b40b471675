// What a generated module reads and writes, and its entry points. Inputs and outputs are added as the code asks for
// them, each with a type of its own, so that reaching one takes two instructions.

#pragma once

#include <map>
#include <utility>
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

  // One in the element of a tessellation control shader's outputs that is this invocation's.
  Id own_vertex_output(Expressions& expressions, Numeric type);

  // A pointer to a new input that is an address.
  Id address_input(Expressions& expressions, Id address_type) { return member(expressions, inputs_, address_type); }

  // These give variables. A varying is a 32-bit scalar or vector, or an array of them; 0 if no location is left.
  Id varying(spv::StorageClass storage, Id type, Id initializer = 0);
  Id global(spv::StorageClass storage, Id type, Id initializer = 0);
  Id resource(spv::StorageClass storage, Id type);

  // These give the same variable when asked again.
  Id descriptor(Id type);
  Id built_in(spv::BuiltIn built_in, Numeric type, spv::StorageClass storage);

  void declare_entry_points(std::span<const Id> functions);

 private:
  struct Block {
    spv::StorageClass storage;
    Id variable;
    Operands members = {};
  };

  Id member(Expressions& expressions, Block& block, Numeric type);
  Id member(Expressions& expressions, Block& block, Id type);
  Id plain_varying(spv::StorageClass storage, Numeric type);
  void declare_block(const Block& block, uint32_t binding);
  void bind(Id variable, uint32_t binding);
  void list_global(Id variable, spv::StorageClass storage);
  std::vector<Operands> float_controls();

  Module& module_;
  Swarm& swarm_;
  Stage stage_;
  Block inputs_;
  Block uniforms_;
  Block outputs_;
  uint32_t locations_ = 0;
  uint32_t bindings_ = 3;  // The blocks have the first.
  std::map<Id, Id> descriptors_;
  std::map<spv::BuiltIn, Id> built_ins_;
  Operands listed_;  // On the entry points.
};

}  // namespace shakedown::fuzz::spirv
