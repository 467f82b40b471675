// Writes one random function. Besides variables in memory it has *slots*: variables that it keeps in SSA form itself,
// with a phi wherever paths meet. Swapping and copying slots in loops makes the phi webs that glslang never writes.

#pragma once

#include <optional>
#include <vector>

#include "fuzzers/spirv/expressions.h"
#include "fuzzers/spirv/interface.h"

namespace shakedown::fuzz::spirv {

// Every integer and boolean in a variable is written before it is read.
struct Variable {
  Id pointer;
  Id type;
  spv::StorageClass storage;
};

struct Parameter {
  enum class Mode : uint8_t { kValue, kOut, kInOut };
  Id type;
  Mode mode;
};

struct Callee {
  Id function;
  Id result_type;  // 0 for void.
  std::vector<Parameter> parameters = {};
  bool is_called = false;
};

// What the functions of a module share.
struct Program {
  Module& module;
  Swarm& swarm;
  Interface interface;
  bool has_only_constants = false;
  std::vector<Id> types = {};  // For variables, parameters and results. They are few, so that they meet.
  std::vector<Variable> globals = {};
  std::vector<Callee> callees = {};

  Id constant_of(Id type);
};

class FunctionWriter {
 public:
  FunctionWriter(Program& program, const Callee& self, int statements);
  FunctionWriter(const FunctionWriter&) = delete;
  FunctionWriter& operator=(const FunctionWriter&) = delete;

  // Adds the function to the module. The entry point calls every function that no other does.
  void write(bool is_entry_point);

 private:
  // A branch that has been written, to a block that has not.
  struct Edge {
    Id from;
    Operands slots;
  };

  struct Target {
    Id label;
    std::vector<Edge> edges = {};
  };

  // function.cpp
  void statements(int count);
  void declare_parameters(Code& header);
  void declare_locals();
  bool starts_undefined(Id type);
  Id new_local(Id type, Id initializer = 0);
  void effect(spv::Op opcode, Operands operands);
  void assign_slot();
  void shuffle_slots();
  void observe();
  void observe_constants();
  void observe_state();
  void write_output(Value value, bool is_exact);
  void atomic();
  void call();
  void call(Callee& callee);
  void leave_function();
  int depth() { return swarm_.between(1, 3); }

  // memory.cpp
  bool contains(Id type, Id part) const;
  std::optional<Variable> place_of(Id type);
  Variable part_of(const Variable& variable, Id type);
  Id load(Numeric type);
  Id object(Id type);
  Value leaf_of(Id composite, Id type);
  void store();
  void copy();

  // control_flow.cpp
  Target new_target() { return {module_.new_id()}; }
  Id edge_to(Target& target);
  void branch(Target& target);
  void branch_if(Id condition, Target& if_true, Target& if_false);
  void begin(const Target& target);
  void nested_block(Target& next);
  void selection();
  void multiway();
  void loop();
  void conditional_jump();
  Target* jump_target();

  Program& program_;
  Module& module_;
  Swarm& swarm_;
  const Callee& self_;
  Expressions expressions_;  // The slots are the first of its available values.
  size_t slot_count_ = 0;
  std::vector<Variable> variables_;
  Code locals_;
  int budget_;  // Of statements.
  int nesting_ = 0;
  Id block_ = 0;  // 0 once the block has ended.
  bool may_kill_ = false;
  bool is_indexing_ = false;
  Target* loop_merge_ = nullptr;
  Target* loop_continue_ = nullptr;
  Target* switch_merge_ = nullptr;
};

}  // namespace shakedown::fuzz::spirv
