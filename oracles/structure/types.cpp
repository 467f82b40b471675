#include "oracles/structure/types.h"

#include <algorithm>
#include <array>

#include "core/ssa/image.h"
#include "core/ssa/shader.h"
#include "oracles/structure/complaint.h"

namespace shakedown::structure {
namespace {

using namespace ssa;

class TypeCheck {
 public:
  explicit TypeCheck(const Instruction& instruction) : instruction_(instruction) {}

  void run() const {
    expect(instruction_.type() == ValueType{} || instruction_.type().is_legal(), "no value can have this type");
    instruction_.for_each_use([&](const Use& use) { check_swizzle(use); });
    for (const Deref& deref : instruction_.derefs()) check_deref(deref);
    switch (instruction_.kind()) {
      case Node::Kind::kConstant: return check(instruction_.to<Constant>());
      case Node::Kind::kUndef: return expect(instruction_.has_result(), "an undef needs a type");
      case Node::Kind::kAlu: return check(instruction_.to<Alu>());
      case Node::Kind::kPhi: return check(instruction_.to<Phi>());
      case Node::Kind::kLoad: return check_access(instruction_.to<Load>().deref(), instruction_.type());
      case Node::Kind::kStore: return check(instruction_.to<Store>());
      case Node::Kind::kCopy: return check(instruction_.to<Copy>());
      case Node::Kind::kLoadRegister:
      case Node::Kind::kStoreRegister: return check(*as_register_access(instruction_));
      case Node::Kind::kAtomic: return check(instruction_.to<Atomic>());
      case Node::Kind::kImage: return check(instruction_.to<ImageAccess>());
      case Node::Kind::kIntrinsic: return check(instruction_.to<Intrinsic>());
      case Node::Kind::kCall: return check(instruction_.to<Call>());
      default: return;
    }
  }

 private:
  void expect(bool holds, const char* what) const { require(holds, "type", instruction_, what); }

  void check_swizzle(const Use& use) const {
    const Swizzle swizzle = use.swizzle();
    expect(swizzle.count >= 1 && swizzle.count <= kMaxComponents, "an operand has no components, or too many");
    for (unsigned index = 0; index < swizzle.count; ++index) {
      expect(swizzle[index] < use.value().type().components, "an operand reads a component that its value lacks");
    }
    expect(instruction_.is<Alu>() || use.source().is_whole(), "only an ALU instruction can swizzle its operands");
  }

  void check_deref(const Deref& deref) const {
    expect((deref.variable() == nullptr) != (deref.address() == nullptr), "a deref needs one root");
    expect(deref.variable() != nullptr ? deref.variable()->type == &deref.root_type()
                                       : deref.address()->type() == ValueType::integer(64),
           "a deref's root has the wrong type");
    const Type* type = &deref.root_type();
    for (const Step& step : deref.steps()) {
      expect(type->is_struct() ? step.index == nullptr && step.constant < type->length : type->is_indexable(),
             "a deref steps into something that is not there");
      expect(step.index == nullptr || (step.index->type().is_int() && step.index->type().is_scalar()),
             "an index is not a scalar integer");
      type = &type->child(step.constant);
    }
    expect(type == &deref.type(), "a deref's type is not the one that its steps lead to");
  }

  void check_access(const Deref& deref, ValueType type) const {
    expect(deref.type().is_numeric() && deref.type().value == type, "the value does not have the type of the place");
  }

  void check_writable(const Deref& deref) const {
    expect(!is_read_only(deref.storage()) && (deref.variable() == nullptr || !deref.variable()->is_constant),
           "the place is read-only");
  }

  void check(const Constant& constant) const {
    expect(constant.has_result(), "a constant needs a type");
    for (unsigned component = 0; component < kMaxComponents; ++component) {
      const uint64_t allowed = component < constant.type().components ? bit_mask(constant.type().bits) : 0;
      expect((constant.bits(component) & ~allowed) == 0, "a constant has bits set beyond its type");
    }
  }

