#include "core/tree/builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/types/float_bits.h"

namespace shakedown::tree {
namespace {

using ssa::Op;

const Type* matrix_result(Op op, std::span<const Type* const> operands, const Type& matrix) {
  const bool is_arithmetic =
      op == Op::kFNeg || op == Op::kFAdd || op == Op::kFSub || op == Op::kFMul || op == Op::kFDiv;
  const bool all_fit =
      std::ranges::all_of(operands, [&](const Type* type) { return type == &matrix || type == &matrix.scalar(); });
  return is_arithmetic && all_fit && operands.size() == info(op).operand_count ? &matrix : nullptr;
}

const Node& statement_of(const Node& node) { return node.is<Statement>() ? node : *enclosing<Statement>(node); }

}  // namespace

const Type* result_type(Op op, std::span<const Type* const> operands, unsigned result_bits) {
  if (const auto matrix = std::ranges::find_if(operands, &Type::is_matrix); matrix != operands.end()) {
    return matrix_result(op, operands, **matrix);
  }
  const ssa::OpInfo& row = info(op);
  if (operands.size() != row.operand_count || !std::ranges::all_of(operands, &Type::is_numeric)) return nullptr;

  unsigned width = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    if (row.operands[index].has_shared_width()) width = std::max<unsigned>(width, operands[index]->value.components);
  }
  std::array<ValueType, ssa::kMaxOperands> types;
  for (size_t index = 0; index < operands.size(); ++index) {
    const bool repeats = operands[index]->is_scalar() && row.operands[index].has_shared_width();
    types[index] = repeats ? operands[index]->value.with_components(width) : operands[index]->value;
  }
  const std::optional<ValueType> result = ssa::result_type(op, std::span(types).first(operands.size()), result_bits);
  if (!result) return nullptr;
  const auto integer = std::ranges::find_if(operands, [](const Type* type) { return type->value.is_int(); });
  return &numeric_type(*result, result->is_int() && integer != operands.end() && (*integer)->is_signed);
}

const Type* product_type(const Type& left, const Type& right) {
  const auto has_axes = [](const Type& type) { return type.is_matrix() || type.is_vector(); };
  if (!has_axes(left) || !has_axes(right) || &left.scalar() != &right.scalar()) return nullptr;
  const uint32_t right_rows = right.is_matrix() ? right.element->length : right.length;
  if (left.length != right_rows) return nullptr;
  if (!left.is_matrix()) return right.is_matrix() ? &vector_type(left, right.length) : nullptr;
  return right.is_matrix() ? &matrix_type(*left.element, right.length) : left.element;
}

Operands::Operands(std::initializer_list<Operand> operands) {
  operands_.reserve(operands.size());
  for (const Operand& operand : operands) operands_.push_back(&operand.get());
}

Operands Operands::prefixed_by(Expression& first) const {
  std::vector<Expression*> all = {&first};
  all.insert(all.end(), begin(), end());
  return all;
}

template <class T, class... Arguments>
T& Builder::make(const Operands& operands, Arguments&&... arguments) {
  T& node = alloc::make<T>({*function_, site_}, std::forward<Arguments>(arguments)...);
  if constexpr (std::derived_from<T, Expression>) node.set_precise(precise_);
  for (Expression* operand : operands) {
    operand->remove(site_);
    node.append(*operand, site_);
  }
  return node;
}

template <class T, class... Arguments>
T& Builder::add(const Operands& operands, Arguments&&... arguments) {
  T& statement = make<T>(operands, std::forward<Arguments>(arguments)...);
  insert(statement);
  return statement;
}

Builder& Builder::at(Cursor cursor, Site site) {
  cursor_ = cursor;
  site_ = site;
  return *this;
}

Builder& Builder::before(const Node& node, Site site) {
  Statement& statement = statement_of(node).to<Statement>();
  return at({&statement.block(), &statement}, site);
}

Builder& Builder::after(const Node& node, Site site) {
  const Statement& statement = statement_of(node).to<Statement>();
  return at({&statement.block(), statement.next()}, site);
}

Constant& Builder::constant(const Type& type, std::span<const uint64_t> bits) {
  SHAKEDOWN_ASSERT(bits.size() == type.scalar_count);
  Constant& constant = make<Constant>({}, type, site_);
  std::ranges::copy(bits, constant.bits().begin());
  return constant;
}

Constant& Builder::number(const Type& type, double value) {
  const ValueType scalar = type.scalar().value;
  if (!scalar.is_float()) return integer(type, static_cast<int64_t>(value));
  Constant& constant = make<Constant>({}, type, site_);
  std::ranges::fill(constant.bits(), float_to_bits(value, scalar.bits));
  return constant;
}

Constant& Builder::integer(const Type& type, int64_t value) {
  SHAKEDOWN_ASSERT(type.is_numeric() && !type.value.is_float());
  Constant& constant = make<Constant>({}, type, site_);
  std::ranges::fill(constant.bits(), static_cast<uint64_t>(value) & bit_mask(type.value.bits));
  return constant;
}

Reference& Builder::reference(Variable& variable) { return make<Reference>({}, variable); }

