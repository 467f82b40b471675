#include "core/ssa/builder.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/ssa/edit.h"
#include "core/support/faults.h"
#include "core/types/float_bits.h"

namespace shakedown::ssa {

template <class T, class... Arguments>
T& Builder::add(std::span<const Source> operands, std::span<const Path> paths, Arguments&&... arguments) {
  SHAKEDOWN_ASSERT(cursor_.next == nullptr ? block().jump() == nullptr : cursor_.next->block_ == cursor_.block);
  if (cursor_.next != nullptr && cursor_.next->is<Phi>()) cursor_ = Cursor::at_start_of(block());
  T& instruction = alloc::make<T>({block(), site_}, std::forward<Arguments>(arguments)...);
  instruction.bind(operands, paths, site_);
  function().number(instruction);
  block().insert_before(cursor_.next, instruction, site_);
  return instruction;
}

Builder& Builder::at(Cursor cursor, Site site) {
  cursor_ = cursor;
  site_ = site;
  return *this;
}

Variable& Builder::parameter(const Type& type, Storage storage, std::string_view name) {
  auto& variable = alloc::make<Variable>({function(), site_}, type, storage, name);
  function().add_parameter(variable);
  return variable;
}

Variable& Builder::local(const Type& type, std::string_view name) {
  auto& variable = alloc::make<Variable>({function(), site_}, type, Storage::kFunction, name);
  function().add_local(variable);
  return variable;
}

Register& Builder::reg(ValueType type, uint32_t length) {
  auto& made = alloc::make<Register>({function(), site_}, type, length);
  function().add_register(made);
  return made;
}

Value& Builder::constant(const ConstantValue& value) { return add<Constant>({}, {}, value); }

Value& Builder::boolean(bool value) { return constant(ConstantValue::splat(ValueType::boolean(), value ? 1 : 0)); }

Value& Builder::integer(uint64_t value, unsigned bits) {
  return constant(ConstantValue::splat(ValueType::integer(bits), value));
}

Value& Builder::floating(double value, unsigned bits) {
  return constant(ConstantValue::splat(ValueType::floating(bits), float_to_bits(value, bits)));
}

Value& Builder::undef(ValueType type) { return add<Undef>({}, {}, type); }

Value& Builder::alu(Op op, std::span<const Source> operands, unsigned result_bits) {
  const OpInfo& row = info(op);
  SHAKEDOWN_ASSERT(operands.size() == row.operand_count);
  unsigned width = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    if (row.operands[index].has_shared_width()) width = std::max<unsigned>(width, operands[index].swizzle.count);
  }
  std::array<Source, kMaxOperands> sources;
  std::array<ValueType, kMaxOperands> types;
  for (size_t index = 0; index < operands.size(); ++index) {
    const bool repeats = row.operands[index].has_shared_width() && operands[index].swizzle.count == 1;
    sources[index] = repeats ? operands[index].then(Swizzle::repeat(0, width)) : operands[index];
    types[index] = sources[index].type();
  }
  const std::optional<ValueType> type = result_type(op, std::span(types).first(operands.size()), result_bits);
  if (!type) fail("the operands do not fit the operation");
  return add<Alu>(std::span(sources).first(operands.size()), {}, op, *type, precise_);
}

Value& Builder::value_of(Source source) { return source.is_whole() ? *source.value : alu(Op::kMov, {source}); }

Value& Builder::insert(Value& vector, Source scalar, unsigned component) {
  const unsigned width = vector.type().components;
  SHAKEDOWN_ASSERT(component < width);
  std::array<Source, kMaxComponents> scalars;
  for (unsigned index = 0; index < width; ++index) scalars[index] = Source(vector).component(index);
  scalars[component] = scalar;
  return vec(std::span(scalars).first(width));
}

Value& Builder::vec(std::span<const Source> scalars) {
  static constexpr std::array kOps = {Op::kVec2, Op::kVec3, Op::kVec4};
  SHAKEDOWN_ASSERT(!scalars.empty() && scalars.size() <= kMaxComponents);
  return scalars.size() == 1 ? value_of(scalars[0]) : alu(kOps[scalars.size() - 2], scalars);
}

Value& Builder::resize(Value& integer, unsigned bits, bool is_signed) {
  return integer.type().bits == bits ? integer : alu(is_signed ? Op::kSToS : Op::kUToU, {integer}, bits);
}

Phi& Builder::phi(ValueType type) {
  auto& made = alloc::make<Phi>({block(), site_}, type);
  function().number(made);
  const bool among_phis = cursor_.next != nullptr && cursor_.next->is<Phi>();
  block().insert_before(among_phis ? cursor_.next : block().instructions().first(), made, site_);
  return made;
}

