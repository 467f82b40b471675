#include "core/tree/shader.h"

namespace shakedown::tree {

Function::Function(std::string_view name, const Type& result, Origin origin, alloc::Site site)
    : result_(&result), body_(&alloc::make<Block>({*this, site})), origin_(origin) {
  name_.assign({*this, site}, name);
}

Variable& Function::add_parameter(const Type& type, std::string_view name, Direction direction, alloc::Site site) {
  const Storage storage = type.without_arrays().is_handle() ? Storage::kHandle : Storage::kFunction;
  Variable& parameter = alloc::make<Variable>({*this, site}, type, storage, name);
  parameter.is_parameter = true;
  parameter.direction = direction;
  parameters_.push_back(parameter);
  return parameter;
}

Variable& Function::add_local(const Type& type, std::string_view name, alloc::Site site) {
  Variable& local = alloc::make<Variable>({*this, site}, type, Storage::kFunction, name);
  locals_.push_back(local);
  return local;
}

void Function::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.owns("name", name_);
  fields.refers("result", result_);
  fields.owns("parameters", parameters_);
  fields.owns("locals", locals_);
  fields.owns("body", body_);
}

Shader::Shader(Stage stage)
    : stage_(stage), environment_(&alloc::make<Environment>(*this)), types_(&alloc::make<TypeTable>(*this)) {
  add_function("main", void_type());
}

Variable& Shader::add_global(const Type& type, Storage storage, std::string_view name, alloc::Site site) {
  Variable& global = alloc::make<Variable>({*this, site}, type, storage, name);
  globals_.push_back(global);
  return global;
}

Function& Shader::add_function(std::string_view name, const Type& result, alloc::Site site) {
  Function& function = alloc::make<Function>({*this, site}, name, result, Function::Origin::kShader, site);
  functions_.push_back(function);
  return function;
}

void Shader::list_fields(alloc::Fields& fields) const {
  fields.owns("environment", environment_);
  fields.owns("types", types_);
  fields.owns("globals", globals_);
  fields.owns("functions", functions_);
}

ShaderPtr make_shader(Stage stage, alloc::Site site) { return alloc::make_root<Shader>(site, stage); }

bool for_each_function(Shader& shader, FunctionRef<bool(Function&)> rewrite) {
  bool changed = false;
  for (Function& function : shader.functions()) changed |= rewrite(function);
  return changed;
}

}  // namespace shakedown::tree
