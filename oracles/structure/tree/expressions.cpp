// The rules of core/tree/expressions.h, a kind at a time.

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/tree/builder.h"
#include "oracles/structure/complaint.h"
#include "oracles/structure/tree/rules.h"

namespace shakedown::structure {
namespace {

using namespace tree;  // NOLINT(google-build-using-namespace)

bool is_integer_scalar(const Type& type) { return type.is_scalar() && type.value.is_int(); }

class ExpressionCheck {
 public:
  explicit ExpressionCheck(const Expression& expression)
      : node_(expression), type_(expression.type()), count_(expression.children().size()) {}

  void run() const {
    switch (node_.kind()) {
      case Node::Kind::kConstant: return check(node_.to<Constant>());
      case Node::Kind::kReference: return check(node_.to<Reference>());
      case Node::Kind::kIndex: return check(node_.to<Index>());
      case Node::Kind::kField: return check(node_.to<Field>());
      case Node::Kind::kSwizzle: return check(node_.to<Swizzle>());
      case Node::Kind::kOperation: return check(node_.to<Operation>());
      case Node::Kind::kProduct: return check(node_.to<Product>());
      case Node::Kind::kEquality: return check(node_.to<Equality>());
      case Node::Kind::kConstruct: return check(node_.to<Construct>());
      case Node::Kind::kCall: return check(node_.to<Call>());
      case Node::Kind::kIntrinsic: return check(node_.to<Intrinsic>());
      case Node::Kind::kAtomic: return check(node_.to<Atomic>());
      case Node::Kind::kImageAccess: return check(node_.to<ImageAccess>());
      case Node::Kind::kArrayLength: return check(node_.to<ArrayLength>());
      case Node::Kind::kBufferAccess: return check(node_.to<BufferAccess>());
      default: return check(node_.to<BufferSize>());
    }
  }

 private:
  void expect(bool holds, const char* what) const { require(holds, "type", node_, what); }
  void expect_place(bool holds, const char* what) const { require(holds, "place", node_, what); }
  void expect_operands(size_t count) const {
    require(count_ == count, "links", node_, "it takes another number of operands");
  }

  static const Type& type_of(const Node& operand) { return operand.to<Expression>().type(); }

  static bool is_in(const Expression& place, Storage storage) {
    const tree::Variable* variable = variable_of(place);
    return variable != nullptr && variable->storage == storage;
  }

  void check(const Constant& constant) const {
    expect_operands(0);
    expect(is_value_type(type_) && are_bits_of(type_, constant.bits()), "the constant's bits do not fit its type");
  }

  void check(const Reference& reference) const {
    expect_operands(0);
    expect(&type_ == reference.variable().type, "the reference does not have the type of its variable");
  }

  void check(const Index& index) const {
    expect_operands(2);
    const Type& base = index.base().type();
    expect(base.is_indexable() && base.element == &type_, "it does not have the type of its base's elements");
    expect(is_integer_scalar(index.index().type()), "an index is not a scalar integer");
  }

  void check(const Field& field) const {
    expect_operands(1);
    const Type& base = field.base().type();
    expect(base.is_struct() && field.member() < base.length && &base.child(field.member()) == &type_,
           "its base has no such member");
  }

  void check(const Swizzle& swizzle) const {
    expect_operands(1);
    const Type& base = swizzle.base().type();
    expect(base.is_numeric() && type_.is_numeric() && &base.scalar() == &type_.scalar(),
           "a swizzle and its base must be made of the same scalars");
    expect(std::ranges::max(swizzle.components()) < base.value.components, "it names a component that its base lacks");
  }

  // The row decides all of the result but the sign of an integer.
  void check(const Operation& operation) const {
    expect_operands(operation.info().operand_count);
    std::array<const Type*, ssa::kMaxOperands> types{};
    std::ranges::transform(operation.children(), types.begin(), [](const Node& each) { return &type_of(each); });
    const Type* given = result_type(operation.op(), std::span(types).first(count_), type_.value.bits);
    expect(given == &type_ || (given != nullptr && given->is_numeric() && given->value == type_.value),
           "the operands and the result do not fit the operation");
  }

  void check(const Product& product) const {
    expect_operands(2);
    expect(product_type(product.left().type(), product.right().type()) == &type_,
           "the operands and the result do not fit a product");
  }

