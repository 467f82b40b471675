// Reads global variables and initialisers, and makes tables of large constants.

#include <algorithm>
#include <utility>

#include "core/spirv/reader/declarations.h"
#include "core/support/faults.h"

namespace shakedown::spirv::reader {
namespace {

Storage storage_of(spv::StorageClass storage_class, const DeclaredType& contents) {
  switch (storage_class) {
    case spv::StorageClass::Private: return Storage::kPrivate;
    case spv::StorageClass::Input: return Storage::kInput;
    case spv::StorageClass::Output: return Storage::kOutput;
    case spv::StorageClass::Uniform: return contents.is_buffer_block ? Storage::kBuffer : Storage::kUniform;
    case spv::StorageClass::StorageBuffer: return Storage::kBuffer;
    case spv::StorageClass::PushConstant: return Storage::kPushConstant;
    case spv::StorageClass::Workgroup: return Storage::kShared;
    case spv::StorageClass::UniformConstant: return Storage::kHandle;
    case spv::StorageClass::AtomicCounter: decline("OpenGL's atomic counters are not supported");
    case spv::StorageClass::Function:
    case spv::StorageClass::Image:
    case spv::StorageClass::PhysicalStorageBuffer: reject("no global variable can have this storage class");
    default: decline("storage class {} is not supported", std::to_underlying(storage_class));
  }
}

// What one descriptor of an array of them is.
const Type& without_arrays(const Type& type) {
  return type.kind == Type::Kind::kArray ? without_arrays(*type.element) : type;
}

bool is_shared_block(Storage storage, const Type& type) {
  return storage == Storage::kShared && without_arrays(type).is_block;
}

const Type& variable_type(Declarations& declarations, Storage storage, Id id) {
  const Type& type = declarations.type(id);
  const Type& element = without_arrays(type);
  switch (storage) {
    case Storage::kHandle:
      if (!element.is_handle()) decline("OpenGL's uniforms outside blocks are not supported");
      return type;
    case Storage::kUniform:
    case Storage::kBuffer:
    case Storage::kPushConstant:
      require(element.is_block, "a buffer or a push constant is not a Block");
      require_explicit_layout(element);
      return type;
    case Storage::kShared:
      if (element.is_block) return declarations.storable_type(id);  // SPV_KHR_workgroup_memory_explicit_layout.
      [[fallthrough]];
    case Storage::kPrivate: return declarations.without_layout(declarations.storable_type(id));
    default: return declarations.storable_type(id);
  }
}

}  // namespace

Variable& Declarations::global(Id id) {
  const std::optional<size_t> position = module_.position(id, module_.declarations());
  const Instruction& declaration = module_.definition(id);
  if (!position || declaration.opcode != spv::Op::OpVariable) reject("%{} is not a global variable", id);
  Entry& entry = entries_[*position];
  if (!std::holds_alternative<Variable*>(entry)) {
    entry = declaration.blamed_for([&] { return &read_global(declaration); });
  }
  return *std::get<Variable*>(entry);
}

Variable& Declarations::read_global(const Instruction& instruction) {
  const std::optional<DeclaredType::Pointer>& pointer = declared_type(instruction.type).pointer;
  if (!pointer || pointer->storage_class != spv::StorageClass{instruction[0]}) {
    reject("the type is not a pointer of the variable's storage class");
  }
  const Storage storage = storage_of(pointer->storage_class, declared_type(pointer->pointee));
  const Type& contents = variable_type(*this, storage, pointer->pointee);
  if (is_shared_block(storage, contents) && std::ranges::any_of(shader_.globals(), [](const Variable& other) {
        return is_shared_block(other.storage, *other.type);
      })) {
    decline("several blocks of workgroup memory, which overlap, are not supported");
  }
  Variable& variable = shader_.add_global(contents, storage, module_.name(instruction.result));
  if (storage != Storage::kPrivate) {
    variable.decorations.assign(variable, interface_decorations(module_.decorations(instruction.result)));
  }
  initialize(variable, instruction);
  return variable;
}

void Declarations::initialize(Variable& variable, const Instruction& declaration) {
  if (declaration.operands.size() < 2) return;
  require(variable.storage == Storage::kFunction || variable.storage == Storage::kPrivate ||
              variable.storage == Storage::kOutput || variable.storage == Storage::kShared,
          "a variable of this storage class cannot have an initialiser");
  const Constant& contents = constant(declaration[1]);
  require(same_shape(*contents.type, *variable.type), "the initialiser has the wrong type");
  if (!contents.is_undefined && !contents.is_open) set_initializer(variable, contents);
}

bool Declarations::has_open_initializer(const Instruction& variable) const {
  const Constant* contents = variable.operands.size() < 2 ? nullptr : find_constant(variable[1]);
  return contents != nullptr && contents->is_open;
}

void Declarations::set_initializer(Variable& variable, const Constant& contents) {
  spend(contents.type->scalar_count);
  alloc::Owner owner = variable;
  if (planted(Fault::kInitializerOnShader)) owner = shader_;
  variable.initializer.create(owner, contents.type->scalar_count);
  contents.flatten(variable.initializer.data());
}

Variable& Declarations::table(const Constant& contents) {
  Variable*& variable = tables_[{contents.type, contents.parts}];
  if (variable == nullptr) {
    variable = &shader_.add_global(without_layout(*contents.type), Storage::kPrivate, "table");
    variable->is_constant = true;
    set_initializer(*variable, contents);
  }
  return *variable;
}

}  // namespace shakedown::spirv::reader
