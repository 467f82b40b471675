// What stands outside the functions of a module: names, decorations, types, constants and global variables. Each type
// and constant is declared when it is first asked for, which puts it after its parts.

#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <unordered_map>

#include "core/spirv/writer/requirements.h"

namespace shakedown::spirv::writing {

// Vulkan allows offsets and strides only in the storage classes that need them.
enum class Layout : uint8_t { kDrop, kKeep };

class Declarations {
 public:
  explicit Declarations(const ssa::Shader& shader) : requirements_(shader) {}

  Requirements& requirements() { return requirements_; }
  Id new_id() { return bound_++; }
  Id bound() const { return bound_; }

  // The integers that stand for SSA values are all unsigned. Only memory and images have signed ones.
  Id type_id(ValueType value, bool is_signed = false);
  Id type_id(const Type& type, Layout layout);
  Id void_type() { return intern(spv::Op::OpTypeVoid, 0, {}); }
  Id array_type(Id element, uint32_t length, uint32_t stride = 0);
  Id pair_type(Id first, Id second);
  Id sampled_image_type(Id image);
  Id function_type(std::span<const Id> parameters);
  Id pointer_type(spv::StorageClass storage, Id pointee);
  Id pointer_type(Storage storage, const Type& pointee);

  // A block whose one member is `type`: the only place where a matrix's layout can be said.
  Id wrapper_type(const Type& type);

  Layout layout_in(Storage storage) const;
  spv::StorageClass storage_class(Storage storage);

  Id constant(const ConstantValue& value, bool is_signed = false);
  Id constant(uint32_t value);
  Id composite(Id type, std::span<const Id> parts);
  Id undef(ValueType type);

  // A local goes in its function's `code`, and a global in globals().
  Id variable(const Variable& variable, Section& code);
  Section& globals() { return globals_; }

  void name(Id target, std::string_view name);
  void decorate(Id target, Decoration decoration);
  void describe(Id target, const Variable& variable);  // Its name and its decorations.

  // In the order in which a module has them.
  std::array<const Section*, 3> sections() const { return {&names_, &decorations_, &globals_}; }

 private:
  static constexpr size_t kNumericTypes = size_t{4} * 8 * kMaxComponents;

  // `type` is 0 for an instruction with no result type. `variant` tells apart types that differ only in decorations.
  Id intern(spv::Op opcode, Id type, std::span<const uint32_t> operands, uint32_t variant = 0);
  Id intern_type(spv::Op opcode, std::initializer_list<uint32_t> operands, uint32_t variant = 0);

  Id declare(const Type& type, Layout layout);
  Id declare_struct(const Type& type, Layout layout);
  void decorate_member(Id structure, uint32_t index, Decoration decoration);
  void lay_out_member(Id structure, uint32_t index, const Type& type, uint32_t offset);
  bool has_layout(const Type& type);
  Id initializer(const Type& type, Layout layout, std::span<const uint64_t> scalars);

  struct TypeIds {
    std::array<Id, 2> by_layout{};
    Id wrapper = 0;
    std::optional<bool> has_layout;
  };

  Requirements requirements_;
  Section names_;
  Section decorations_;
  Section globals_;
  Id bound_ = 1;
  std::array<Id, kNumericTypes> numeric_types_{};
  std::array<Id, 64> small_constants_{};  // Each step of an access chain asks for one.
  std::unordered_map<const Type*, TypeIds> types_;
  std::unordered_map<std::u32string, Id> interned_;
  std::u32string key_;  // Kept for its storage.
};

// The matrix that `type` is, or is an array of; or null.
const Type* innermost_matrix(const Type& type);

}  // namespace shakedown::spirv::writing