  void check(const Equality& equality) const {
    expect_operands(2);
    const Type& left = equality.left().type();
    expect(is_value_type(left) && &left == &equality.right().type() && &type_ == &bool_type(),
           "it must compare two values of one type, and give a boolean");
  }

  void check(const Construct& construct) const {
    if (type_.kind == Type::Kind::kSampledImage) return check_sampler_pair(construct);
    expect(is_value_type(type_), "no value of this type can be constructed");
    if (type_.is_array() || type_.is_struct()) {
      expect_operands(type_.length);
      uint32_t index = 0;
      for (const Node& operand : construct.children()) {
        expect(&type_of(operand) == &type_.child(index++),
               "an operand does not have the type of its element or member");
      }
      return;
    }
    uint64_t scalars = 0;
    for (const Node& operand : construct.children()) {
      expect(type_of(operand).is_numeric() || type_of(operand).is_matrix(), "an operand is not made of numbers");
      expect(scalars < type_.scalar_count, "an operand is not needed");
      scalars += type_of(operand).scalar_count;
    }
    const bool fills = count_ == 1 && (scalars == 1 || (type_.is_matrix() && construct.operand(0).type().is_matrix()));
    expect(fills || scalars >= type_.scalar_count, "the operands have too few scalars");
  }

  void check_sampler_pair(const Construct& pair) const {
    expect_operands(2);
    expect(pair.operand(0).type().kind == Type::Kind::kImage && pair.operand(1).type().kind == Type::Kind::kSampler,
           "a sampled image is made of an image and a sampler");
    expect_place(pair.parent()->is<ImageAccess>() && pair.previous() == nullptr,
                 "a sampled image can be made only as the handle of an access");
  }

  void check(const Call& call) const {
    expect_operands(call.callee().parameters().size());
    expect(&type_ == &call.callee().result(), "the call does not have the type of its callee's result");
    std::vector<const tree::Variable*> written;
    const Node* argument = call.children().first();
    for (const tree::Variable& parameter : call.callee().parameters()) {
      expect(&type_of(*argument) == parameter.type, "an argument does not have the type of its parameter");
      if (parameter.direction != Direction::kIn) {
        const Reference* local = argument->as<Reference>();
        expect_place(local != nullptr && is_in(*local, Storage::kFunction) &&
                         std::ranges::count(written, &local->variable()) == 0,
                     "each out argument must be a local of its own");
        check_target(*local);
        written.push_back(&local->variable());
      }
      argument = argument->next();
    }
  }

  void check(const Intrinsic& intrinsic) const {
    const std::string_view shape = intrinsic.info().shape;
    const size_t most = std::ranges::count_if(shape, [](char letter) { return letter != 'l' && letter != '?'; });
    expect_operands(shape.ends_with('?') && count_ < most ? most - 1 : most);
    const Node* operand = intrinsic.children().first();
    for (const char letter : shape) {
      if (letter == 'l' || operand == nullptr) continue;
      if (letter == 'p') {
        check_intrinsic_place(intrinsic, operand->to<Expression>());
      } else {
        expect(type_of(*operand).is_numeric(), "an operand is not a scalar or a vector");
        expect(letter != 'c' || operand->is<Constant>(), "an operand must be a constant");
      }
      operand = operand->next();
    }
    expect(intrinsic.info().effect == ssa::Effect::kWrites ? type_.is_void() : type_.is_numeric(),
           "the intrinsic gives another kind of result");
  }

  void check_intrinsic_place(const Intrinsic& intrinsic, const Expression& place) const {
    const Type& type = place.type();
    if (intrinsic.op() == ssa::IntrinsicOp::kArrayLength) {
      expect_place(intrinsic.literal() < type.members.size() && type.child(intrinsic.literal()).is_runtime_array(),
                   "only a run-time array has a length to ask for");
    } else {
      expect_place(is_in(place, Storage::kInput) && &type == &type_, "only an input can be interpolated");
    }
  }