Value& Builder::load(const Path& path) {
  SHAKEDOWN_ASSERT(path.type->is_numeric());
  return add<Load>({}, {&path, 1}, path.type->value);
}

Store& Builder::store(const Path& path, Value& value) { return add<Store>(std::array{Source(value)}, {&path, 1}); }

Copy& Builder::copy(const Path& destination, const Path& source) {
  return add<Copy>({}, std::array{destination, source});
}

Value& Builder::load_register(Register& reg, Value* index) {
  if (index == nullptr) return add<LoadRegister>({}, {}, reg);
  return add<LoadRegister>(std::array{Source(*index)}, {}, reg);
}

StoreRegister& Builder::store_register(Register& reg, Value& value, Value* index) {
  if (index == nullptr) return add<StoreRegister>(std::array{Source(value)}, {}, reg);
  return add<StoreRegister>(std::array{Source(value), Source(*index)}, {}, reg);
}

Atomic& Builder::atomic(const AtomicMode& mode, const Path& path, std::span<const Source> data) {
  return add<Atomic>(data, {&path, 1}, mode, mode.op == AtomicOp::kStore ? ValueType{} : path.type->value);
}

ImageAccess& Builder::image(const ImageMode& mode, ValueType result, std::span<const Path> handles,
                            std::span<const ImageAccess::Argument> arguments) {
  std::vector<Source> operands;
  operands.reserve(arguments.size());
  for (const ImageAccess::Argument& argument : arguments) operands.emplace_back(*argument.value);
  auto& access = add<ImageAccess>(operands, handles, mode, result, arguments);
  if (planted(Fault::kImageOperandsOnFunction) && operands.size() > 1) {
    alloc::detail::move_block(access.operands().data(), &function(), alloc::Site::current());
  }
  return access;
}

Intrinsic& Builder::intrinsic(IntrinsicOp op, ValueType result, std::span<const Source> operands,
                              std::span<const Path> paths, uint32_t literal) {
  return add<Intrinsic>(operands, paths, op, result, literal);
}

Call& Builder::call(Function& callee, std::span<const Path> arguments) { return add<Call>({}, arguments, callee); }

Instruction& Builder::with_derefs(const Instruction& original, std::span<const Path> paths) {
  SHAKEDOWN_ASSERT(paths.size() == original.derefs().size());
  std::vector<Source> operands;
  for (const Use& use : original.operands()) operands.push_back(use.source());
  const ValueType type = original.type();
  switch (original.kind()) {
    case Node::Kind::kLoad: return add<Load>(operands, paths, type);
    case Node::Kind::kStore: return add<Store>(operands, paths);
    case Node::Kind::kCopy: return add<Copy>(operands, paths);
    case Node::Kind::kAtomic: return add<Atomic>(operands, paths, original.to<Atomic>().mode(), type);
    case Node::Kind::kCall: return call(original.to<Call>().callee(), paths);
    case Node::Kind::kIntrinsic:
      return intrinsic(original.to<Intrinsic>().op(), type, operands, paths, original.to<Intrinsic>().literal());
    case Node::Kind::kImage: {
      const auto& access = original.to<ImageAccess>();
      std::vector<ImageAccess::Argument> arguments;
      for (const Source& operand : operands) arguments.push_back({access.role(arguments.size()), operand.value});
      return image(access.mode(), type, paths, arguments);
    }
    default: fail("this kind of instruction has no deref");
  }
}

Jump& Builder::jump(JumpKind kind) {
  SHAKEDOWN_ASSERT(cursor_.next == nullptr);
  return add<Jump>({}, {}, kind);
}

void Builder::enter(Construct& construct, Region& region) {
  split_block(cursor_, construct, site_);
  cursor_ = Cursor::at_end_of(region.last_block());
}

If& Builder::begin_if(Value& condition) {
  auto& branch = alloc::make<If>({block().region(), site_}, function(), condition, site_);
  enter(branch, branch.then_region());
  return branch;
}

void Builder::begin_else(If& branch) { cursor_ = Cursor::at_end_of(branch.else_region().last_block()); }

Loop& Builder::begin_loop() {
  auto& loop = alloc::make<Loop>({block().region(), site_}, function(), site_);
  enter(loop, loop.body());
  return loop;
}

void Builder::end(Construct& construct) { cursor_ = Cursor::at_start_of(construct.block_after()); }

Value& Builder::merge(If& branch, Value& from_then, Value& from_else) {
  Phi& merged = Builder(Cursor::at_start_of(branch.block_after()), site_).phi(from_then.type());
  merged.add_source(branch.then_region().last_block(), from_then, site_);
  merged.add_source(branch.else_region().last_block(), from_else, site_);
  return merged;
}

}  // namespace shakedown::ssa
