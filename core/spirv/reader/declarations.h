// What a module declares outside its functions: types, constants and global variables.
//
// One that is not supported fails only when it is used, as it may belong to another entry point.

#pragma once

#include <deque>
#include <map>
#include <variant>

#include "core/spirv/reader/constant.h"
#include "core/spirv/reader/module.h"
#include "core/ssa/shader.h"

namespace shakedown::spirv::reader {

struct DeclaredType {
  struct Pointer {
    spv::StorageClass storage_class;
    Id pointee;
    uint32_t stride;  // For OpPtrAccessChain; 0 if it has none.
  };

  const Type* type = nullptr;  // Null for void, a function type and a logical pointer.
  std::optional<Pointer> pointer = {};
  uint32_t depth = 1;
  uint64_t description_size = 1;  // The nodes of its tree, with an array's element counted once.
  uint64_t size = 1;              // Its scalars and handles, with an empty struct as one.
  uint64_t last_offset = 0;       // Of its farthest scalar, vector or matrix, if it is laid out.
  bool has_handle = false;
  bool has_runtime_array = false;
  bool is_buffer_block = false;  // It, or the element of an array, is decorated BufferBlock.

  bool is_address() const { return pointer && type != nullptr; }
};

class Declarations {
 public:
  Declarations(const Module& module, ssa::Shader& shader);

  const Module& module() const { return module_; }
  ssa::Shader& shader() const { return shader_; }

  // Counts work that can be far larger than the module, such as spelling out an array, against a limit.
  void spend(uint64_t amount);

  // These are in types.cpp.
  const DeclaredType& declared_type(Id id) const;
  const Type& type(Id id) const;           // Of anything that can be in memory.
  const Type& storable_type(Id id) const;  // Of something that a local variable can hold.
  const Type& without_layout(const Type& type);
  bool is_void(Id id) const { return module_.definition(id).opcode == spv::Op::OpTypeVoid; }

  // These are in constants.cpp.
  const Constant* find_constant(Id id) const { return find<Constant>(id); }
  const Constant& constant(Id id) const;
  std::optional<int64_t> find_integer(Id id) const;  // A scalar that has one value, read as signed.
  uint32_t word(Id id) const;                        // The value of an integer constant of any size.

  // Those that are open, and the globals that they initialise, in the module's order. See open_constants.cpp.
  std::span<const Instruction* const> open_declarations() const { return open_; }
  bool has_open_initializer(const Instruction& variable) const;

  // These are in variables.cpp. A global joins the shader when it is first asked for.
  Variable& global(Id id);
  bool has_global(Id id) const { return find<Variable*>(id) != nullptr; }
  Variable& table(const Constant& contents);
  void initialize(Variable& variable, const Instruction& declaration);

 private:
  using Entry = std::variant<std::monostate, DeclaredType, Constant, Variable*, Failure>;

  template <class T>
  const T* find(Id id) const {
    return std::get_if<T>(find_entry(id));
  }
  const Entry* find_entry(Id id) const;
  void declare(const Instruction& instruction);

  std::optional<DeclaredType> read_type(const Instruction& instruction);
  DeclaredType read_array(const Instruction& instruction);
  DeclaredType read_struct(const Instruction& instruction);
  DeclaredType read_image(const Instruction& instruction);
  DeclaredType read_pointer(const Instruction& instruction) const;
  const Type& with_matrix_layout(const Type& type, std::span<const Decoration> decorations);

  std::optional<Constant> read_constant(const Instruction& instruction);
  Constant compose(const Type& type, std::vector<Constant> parts);
  Constant specialize(const Type& type, const Instruction& instruction);
  Constant with_part(const Constant& whole, Words indices, const Constant& part);

  Variable& read_global(const Instruction& instruction);
  void set_initializer(Variable& variable, const Constant& contents);

  const Module& module_;
  ssa::Shader& shader_;
  std::vector<Entry> entries_;  // One for each of the module's declarations.
  std::deque<std::vector<Constant>> parts_;
  std::vector<const Instruction*> open_;
  std::map<const Type*, const Type*> plain_types_;
  std::map<std::pair<const Type*, const Constant*>, Variable*> tables_;
  uint64_t spent_ = 0;
};

// Rejects a type whose place in a buffer the module has not spelt out.
void require_explicit_layout(const Type& type);

// The decorations that the IR keeps on a variable or a member.
std::vector<Decoration> interface_decorations(std::span<const Decoration> decorations);

// Fails on an instruction that nothing reads, and names the feature that it belongs to if that is known.
[[noreturn]] void decline_instruction(const Module& module);

}  // namespace shakedown::spirv::reader