Index& Builder::index(Expression& base, Expression& index) {
  SHAKEDOWN_ASSERT(base.type().is_indexable());
  return make<Index>({base, index}, *base.type().element);
}

Field& Builder::field(Expression& base, uint32_t member) {
  return make<Field>({base}, *base.type().members[member].type, member);
}

Swizzle& Builder::swizzle(Expression& base, std::span<const uint8_t> components) {
  return make<Swizzle>({base}, vector_type(base.type(), components.size()), components);
}

Swizzle& Builder::swizzle(Expression& base, std::string_view letters) {
  std::array<uint8_t, kMaxComponents> components{};
  SHAKEDOWN_ASSERT(letters.size() <= components.size());
  std::ranges::transform(letters, components.begin(),
                         [](char letter) { return std::string_view("xyzw").find(letter); });
  return swizzle(base, std::span(components).first(letters.size()));
}

Expression& Builder::part(Expression& base, uint32_t number) {
  if (base.type().is_struct()) return field(base, number);
  if (!base.type().is_numeric()) return index(base, integer(int_type(), number));
  return swizzle(base, std::array{static_cast<uint8_t>(number)});
}

Operation& Builder::operation(Op op, const Operands& operands) {
  std::vector<const Type*> types;
  for (const Expression* operand : operands) types.push_back(&operand->type());
  const Type* type = result_type(op, types);
  SHAKEDOWN_ASSERT(type != nullptr);
  return operation(op, *type, operands);
}

Operation& Builder::operation(Op op, const Type& type, const Operands& operands) {
  return make<Operation>(operands, type, op);
}

Product& Builder::product(Expression& left, Expression& right) {
  const Type* type = product_type(left.type(), right.type());
  SHAKEDOWN_ASSERT(type != nullptr);
  return make<Product>({left, right}, *type);
}

Equality& Builder::equality(Expression& left, Expression& right, bool negated) {
  return make<Equality>({left, right}, negated);
}

Construct& Builder::construct(const Type& type, const Operands& operands) { return make<Construct>(operands, type); }

Expression& Builder::convert(Expression& value, const Type& type) {
  return &value.type() == &type ? value : construct(type, {value});
}

Call& Builder::call(const Function& callee, const Operands& arguments) { return make<Call>(arguments, callee); }

Intrinsic& Builder::intrinsic(ssa::IntrinsicOp op, const Type& type, const Operands& operands, uint32_t literal) {
  return make<Intrinsic>(operands, type, op, literal);
}

Atomic& Builder::atomic(const ssa::AtomicMode& mode, const Type& type, Expression& place, const Operands& data) {
  return make<Atomic>(data.prefixed_by(place), type, mode);
}

ImageAccess& Builder::image_access(const ssa::ImageMode& mode, const Type& type, Expression& handle,
                                   std::span<const ssa::ImageOperand> roles, const Operands& operands) {
  return make<ImageAccess>(operands.prefixed_by(handle), type, mode, roles);
}

ArrayLength& Builder::array_length(Expression& array) { return make<ArrayLength>({array}); }

BufferAccess& Builder::buffer_access(const Type& type, Expression& buffer, Expression& offset) {
  return make<BufferAccess>({buffer, offset}, type);
}

BufferSize& Builder::buffer_size(Expression& buffer) { return make<BufferSize>({buffer}); }

Expression& Builder::rewrite(Expression& expression, FunctionRef<Expression&(Expression&)> make_other) {
  Node& parent = *expression.parent();
  Node* const next = expression.next();
  expression.remove(site_);
  Expression& other = make_other(expression);
  other.remove(site_);
  parent.insert(next, other, site_);
  return other;
}

Variable& Builder::save(Expression& value, std::string_view name) {
  Variable& saved = local(value.type(), name);
  if (value.parent() != nullptr) value.replace_with(reference(saved), site_);
  assign(saved, value);
  return saved;
}

void Builder::pin_indices(Expression& place) {
  if (place.is<Index>() || place.is<Field>() || place.is<Swizzle>() || place.is<BufferAccess>()) {
    pin_indices(place.operand(0));
  }
  if ((place.is<Index>() || place.is<BufferAccess>()) && !place.operand(1).is<Constant>())
    save(place.operand(1), "index");
}

Assign& Builder::assign(Expression& target, Expression& value) { return add<Assign>({target, value}); }

Evaluate& Builder::evaluate(Expression& value) { return add<Evaluate>({value}); }

Jump& Builder::jump(JumpKind kind, Expression* value) {
  return value != nullptr ? add<Jump>({*value}, kind) : add<Jump>({}, kind);
}

If& Builder::branch(Expression& condition) {
  If& statement = add<If>({condition});
  statement.append(block(), site_);
  statement.append(block(), site_);
  return statement;
}

Loop& Builder::loop() {
  Loop& statement = add<Loop>({});
  statement.append(block(), site_);
  statement.append(block(), site_);
  return statement;
}

Block& Builder::block() { return make<Block>({}); }

void Builder::insert(Statement& statement) {
  statement.remove(site_);
  cursor_.block->insert(cursor_.next, statement, site_);
}

void Builder::splice(Block& statements) {
  for (const Node& statement : statements.children()) insert(statement.to<Statement>());
}

}  // namespace shakedown::tree
