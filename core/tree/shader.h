// A shader in the tree IR is one linked stage. It is the root of all that it is made of:
//
//   Shader > Function > Block > Statement > Expression > its operands

#pragma once

#include <string>
#include <string_view>

#include "core/support/function_ref.h"
#include "core/tree/statements.h"
#include "core/types/environment.h"
#include "core/types/stage.h"
#include "core/types/type_table.h"

namespace shakedown::tree {

class Function : public alloc::Link {
 public:
  // A built-in function is a frozen root that all shaders share. It names no global, and no type of a shader.
  enum class Origin : bool { kShader, kBuiltIn };

  Function(std::string_view name, const Type& result, Origin origin, alloc::Site site);

  std::string_view name() const { return name_.view(); }
  const Type& result() const { return *result_; }
  bool is_built_in() const { return origin_ == Origin::kBuiltIn; }
  Block& body() const { return *body_; }

  // A local with no initialiser is undefined each time its function is entered, as is an out parameter.
  const alloc::List<Variable>& parameters() const { return parameters_; }
  const alloc::List<Variable>& locals() const { return locals_; }
  Variable& add_parameter(const Type& type, std::string_view name, Direction direction = Direction::kIn,
                          alloc::Site site = alloc::Site::current());
  Variable& add_local(const Type& type, std::string_view name, alloc::Site site = alloc::Site::current());
  void remove_parameter(Variable& parameter) { parameters_.remove(parameter); }
  void remove_local(Variable& local) { locals_.remove(local); }

  std::string label() const { return std::string(name_.view_if_alive()); }
  void list_fields(alloc::Fields& fields) const;

 private:
  alloc::Text name_;
  const Type* result_;
  alloc::List<Variable> parameters_;
  alloc::List<Variable> locals_;
  Block* body_;
  Origin origin_;
};

class Shader : public alloc::Object {
 public:
  // It starts with a `main` that does nothing.
  explicit Shader(Stage stage);

  Stage stage() const { return stage_; }
  TypeTable& types() const { return *types_; }

  // Only its execution modes are set, in Vulkan's terms. tree_to_ssa works out the capabilities.
  Environment& environment() const { return *environment_; }

  const alloc::List<Variable>& globals() const { return globals_; }
  Variable& add_global(const Type& type, Storage storage, std::string_view name,
                       alloc::Site site = alloc::Site::current());
  void remove_global(Variable& global) { globals_.remove(global); }

  // No function calls itself, directly or not. The entry point is the first.
  const alloc::List<Function>& functions() const { return functions_; }
  Function& entry_point() const { return *functions_.first(); }
  Function& add_function(std::string_view name, const Type& result, alloc::Site site = alloc::Site::current());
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

ShaderPtr make_shader(Stage stage, alloc::Site site = alloc::Site::current());

// Runs `rewrite` on every function, and says whether it changed any.
bool for_each_function(Shader& shader, FunctionRef<bool(Function&)> rewrite);

}  // namespace shakedown::tree
