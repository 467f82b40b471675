// Expressions whose results are scalars, vectors and matrices, and calls.

#include <algorithm>
#include <array>

#include "passes/tree/tree_to_ssa/translation.h"

namespace shakedown::tree::to_ssa {
namespace {

ValueType value_type(const Expression& expression) { return expression.type().value; }  // Void, if it has no result.

ssa::Matrix constant_columns(ssa::Builder& b, const Constant& constant) {
  const Type& column = constant.type().is_matrix() ? *constant.type().element : constant.type();
  ssa::Matrix columns;
  for (auto bits = constant.bits(); !bits.empty(); bits = bits.subspan(column.scalar_count)) {
    ConstantValue value{column.value};
    std::ranges::copy(bits.first(column.scalar_count), value.bits.begin());
    columns.push_back(&b.constant(value));
  }
  return columns;
}

}  // namespace

ssa::Value& FunctionTranslation::value(const Expression& expression) {
  whole_.budget.spend(1);
  switch (expression.kind()) {
    case Node::Kind::kIndex: return element(expression.to<Index>());
    case Node::Kind::kSwizzle: return b_.value_of({value(expression.operand(0)), lanes_of(expression.to<Swizzle>())});
    case Node::Kind::kEquality: return equality(expression.to<Equality>());
    case Node::Kind::kIntrinsic: return intrinsic(expression.to<Intrinsic>());
    case Node::Kind::kAtomic: return atomic(expression.to<Atomic>());
    case Node::Kind::kImageAccess: return image_access(expression.to<ImageAccess>());
    case Node::Kind::kArrayLength: return array_length(expression.to<ArrayLength>());
    case Node::Kind::kBufferSize: return buffer_size(expression.to<BufferSize>());
    case Node::Kind::kConstant: return b_.constant(expression.to<Constant>().value());
    case Node::Kind::kOperation: return *operation(expression.to<Operation>()).front();
    case Node::Kind::kProduct: return *product(expression.to<Product>()).front();
    case Node::Kind::kConstruct: return *construct(expression.to<Construct>()).front();
    default: return memory_.load(place(expression));
  }
}

ssa::Matrix FunctionTranslation::matrix(const Expression& expression) {
  whole_.budget.spend(expression.type().length);
  switch (expression.kind()) {
    case Node::Kind::kConstant: return constant_columns(b_, expression.to<Constant>());
    case Node::Kind::kOperation: return operation(expression.to<Operation>());
    case Node::Kind::kProduct: return product(expression.to<Product>());
    case Node::Kind::kConstruct: return construct(expression.to<Construct>());
    default: return memory_.load_matrix(place(expression));
  }
}

ssa::Matrix FunctionTranslation::columns(const Expression& expression) {
  return expression.type().is_matrix() ? matrix(expression) : ssa::Matrix{&value(expression)};
}

// A part of a computed vector or matrix needs no trip through memory, unless it is a column that is chosen at run time.
ssa::Value& FunctionTranslation::element(const Index& element) {
  const Expression& base = element.base();
  const std::optional<int64_t> known = constant_integer(element.index());
  const bool is_direct = known && *known >= 0 && *known < base.type().length;
  if (variable_of(base) == nullptr && base.type().is_matrix() && is_direct) return *matrix(base)[*known];
  if (!base.type().is_vector() || (variable_of(base) != nullptr && !base.is<Swizzle>())) {
    return memory_.load(place(element));
  }
  ssa::Value& vector = value(base);
  if (is_direct) return b_.extract(vector, *known);
  return b_.alu(ssa::Op::kVectorExtract, {vector, value(element.index())});
}

ssa::Matrix FunctionTranslation::operation(const Operation& operation) {
  std::vector<ssa::Matrix> operands;
  for (const Node& operand : operation.children()) operands.push_back(columns(operand.to<Expression>()));

  const Type& type = operation.type();
  ssa::Matrix result(type.is_matrix() ? type.length : 1);
  b_.set_precise(type.scalar().value.is_float() && (operation.is_precise() || instance_.is_precise));
  for (size_t column = 0; column < result.size(); ++column) {
    std::array<ssa::Source, ssa::kMaxOperands> sources;
    std::ranges::transform(operands, sources.begin(), [&](const ssa::Matrix& operand) -> ssa::Source {
      return *operand[operand.size() == 1 ? 0 : column];
    });
    result[column] = &b_.alu(operation.op(), std::span(sources).first(operands.size()), type.scalar().value.bits);
  }
  b_.set_precise(false);
  return result;
}

ssa::Matrix FunctionTranslation::product(const Product& product) {
  const ssa::Matrix left = columns(product.left());
  const ssa::Matrix right = columns(product.right());
  whole_.budget.spend(2 * left.size() * right.size());
  b_.set_precise(product.is_precise() || instance_.is_precise);
  ssa::Matrix result =
      left.size() == 1 ? ssa::Matrix{&ssa::multiply(b_, *left.front(), right)} : ssa::multiply(b_, left, right);
  b_.set_precise(false);
  return result;
}

ssa::Value& FunctionTranslation::equality(const Equality& equality) {
  ssa::Value* equal = nullptr;
  if (equality.left().type().is_numeric()) {
    ssa::Value& left = value(equality.left());
    equal = &memory_.equal(left, value(equality.right()));
  } else {
    const Place left = place(equality.left());
    equal = &memory_.equal(left, place(equality.right()));
  }
  return equality.is_negated() ? b_.alu(ssa::Op::kBNot, {*equal}) : *equal;
}

ssa::Value& FunctionTranslation::intrinsic(const Intrinsic& intrinsic) {
  const bool takes_place = intrinsic.info().shape.starts_with('p');
  std::vector<ssa::Source> sources;
  for (const Expression* operand : intrinsic.operands()) {
    if (!takes_place || operand->previous() != nullptr) sources.emplace_back(value(*operand));
  }
  if (!takes_place) return b_.intrinsic(intrinsic.op(), value_type(intrinsic), sources, {}, intrinsic.literal());

  // Interpolation works component by component, so it may be done before a swizzle, or for each scalar.
  return memory_.gather(place(intrinsic.operand(0)), [&](const ssa::Path& path) -> ssa::Value& {
    const ValueType type = path.type->is_numeric() ? path.type->value : value_type(intrinsic);
    return b_.intrinsic(intrinsic.op(), type, sources, {&path, 1}, intrinsic.literal());
  });
}

ssa::Value& FunctionTranslation::atomic(const Atomic& atomic) {
  const ssa::Path path = memory_.path_to(place(atomic.place()));
  std::vector<ssa::Source> data;
  for (const Node* operand = atomic.place().next(); operand != nullptr; operand = operand->next()) {
    data.emplace_back(value(operand->to<Expression>()));
  }
  return b_.atomic(atomic.mode(), path, data);
}

ssa::Value& FunctionTranslation::image_access(const ImageAccess& access) {
  std::vector<ssa::Path> handles;
  Expression& handle = access.handle();
  for (const Expression* each : handle.is<Construct>() ? handle.operands() : std::vector{&handle}) {
    handles.push_back(place(*each).path);
  }
  std::vector<ssa::ImageAccess::Argument> arguments;
  for (const Node* operand = handle.next(); operand != nullptr; operand = operand->next()) {
    arguments.push_back({access.roles()[arguments.size()], &value(operand->to<Expression>())});
  }
  return b_.image(access.mode(), value_type(access), handles, arguments);
}

// An out argument is a local that the callee cannot otherwise reach, so a reference to it is as good as a copy.
std::optional<Place> FunctionTranslation::call(const Call& call) {
  const Function& callee = call.callee();
  Instance instance = {&callee, callee.is_built_in() && (call.is_precise() || instance_.is_precise)};
  std::vector<ssa::Path> paths;
  const std::vector<Expression*> arguments = call.operands();
  for (const Variable& parameter : callee.parameters()) {
    const Expression& argument = *arguments[paths.size()];
    const bool is_handle = parameter.type->has_handles();
    const bool is_copied = !is_handle && parameter.direction == Direction::kIn;
    const Place passed = is_copied ? temporary(*parameter.type, "argument") : place(argument);
    if (is_copied) initialize(passed, argument);
    if (is_handle) instance.handles.emplace_back(passed.path.type, passed.path.storage());
    paths.push_back(passed.path);
  }
  std::optional<Place> result;
  if (!callee.result().is_void()) {
    result = temporary(callee.result(), "result");
    paths.push_back(result->path);
  }
  b_.call(whole_.callee(instance), paths);
  return result;
}

}  // namespace shakedown::tree::to_ssa