  void check(const Atomic& atomic) const {
    using enum ssa::AtomicOp;
    const ssa::AtomicOp op = atomic.mode().op;
    expect_operands(1 + info(op).data_count);
    const Expression& place = atomic.place();
    const bool is_counter = place.type().kind == Type::Kind::kAtomicCounter;
    expect_place(
        is_counter || (place.type().is_scalar() && (is_in(place, Storage::kBuffer) || is_in(place, Storage::kShared))),
        "an atomic needs a counter, or a scalar in a buffer or in shared memory");
    const ValueType word = is_counter ? uint_type().value : place.type().value;
    const bool only_moves = op == kLoad || op == kStore || op == kExchange;
    expect(!word.is_bool() && (only_moves || word.is_float() == (op == kFAdd || op == kFMin || op == kFMax)),
           "the atomic does not work on this type");
    for (const Node* data = place.next(); data != nullptr; data = data->next()) {
      expect(type_of(*data).value == word, "the data do not have the type of the place");
    }
    expect(op == kStore ? type_.is_void() : type_.value == word, "the result does not have the type of the place");
  }

  void check(const ImageAccess& access) const {
    using enum ssa::ImageOperand;
    const std::span<const ssa::ImageOperand> roles = access.roles();
    expect_operands(1 + roles.size());
    const Type::Kind handle = access.handle().type().kind;
    expect(handle == Type::Kind::kImage || handle == Type::Kind::kSampledImage, "the handle is not an image");
    expect(std::ranges::is_sorted(roles), "the operands are out of order");
    const Node* operand = &access.handle();
    for (const ssa::ImageOperand role : roles) {
      operand = operand->next();
      expect(type_of(*operand).is_numeric(), "an operand is not a scalar or a vector");
      expect(operand->is<Constant>() || (role != kConstantOffset && role != kGatherOffset),
             "the offset must be a constant");
    }
    const ssa::ImageMode& mode = access.mode();
    const bool is_atomic = mode.op == ssa::ImageOp::kAtomic;
    const bool writes = mode.op == ssa::ImageOp::kWrite || (is_atomic && mode.atomic.op == ssa::AtomicOp::kStore);
    expect(std::ranges::count(roles, kData) == (is_atomic ? info(mode.atomic.op).data_count : int{writes}),
           "the access takes other data");
    expect(writes ? type_.is_void() : type_.is_numeric(), "the access gives another kind of result");
  }

  void check(const ArrayLength& length) const {
    expect_operands(1);
    expect_place(length.array().type().is_runtime_array(), "only a run-time array has a length to ask for");
    expect(&type_ == &int_type(), "a length is an int");
  }

  void check(const BufferAccess& access) const {
    expect_operands(2);
    const Expression& buffer = access.buffer();
    const bool is_block =
        buffer.type().is_block &&
        (is_in(buffer, Storage::kUniform) || is_in(buffer, Storage::kBuffer) || is_in(buffer, Storage::kPushConstant));
    const bool is_loose = is_in(buffer, Storage::kUniform) && !buffer.type().without_arrays().is_block;
    expect_place(is_block || (buffer.is<Reference>() && (is_loose || is_in(buffer, Storage::kShared))),
                 "bytes can be reached only in one block, a shared variable or a uniform with no block");
    expect(&access.offset().type() == &uint_type(), "an offset is a uint");
    expect(type_.is_numeric() && !type_.value.is_bool(), "only integers and floats can be reached by their offset");
  }

  void check(const BufferSize& size) const {
    expect_operands(1);
    expect_place(size.buffer().type().is_block && is_in(size.buffer(), Storage::kBuffer),
                 "only a storage block has a size to ask for");
    expect(&type_ == &uint_type(), "a size is a uint");
  }

  const Expression& node_;
  const Type& type_;
  size_t count_;
};

}  // namespace

void check_expression(const Expression& expression) { ExpressionCheck(expression).run(); }

void check_target(const Expression& place) {
  const tree::Variable* variable = variable_of(place);
  require(variable != nullptr, "place", place, "what is written is not a place");
  require(!is_read_only(variable->storage) && !variable->is_constant, "place", place, "the place is read-only");
  for (const Expression* at = &place; !at->is<Reference>(); at = &at->operand(0)) {
    if (!at->is<Swizzle>()) continue;
    unsigned named = 0;
    for (const uint8_t component : at->to<Swizzle>().components()) {
      require((named & 1U << component) == 0, "place", *at, "a swizzle that is written repeats a component");
      named |= 1U << component;
    }
  }
}

}  // namespace shakedown::structure
