// Constants, variables, names and decorations. Types are in types.cpp.

#include "core/spirv/writer/declarations.h"

#include <algorithm>

namespace shakedown::spirv::writing {

using spv::Op;

Id Declarations::intern(Op opcode, Id type, std::span<const uint32_t> operands, uint32_t variant) {
  key_.clear();
  for (const uint32_t word : {std::to_underlying(opcode), type, variant}) key_.push_back(word);
  for (const uint32_t word : operands) key_.push_back(word);
  const auto [entry, is_new] = interned_.try_emplace(key_, bound_);
  if (!is_new) return entry->second;

  const Id id = new_id();
  if (type == 0) {
    globals_.add(opcode, id, operands);
  } else {
    globals_.add(opcode, type, id, operands);
  }
  return id;
}

Id Declarations::constant(const ConstantValue& value, bool is_signed) {
  const Id type = type_id(value.type, is_signed);
  if (!value.type.is_scalar()) {
    std::array<Id, kMaxComponents> parts{};
    for (unsigned lane = 0; lane < value.type.components; ++lane) {
      parts[lane] = constant({value.type.element(), {value.bits[lane]}}, is_signed);
    }
    return composite(type, std::span(parts).first(value.type.components));
  }
  if (value.type.is_bool()) return intern(value.bits[0] != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type, {});

  // A narrow literal fills its word: with copies of its sign if its type is signed, and otherwise with zeros.
  const uint64_t bits = is_signed && value.type.is_int() ? sign_extend(value.bits[0], value.type.bits) : value.bits[0];
  const std::array words = {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  return intern(Op::OpConstant, type, std::span(words).first(value.type.bits == 64 ? 2 : 1));
}

Id Declarations::constant(uint32_t value) {
  if (value >= small_constants_.size()) return constant({ValueType::integer(32), {value}});
  Id& id = small_constants_[value];
  if (id == 0) id = constant({ValueType::integer(32), {value}});
  return id;
}

Id Declarations::composite(Id type, std::span<const Id> parts) { return intern(Op::OpConstantComposite, type, parts); }

Id Declarations::undef(ValueType type) { return intern(Op::OpUndef, type_id(type), {}); }

Id Declarations::initializer(const Type& type, Layout layout, std::span<const uint64_t> scalars) {
  // This is also the only initialiser that a shared variable may have.
  if (std::ranges::all_of(scalars, [](uint64_t bits) { return bits == 0; })) {
    return intern(Op::OpConstantNull, type_id(type, layout), {});
  }
  if (type.is_numeric()) {
    ConstantValue value{type.value};
    std::ranges::copy(scalars, value.bits.begin());
    return constant(value, type.is_signed);
  }
  std::vector<Id> parts(type.length);
  for (uint32_t index = 0; index < type.length; ++index) {
    const Type& part = type.child(index);
    parts[index] = initializer(part, layout, scalars.first(part.scalar_count));
    scalars = scalars.subspan(part.scalar_count);
  }
  return composite(type_id(type, layout), parts);
}

Id Declarations::variable(const Variable& variable, Section& code) {
  const Id pointer = pointer_type(variable.storage, *variable.type);
  const Id id = new_id();
  if (variable.initializer.empty()) {
    code.add(Op::OpVariable, pointer, id, storage_class(variable.storage));
  } else {
    const Id value = initializer(*variable.type, layout_in(variable.storage), variable.initializer.span());
    code.add(Op::OpVariable, pointer, id, storage_class(variable.storage), value);
  }
  if (variable.type->is_runtime_array()) requirements_.add(spv::Capability::RuntimeDescriptorArray);
  describe(id, variable);
  return id;
}

void Declarations::name(Id target, std::string_view name) {
  if (!name.empty()) names_.add(Op::OpName, target, name.substr(0, kLongestName));
}

void Declarations::decorate(Id target, Decoration decoration) {
  const size_t operands = decoration.operand == Decoration::kNoOperand ? 0 : 1;
  decorations_.add(Op::OpDecorate, target, decoration.kind, std::span<const uint32_t>(&decoration.operand, operands));
}

void Declarations::decorate_member(Id structure, uint32_t index, Decoration decoration) {
  const size_t operands = decoration.operand == Decoration::kNoOperand ? 0 : 1;
  decorations_.add(Op::OpMemberDecorate, structure, index, decoration.kind,
                   std::span<const uint32_t>(&decoration.operand, operands));
}

void Declarations::describe(Id target, const Variable& variable) {
  name(target, variable.name.view());
  for (const Decoration& decoration : variable.decorations) {
    // These describe a pointer that the variable holds, which is now an integer.
    if (decoration.kind == spv::Decoration::AliasedPointer || decoration.kind == spv::Decoration::RestrictPointer) {
      continue;
    }
    decorate(target, decoration);
  }
}

}  // namespace shakedown::spirv::writing
