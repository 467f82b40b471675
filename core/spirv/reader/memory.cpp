// Reads local variables, access chains, loads and stores. A pointer is a Path, and makes no instruction until it is
// used.

#include <algorithm>
#include <limits>

#include "core/spirv/reader/instructions.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

[[noreturn]] void decline_handle_variable() {
  decline("a variable that may hold one of several images or samplers is not supported");
}

bool same_handle(const Datum& a, const Datum& b) {
  const auto* first = a.as<ssa::Path>();
  const auto* second = b.as<ssa::Path>();
  return first != nullptr && second != nullptr && first->variable == second->variable &&
         std::ranges::equal(first->steps, second->steps, [](const ssa::Path::Step& x, const ssa::Path::Step& y) {
           return x.index == y.index && x.constant == y.constant;
         });
}

void store_handle(Frame& frame, HandleVariable& variable, const Datum& handle) {
  require(handle.type->is_handle(), "the object is not an image or a sampler");
  variable.has_varied |= variable.contents && !same_handle(*variable.contents, handle);
  if (variable.is_parameter || (variable.has_varied && variable.is_read_elsewhere)) decline_handle_variable();
  variable.contents = handle;
  variable.stored_in = frame.current_block();
}

void read_variable(Frame& frame, const Instruction& instruction) {
  Declarations& declarations = frame.declarations();
  const std::optional<DeclaredType::Pointer>& pointer = declarations.declared_type(instruction.type).pointer;
  if (!pointer || pointer->storage_class != spv::StorageClass::Function) {
    reject("the type is not a pointer of the Function storage class");
  }
  if (declarations.is_void(pointer->pointee)) return;  // Legal, though nothing can use it.
  if (declarations.type(pointer->pointee).is_handle()) {
    frame.define_as(instruction, HandleVariable{});
    return;
  }
  Variable& local = frame.local(declarations.storable_type(pointer->pointee), frame.module().name(instruction.result));
  declarations.initialize(local, instruction);
  if (declarations.has_open_initializer(instruction)) frame.store(local, frame.datum(instruction[1]));
  frame.define_as(instruction, ssa::Path(local));
}

ssa::Path step_into(Frame& frame, const ssa::Path& path, Id index) {
  const Type& type = *path.type;
  if (!type.is_struct() && !type.is_indexable()) reject("{} has no parts to index", to_string(type));
  const int64_t length = type.is_runtime_array() ? std::numeric_limits<int32_t>::max() : type.length;
  const std::optional<int64_t> constant = frame.declarations().find_integer(index);
  if (constant && *constant >= 0 && *constant < length) return path.child(static_cast<uint32_t>(*constant));

  // A constant out of range is legal, and undefined only if the access runs.
  require(!type.is_struct(), "an index into a struct is not the constant number of a member");
  ssa::Path child = path.child(frame.integer(index));
  child.non_uniform |= path.steps.empty() && type.kind == Type::Kind::kArray &&
                       frame.module().is_decorated(index, spv::Decoration::NonUniform);
  return child;
}

void read_access_chain(Frame& frame, const Instruction& instruction, ssa::Path path, Words indices) {
  for (const Id index : indices) path = step_into(frame, path, index);
  frame.define_pointer(instruction, std::move(path));
}

// The first index steps over whole pointees.
void read_pointer_access_chain(Frame& frame, const Instruction& instruction) {
  const DeclaredType& base_type = frame.type_of(instruction[0]);
  if (!base_type.pointer || !base_type.is_address()) decline("variable pointers are not supported");
  require(base_type.pointer->stride != 0, "the base's type has no ArrayStride");
  const ssa::Path base = frame.pointer(instruction[0]);
  ssa::Value& start = address_of(frame.builder(), base);
  ssa::Value& address =
      advance_address(frame.builder(), start, frame.integer(instruction[1]), base_type.pointer->stride);
  read_access_chain(frame, instruction, {address, *base.type}, instruction.from(2));
}

void read_load(Frame& frame, const Instruction& instruction) {
  if (HandleVariable* variable = frame.handle_variable(instruction[0])) {
    frame.define(instruction, load_handle(frame, *variable));
    return;
  }
  const ssa::Path source = frame.pointer(instruction[0]);
  if (source.storage() != Storage::kHandle) frame.declarations().storable_type(instruction.type);
  frame.define(instruction, frame.load(source));
}

void read_store(Frame& frame, const Instruction& instruction) {
  if (HandleVariable* variable = frame.handle_variable(instruction[0])) {
    store_handle(frame, *variable, frame.datum(instruction[1]));
    return;
  }
  const ssa::Path destination = writable_pointer(frame, instruction[0]);
  frame.store(destination, frame.datum(instruction[1]));
}

void read_copy(Frame& frame, const Instruction& instruction) {
  const ssa::Path destination = writable_pointer(frame, instruction[0]);
  const ssa::Path source = frame.pointer(instruction[1]);
  const std::optional<DeclaredType::Pointer>& pointer = frame.type_of(instruction[0]).pointer;
  if (!pointer || !same_shape(*source.type, frame.declarations().storable_type(pointer->pointee))) {
    reject("the source and the target point to different types");
  }
  // Two addresses may overlap in part, which the IR's copy does not allow.
  const bool may_overlap = source.address != nullptr && destination.address != nullptr;
  frame.store(destination, may_overlap ? frame.load(source) : frame.load_unchanging(source));
}

}  // namespace

ssa::Path writable_pointer(Frame& frame, Id id) {
  ssa::Path path = frame.pointer(id);
  if (is_read_only(path.storage())) reject("{} storage cannot be written", name_of(path.storage()));
  return path;
}

Datum load_handle(Frame& frame, HandleVariable& variable) {
  variable.is_read_elsewhere |= variable.stored_in != frame.current_block();
  if (!variable.contents || (variable.has_varied && variable.is_read_elsewhere)) decline_handle_variable();
  return *variable.contents;
}

bool read_memory_access(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpVariable: read_variable(frame, instruction); return true;
    case OpLoad: read_load(frame, instruction); return true;
    case OpStore: read_store(frame, instruction); return true;
    case OpCopyMemory: read_copy(frame, instruction); return true;
    case OpAccessChain:
    case OpInBoundsAccessChain:
      read_access_chain(frame, instruction, frame.pointer(instruction[0]), instruction.from(1));
      return true;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: read_pointer_access_chain(frame, instruction); return true;
    default: return false;
  }
}

}  // namespace shakedown::spirv::reader
