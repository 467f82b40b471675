// A shader is one entry point, with its functions, variables and types. It is the root of all that it is made of:
//
//   Shader > Function > Region > Block > Instruction > operands, derefs, phi sources
//
// Every value is defined before it is used, in the order of the text, apart from a phi's sources on a back edge; and
// its definition dominates each use that can be reached.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/ssa/control_flow.h"
#include "core/types/environment.h"
#include "core/types/stage.h"
#include "core/types/type_table.h"

namespace shakedown::ssa {

class Dominance;
class Shader;

class Function : public alloc::Link {
 public:
  Function(Shader& shader, std::string_view name, alloc::Site site);

  Shader& shader() const { return *shader_; }
  std::string_view name() const { return name_.view(); }

  Region& body() const { return *body_; }
  Block& entry_block() const { return body_->first_block(); }
  BlockRange blocks() const { return body_->blocks(); }

  // Each is made on the function, or moved to it, before it is added. A removed one is garbage.
  const alloc::List<Variable>& parameters() const { return parameters_; }
  const alloc::List<Variable>& locals() const { return locals_; }
  const alloc::List<Register>& registers() const { return registers_; }
  void add_parameter(Variable& parameter);
  void add_local(Variable& local) { locals_.push_back(local); }
  void add_register(Register& reg);
  void remove_local(Variable& local) { locals_.remove(local); }
  void remove_register(Register& reg) { registers_.remove(reg); }

  // Bounds on the ids, for side tables.
  uint32_t value_count() const { return value_count_; }
  uint32_t block_count() const { return block_count_; }
  uint32_t register_count() const { return register_count_; }

  // Internal: each gives a newcomer the next id.
  void number(Value& value) { value.id_ = value_count_++; }
  void number(Block& block) { block.id_ = block_count_++; }

  // Makes the ids dense, and in order. Says whether any changed.
  bool renumber();

  // Computed on demand, and freed by the next change to the control flow, a jump's coming or going included.
  const Dominance& dominance() const;

  // Internal: these two are for the structure oracle, and for the edits that keep that promise.
  const Dominance* cached_dominance() const { return dominance_; }
  void control_flow_changed();

  std::string label() const { return std::string(name_.view_if_alive()); }
  void list_fields(alloc::Fields& fields) const;

 private:
  Shader* shader_;
  alloc::Text name_;
  alloc::List<Variable> parameters_;
  alloc::List<Variable> locals_;
  alloc::List<Register> registers_;
  Region* body_ = nullptr;
  mutable Dominance* dominance_ = nullptr;
  uint32_t value_count_ = 0;
  uint32_t block_count_ = 0;
  uint32_t register_count_ = 0;
};

class Shader : public alloc::Object {
 public:
  // It starts with an entry point that does nothing.
  Shader(Stage stage, std::string_view entry_name);

  Stage stage() const { return stage_; }
  Environment& environment() const { return *environment_; }
  TypeTable& types() const { return *types_; }

  const alloc::List<Variable>& globals() const { return globals_; }
  Variable& add_global(const Type& type, Storage storage, std::string_view name,
                       alloc::Site site = alloc::Site::current());
  void remove_global(Variable& global) { globals_.remove(global); }

  // No function calls itself, directly or not. The entry point is the first, and has no parameters.
  const alloc::List<Function>& functions() const { return functions_; }
  Function& entry_point() const { return *functions_.first(); }
  Function& add_function(std::string_view name, alloc::Site site = alloc::Site::current());
  void remove_function(Function& function) { functions_.remove(function); }

  static std::string label() { return "shader"; }
  void list_fields(alloc::Fields& fields) const;

 private:
  Stage stage_;
  Environment* environment_;
  TypeTable* types_;
  alloc::List<Variable> globals_;
  alloc::List<Function> functions_;
};

using ShaderPtr = alloc::Root<Shader>;

ShaderPtr make_shader(Stage stage, std::string_view entry_name = "main", alloc::Site site = alloc::Site::current());

// Runs `rewrite` on every function, and says whether it changed any.
bool for_each_function(Shader& shader, FunctionRef<bool(Function&)> rewrite);

}  // namespace shakedown::ssa
