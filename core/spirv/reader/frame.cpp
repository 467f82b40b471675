#include "core/spirv/reader/frame.h"

#include "core/spirv/reader/program.h"
#include "core/support/faults.h"

namespace shakedown::spirv::reader {
namespace {

bool is_descriptor(Storage storage) {
  return storage == Storage::kHandle || storage == Storage::kUniform || storage == Storage::kBuffer;
}

Datum made_non_uniform(Datum handle) {
  if (auto* path = std::get_if<ssa::Path>(&handle.form)) path->non_uniform = true;
  const auto* parts = handle.as<Datum::Parts>();
  if (parts == nullptr) return handle;
  return {*handle.type, {made_non_uniform((**parts)[0]), made_non_uniform((**parts)[1])}};
}

}  // namespace

Frame::Frame(Program& program, Instructions code, ssa::Function& function)
    : program_(program),
      declarations_(program.declarations()),
      code_(code),
      builder_(function),
      meanings_(code.size()) {}

Frame::Meaning* Frame::find(Id id) {
  const std::optional<size_t> position = module().position(id, code_);
  if (position) return &meanings_[*position];
  const auto open = open_constants_.find(id);
  return open != open_constants_.end() ? &open->second : nullptr;
}

Datum Frame::datum(Id id) {
  if (const auto* found = std::get_if<Datum>(find(id))) return *found;
  if (const Constant* constant = declarations_.find_constant(id)) return *constant;
  const auto* path = std::get_if<ssa::Path>(find(id));
  if (path != nullptr && path->address != nullptr) return address_of(builder_, *path);
  reject("%{} is not a value that has been defined", id);
}

ssa::Value& Frame::value(Id id, ValueType type) {
  ssa::Value& found = value(id);
  if (found.type() != type) reject("%{} is {}, not {}", id, to_string(found.type()), to_string(type));
  return found;
}

ssa::Value& Frame::integer(Id id) {
  ssa::Value& found = value(id);
  if (!found.type().is_int() || !found.type().is_scalar()) reject("%{} is not a scalar integer", id);
  return found;
}

ssa::Path Frame::pointer(Id id) {
  const Meaning* meaning = find(id);
  if (const auto* path = std::get_if<ssa::Path>(meaning)) return *path;
  if (const DeclaredType& type = type_of(id); type.pointer && type.is_address()) {
    const Type& pointee = declarations_.type(type.pointer->pointee);
    if (pointee.without_arrays().is_matrix()) decline("addresses of matrices are not supported");
    require_explicit_layout(pointee);
    return {value(id), pointee};
  }
  if (meaning != nullptr || declarations_.find_constant(id) != nullptr) {
    reject("%{} is not a pointer that has been defined", id);
  }
  return declarations_.global(id);
}

HandleVariable* Frame::handle_variable(Id id) {
  if (Meaning* meaning = find(id)) return std::get_if<HandleVariable>(meaning);
  return program_.private_handle(id, builder_.function());
}

ValueType Frame::result_type(const Instruction& instruction) const {
  const Type& type = declarations_.type(instruction.type);
  require(type.is_numeric(), "the result type is not a scalar or a vector");
  return type.value;
}

bool Frame::is_non_uniform(const Instruction& instruction) const {
  return module().is_decorated(instruction.result, spv::Decoration::NonUniform);
}

void Frame::define(const Instruction& instruction, Datum datum) {
  const Type& type = declarations_.type(instruction.type);
  if (!same_shape(*datum.type, type)) reject("the result is {}, not {}", to_string(*datum.type), to_string(type));
  if (type.is_handle() && is_non_uniform(instruction)) datum = made_non_uniform(std::move(datum));
  define_as(instruction, std::move(datum));
}

void Frame::define_pointer(const Instruction& instruction, ssa::Path path) {
  const DeclaredType& type = declarations_.declared_type(instruction.type);
  if (!type.pointer || type.is_address() != (path.address != nullptr) ||
      !same_shape(*path.type, declarations_.type(type.pointer->pointee))) {
    reject("the result type is not a pointer to {} in {} storage", to_string(*path.type), name_of(path.storage()));
  }
  path.non_uniform = is_descriptor(path.storage()) && (path.non_uniform || is_non_uniform(instruction));
  define_as(instruction, std::move(path));
}

Variable& Frame::local(const Type& type, std::string_view name) {
  ssa::Function& owner = planted(Fault::kLocalInStaleFunction) ? program_.latest_function() : builder_.function();
  auto& variable = alloc::make<Variable>(owner, declarations_.without_layout(type), Storage::kFunction, name);
  builder_.function().add_local(variable);
  return variable;
}

}  // namespace shakedown::spirv::reader