  void check(const Alu& alu) const {
    std::array<ValueType, kMaxOperands> types;
    const size_t count = alu.operands().size();
    expect(count == alu.info().operand_count, "the operation takes another number of operands");
    for (size_t index = 0; index < count; ++index) types[index] = alu.operand(index).type();
    expect(result_type(alu.op(), std::span(types).first(count), alu.type().bits) == alu.type(),
           "the operands and the result do not fit the operation");
  }

  void check(const Phi& phi) const {
    expect(phi.has_result(), "a phi needs a type");
    for (const PhiSource& source : phi.sources()) {
      expect(source.value().type() == phi.type(), "a source does not have the type of its phi");
    }
  }

  void check(const Store& store) const {
    check_access(store.deref(), store.value().type());
    check_writable(store.deref());
  }

  void check(const Copy& copy) const {
    expect(same_shape(copy.destination().type(), copy.source().type()), "the two places differ in shape");
    check_writable(copy.destination());
  }

  void check(const RegisterAccess& access) const {
    const bool stores = access.is<StoreRegister>();
    expect(access.operands().size() == size_t{stores} + size_t{access.reg().is_array()},
           "a register array needs an index, and a plain register takes none");
    expect(access.index() == nullptr || access.index()->type() == ValueType::integer(32),
           "a register's index is not a 32-bit integer");
    expect((stores ? access.operand(0).type() : access.type()) == access.reg().type,
           "the value does not have the type of the register");
  }

  void check(const Atomic& atomic) const {
    expect(atomic.operands().size() == info(atomic.mode().op).data_count, "the atomic takes other operands");
    for (const Use& data : atomic.operands()) check_access(atomic.deref(), data.type());
    if (atomic.mode().op != AtomicOp::kStore) check_access(atomic.deref(), atomic.type());
    if (atomic.mode().op != AtomicOp::kLoad) check_writable(atomic.deref());
  }

  void check(const ImageAccess& access) const {
    expect(!access.derefs().empty() && access.image_type().kind == Type::Kind::kImage, "the handle is not an image");
    expect(access.sampler() == nullptr || access.sampler()->type().kind == Type::Kind::kSampler,
           "the second handle is not a sampler");
    for (size_t index = 0; index < access.operands().size(); ++index) {
      const ImageOperand role = access.role(index);
      expect(index == 0 || access.role(index - 1) <= role, "the operands are out of order");
      expect(access.operand(index).value().is<Constant>() ||
                 (role != ImageOperand::kConstantOffset && role != ImageOperand::kGatherOffset),
             "the offset must be a constant");
    }
  }

  void check(const Intrinsic& intrinsic) const {
    const std::string_view shape = intrinsic.info().shape;
    const std::span<const Use> operands = intrinsic.operands();
    size_t wanted = 0;
    for (const char letter : shape) {
      if (letter == 'c' && wanted < operands.size()) {
        expect(operands[wanted].value().is<Constant>(), "an operand must be a constant");
      }
      if (letter == 'c' || letter == 'v') ++wanted;
    }
    expect((operands.size() == wanted || (shape.ends_with('?') && operands.size() + 1 == wanted)) &&
               std::cmp_equal(intrinsic.derefs().size(), std::ranges::count(shape, 'p')),
           "the intrinsic takes other operands");
  }

  void check(const Call& call) const {
    expect(call.derefs().size() == call.callee().parameters().size(), "the callee takes another number of arguments");
    const Deref* argument = call.derefs().data();
    for (const Variable& parameter : call.callee().parameters()) {
      expect(&argument->type() == parameter.type && argument->storage() == parameter.storage,
             "an argument does not have the type and storage of its parameter");
      ++argument;
    }
  }

  const Instruction& instruction_;
};

}  // namespace

void check_types(const Instruction& instruction) { TypeCheck(instruction).run(); }

void check_types(const Variable& variable) {
  require(variable.initializer.size() == variable.type->scalar_count ||
              (variable.initializer.empty() && !variable.is_constant),
          "type", variable, "the initialiser does not have one value for each scalar");
}

}  // namespace shakedown::structure
