// Writes one random function. Besides variables in memory it has *slots*: variables that it keeps in SSA form itself,
// with a phi wherever paths meet. Swapping and copying slots in loops makes the phi webs that glslang never writes.

#pragma once

#include <optional>
#include <vector>

#include "core/support/function_ref.h"
#include "fuzzers/spirv/counters.h"
#include "fuzzers/spirv/expressions.h"
#include "fuzzers/spirv/interface.h"

namespace shakedown::fuzz::spirv {

// Every integer and boolean in a variable is written before it is read.
struct Variable {
  enum class Access : uint8_t { kRead, kWrite, kBoth };

  Id pointer;
  Id type;
  spv::StorageClass storage;
  Access access = Access::kBoth;
  bool is_set_by_entry_point = false;  // It starts undefined.
};

struct Parameter {
  enum class Mode : uint8_t { kValue, kOut, kInOut };

  Id type;
  Mode mode;
  spv::StorageClass storage = spv::StorageClassFunction;
};

struct Callee {
  Id function;
  Id result_type;  // 0 for void.
  std::vector<Parameter> parameters = {};
  bool may_alias = false;  // Its pointer parameters may name one variable.
  bool is_called = false;
};

// What the functions of a module share.
struct Program {
  Module& module;
  Swarm& swarm;
  Interface* interface = nullptr;  // With none, a function has no effect but its result, and fits in any module.
  std::vector<Id> types = {};      // For variables, parameters and results. They are few, so that they meet.
  std::vector<Variable> globals = {};
  std::optional<Variable> open_block = {};  // Its second member is a run-time array.
  std::vector<Callee> callees = {};

  Id constant_of(Id type);
};

class FunctionWriter {
 public:
  FunctionWriter(Program& program, const Callee& self, int statements);
  FunctionWriter(const FunctionWriter&) = delete;
  FunctionWriter& operator=(const FunctionWriter&) = delete;

  // Each adds the function to the module. An entry point calls every function that no other does.
  void write_callee();
  void write_entry_point();
  void write_constants();    // An entry point that only stores operations on constants.
  void write_expressions();  // The same, but some or all of the operands may be loaded.
  void write_algebra();      // The same, but they are the shapes of rules.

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

  // Where the code at hand may jump to.
  struct Exits {
    Target* loop_merge = nullptr;
    Target* loop_continue = nullptr;
    Target* switch_merge = nullptr;
    Target* selection_merge = nullptr;
    bool may_return = true;
  };

  struct Counted {
    Counter counter;
    Id value = 0;  // Its phi.
  };

  // function.cpp
  void open();
  void close();
  void statements(int count);
  void declare_parameters();
  void declare_locals();
  bool starts_undefined(Id type);
  Id new_local(Id type, Id initializer = 0);
  void effect(spv::Op opcode, Operands operands);
  void assign_slot();
  void shuffle_slots();
  void leave_function();
  int depth() { return swarm_.between(1, 3); }
  Id word(uint32_t value) { return module_.constant(kUint, value); }

  // outputs.cpp
  void observe();
  void observe_shape();
  bool is_shown();
  void observe_state();
  void write_output(Value value, bool is_exact);
  void use(Id object, Id type);
  Id read_input(Numeric type);

  // calls.cpp
  void call();
  void call_to(Callee& callee);

  // memory.cpp
  bool contains(Id type, Id part) const;
  std::optional<Variable> place_of(Id type, Variable::Access access);
  std::optional<Variable> any_variable(Variable::Access access);
  Variable part_of(const Variable& variable, Id type);
  Id load(Numeric type);
  Id object(Id type);
  Value leaf_of(Id composite, Id type);
  void store();
  void copy();
  void keep_old_object();
  void use_run_time_array();
  void use_address();

  // control_flow.cpp
  Target new_target() { return {module_.new_id()}; }
  Id edge_to(Target& target);
  void branch(Target& target);
  void branch_if(Id condition, Target& if_true, Target& if_false);
  void begin(const Target& target);
  void begin_unreachable(Id label);
  void end_with_jump(Target& next);
  void nested_block(Target& next);
  Target* jump_target();
  Id choose(Id condition, Id type, FunctionRef<Id()> if_true, FunctionRef<Id()> if_false);
  void selection();
  void multiway();
  void conditional_jump();
  void ladder();
  void choose_object();

  // unsafe_operations.cpp
  void guarded_operation();
  void dead_operation();

  // loops.cpp
  void loop();
  void loop_of_one_block();
  void loop_of_one_trip();
  size_t begin_header(Target& header, std::span<Counted> counts);
  void end_back_edge(const Target& header, size_t first_phi, const Operands& stepped);
  void statements_without_exit(int count);
  void leave_or_go_on(const Counted& count, Id test, Target& way_out, Target& onward);
  void exit_if_counted(const Counted& count, Target& rest, Target& merge);
  void second_exit(const Counted& count, Target& merge);

  // images.cpp
  void sample_image();
  void use_storage_image();

  // intrinsics.cpp
  void use_built_in();
  void stage_operation();
  void fragment_operation();
  void subgroup_operation();
  void atomic();
  void atomic_on(Id pointer, Numeric type, spv::Scope scope);

  Program& program_;
  Module& module_;
  Swarm& swarm_;
  Interface* interface_;
  const Callee& self_;
  Expressions expressions_;  // The slots are the first of its available values.
  size_t slot_count_ = 0;
  std::vector<Variable> variables_;
  Code header_;  // Up to the last local.
  int budget_;   // Of statements.
  int nesting_ = 0;
  int loop_depth_ = 0;
  Id block_ = 0;  // 0 once the block has ended.
  bool is_entry_point_ = false;
  bool is_indexing_ = false;
  Exits exits_;

  static constexpr int kMaxNesting = 4;
};

}  // namespace shakedown::fuzz::spirv
