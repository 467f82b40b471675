#include "core/ssa/shader.h"

#include "core/ssa/dominance.h"

namespace shakedown::ssa {

Function::Function(Shader& shader, std::string_view name, alloc::Site site) : shader_(&shader) {
  name_.assign({*this, site}, name);
  body_ = &Region::make({*this, site}, *this, nullptr);
}

void Function::add_parameter(Variable& parameter) {
  parameter.is_parameter = true;
  parameters_.push_back(parameter);
}

void Function::add_register(Register& reg) {
  reg.id = register_count_++;
  registers_.push_back(reg);
}

bool Function::renumber() {
  bool changed = false;
  const auto assign = [&](uint32_t& field, uint32_t value) { changed |= std::exchange(field, value) != value; };
  uint32_t values = 0;
  uint32_t block_total = 0;
  uint32_t register_total = 0;
  for (Block& block : blocks()) {
    assign(block.id_, block_total++);
    for (Value& value : block.instructions()) assign(value.id_, values++);
  }
  for (Register& reg : registers_) assign(reg.id, register_total++);
  assign(value_count_, values);
  assign(block_count_, block_total);
  assign(register_count_, register_total);
  if (changed) control_flow_changed();
  return changed;
}

const Dominance& Function::dominance() const {
  if (dominance_ == nullptr) dominance_ = &alloc::make<Dominance>(*this, *this);
  return *dominance_;
}

void Function::control_flow_changed() {
  if (dominance_ != nullptr) alloc::free(*std::exchange(dominance_, nullptr));
}

void Function::list_fields(alloc::Fields& fields) const {
  Link::list_fields(fields);
  fields.refers("shader", shader_);
  fields.owns("name", name_);
  fields.owns("parameters", parameters_);
  fields.owns("locals", locals_);
  fields.owns("registers", registers_);
  fields.owns("body", body_);
  fields.caches("dominance", dominance_);
  fields.data(block_count_);
}

Shader::Shader(Stage stage, std::string_view entry_name)
    : stage_(stage), environment_(&alloc::make<Environment>(*this)), types_(&alloc::make<TypeTable>(*this)) {
  add_function(entry_name);
}

Variable& Shader::add_global(const Type& type, Storage storage, std::string_view name, alloc::Site site) {
  auto& global = alloc::make<Variable>({*this, site}, type, storage, name);
  globals_.push_back(global);
  return global;
}

Function& Shader::add_function(std::string_view name, alloc::Site site) {
  auto& function = alloc::make<Function>({*this, site}, *this, name, site);
  functions_.push_back(function);
  return function;
}

void Shader::list_fields(alloc::Fields& fields) const {
  fields.owns("environment", environment_);
  fields.owns("types", types_);
  fields.owns("globals", globals_);
  fields.owns("functions", functions_);
}

ShaderPtr make_shader(Stage stage, std::string_view entry_name, alloc::Site site) {
  return alloc::make_root<Shader>(site, stage, entry_name);
}

bool for_each_function(Shader& shader, FunctionRef<bool(Function&)> rewrite) {
  bool changed = false;
  for (Function& function : shader.functions()) changed |= rewrite(function);
  return changed;
}

}  // namespace shakedown::ssa
