// Runs the SSA IR: control flow, values, derefs and calls. It steps from block to block by the shape of the tree, and
// keeps its own stack of calls, so no shader makes it recurse.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/ssa/print.h"
#include "oracles/interpreter/machines.h"
#include "oracles/interpreter/operations.h"

namespace shakedown::interpreter {
namespace {

class SsaMachine : public Machine<ssa::Shader> {
 public:
  void run(const ssa::Shader& shader, const Inputs& inputs, const RunOptions& options, Run& result) override {
    invocation_.start(shader.stage(), inputs, options, result);
    frames_.clear();
    arguments_.clear();
    activation_count_ = 0;
    for (const Variable& global : shader.globals()) invocation_.initialize(global);
    enter_function(shader.entry_point(), nullptr);

    const ssa::Instruction* last = nullptr;
    while (!frames_.empty() && invocation_.is_running()) {
      invocation_.spend(1);
      last = next_;
      if (last == nullptr) {
        leave_block();
      } else {
        next_ = last->next();
        execute(*last);
      }
    }
    invocation_.finish();
    if (!result.is_defined()) blame(last, result);
  }

 private:
  using Kind = ssa::Node::Kind;

  struct Frame {
    const ssa::Function* function;
    const ssa::Call* call;  // Null for the entry point.
    size_t first_value;
    size_t first_argument;
    uint64_t first_block;  // In the run's coverage.
    uint32_t activation;   // Tells this call's locals and registers from those that earlier calls left.
  };

  struct Argument {
    const Variable* parameter;
    Pointer pointer;
  };

  Vector& value_of(const ssa::Value& value) { return values_[first_value_ + value.id()]; }

  Vector& result_of(const ssa::Instruction& instruction) {
    Vector& result = value_of(instruction);
    result.type = instruction.type();
    return result;
  }

  void blame(const ssa::Instruction* instruction, Run& result) const {
    const ssa::If* branch = block_->next() != nullptr ? block_->next()->as<ssa::If>() : nullptr;
    if (result.status == Status::kOutOfSteps) {
      result.operation = "loop";
    } else if (instruction != nullptr) {
      result.operation = instruction->name();
      result.why += fmt::format(", at `{}`", ssa::to_string(*instruction));
    } else if (branch != nullptr) {
      result.operation = "if";
      result.why += fmt::format(", at the if on `{}`", ssa::to_string(branch->condition().value().definition()));
    }
  }

  // Control flow.

  void enter_function(const ssa::Function& function, const ssa::Call* call) {
    const size_t first_argument = arguments_.size();
    if (call != nullptr) {
      size_t index = 0;
      for (const Variable& parameter : function.parameters()) {
        arguments_.push_back({&parameter, resolve(call->derefs()[index++])});
      }
    }
    first_value_ = frames_.empty() ? 0 : first_value_ + frames_.back().function->value_count();
    values_.resize(std::max(values_.size(), first_value_ + function.value_count()));
    const uint64_t first_block = hash_combine(function.value_count(), function.block_count());
    frames_.push_back({&function, call, first_value_, first_argument, first_block, ++activation_count_});
    for (const Variable& local : function.locals()) invocation_.initialize(local);
    block_ = &function.entry_block();
    next_ = block_->instructions().first();
  }

  void leave_function() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (frame.call == nullptr) return;
    arguments_.resize(frame.first_argument);
    first_value_ = frames_.back().first_value;
    block_ = &frame.call->block();
    next_ = frame.call->next();
  }

  // All phis read their sources before any is written.
  void enter_block(const ssa::Block& target) {
    const ssa::Instruction* first = target.instructions().first();
    incoming_.clear();
    for (next_ = first; next_ != nullptr && next_->is<ssa::Phi>(); next_ = next_->next()) {
      incoming_.push_back(value_of(next_->to<ssa::Phi>().source_from(*block_)->value()));
    }
    for (const Vector& value : incoming_) {
      value_of(*first) = value;
      first = first->next();
    }
    invocation_.spend(incoming_.size());
    invocation_.cover(frames_.back().first_block + target.id());
    block_ = &target;
  }

  void leave_block() {
    const ssa::FlowNode* next = block_->next();
    const ssa::FlowNode* parent = block_->region().parent();
    if (const ssa::If* branch = next != nullptr ? next->as<ssa::If>() : nullptr) {
      const uint64_t taken = invocation_.decide(value_of(branch->condition().value()).components[0], "a condition");
      if (invocation_.is_running()) enter_block(branch->arm(taken != 0).first_block());
    } else if (next != nullptr) {
      enter_block(next->to<ssa::Loop>().header());
    } else if (parent == nullptr) {
      leave_function();
    } else if (parent->is<ssa::If>()) {
      enter_block(parent->to<ssa::If>().block_after());
    } else {
      enter_block(parent->to<ssa::Loop>().header());
    }
  }

  void jump(ssa::JumpKind kind) {
    switch (kind) {
      case ssa::JumpKind::kBreak: enter_block(block_->enclosing_loop()->block_after()); break;
      case ssa::JumpKind::kContinue: enter_block(block_->enclosing_loop()->header()); break;
      case ssa::JumpKind::kReturn: leave_function(); break;
      case ssa::JumpKind::kKill:
      case ssa::JumpKind::kTerminate:
        invocation_.discard();
        frames_.clear();
        break;
      case ssa::JumpKind::kUnreachable:
        invocation_.stop(Status::kUndefinedBehaviour, "unreachable code is reached");
        break;
    }
  }

  // Places.

  Pointer root_of(const ssa::Deref& deref) {
    const Variable* variable = deref.variable();
    if (variable == nullptr) {
      const Scalar& address = value_of(deref.address()->value()).components[0];
      return Pointer::to(invocation_.decide(address, "an address"), deref.root_type());
    }
    if (variable->is_parameter) {
      const auto arguments = std::span(arguments_).subspan(frames_.back().first_argument);
      const auto argument = std::ranges::find(arguments, variable, &Argument::parameter);
      SHAKEDOWN_ASSERT(argument != arguments.end());
      return argument->pointer;
    }
    Pointer root = Pointer::to(*variable);
    if (variable->storage == Storage::kFunction) root.activation = frames_.back().activation;
    return root;
  }

  Pointer resolve(const ssa::Deref& deref) {
    Pointer pointer = root_of(deref);
    for (const ssa::Step& step : deref.steps()) {
      const uint32_t length = invocation_.length(pointer);
      pointer = pointer.child(step.index != nullptr ? invocation_.index(value_of(step.index->value()), length)
                                                    : invocation_.index(step.constant, length));
    }
    return pointer;
  }

  Pointer resolve(const ssa::RegisterAccess& access) {
    const ssa::Register& reg = access.reg();
    const uint64_t index = reg.is_array() ? invocation_.index(value_of(*access.index()), reg.length) : 0;
    const Place place = {.resource = std::bit_cast<uintptr_t>(&reg), .offset = index * kMaxComponents * kSlotBytes};
    return {.type = &numeric_type(reg.type), .place = place, .activation = frames_.back().activation};
  }

  // Instructions.

  std::span<const Vector> operand_values(const ssa::Instruction& instruction) {
    size_t count = 0;
    for (const ssa::Use& use : instruction.operands()) {
      const Vector& whole = value_of(use.value());
      const ssa::Swizzle swizzle = use.swizzle();
      Vector& operand = operands_.at(count++);
      operand.type = whole.type.with_components(swizzle.count);
      for (unsigned lane = 0; lane < swizzle.count; ++lane) operand.components[lane] = whole.components[swizzle[lane]];
    }
    return std::span(operands_).first(count);
  }

  Operands operands_of(const ssa::Instruction& instruction) {
    size_t count = 0;
    for (const ssa::Deref& deref : instruction.derefs()) pointers_.at(count++) = resolve(deref);
    return {operand_values(instruction), std::span(pointers_).first(count)};
  }

  void run(const ssa::Constant& constant) {
    Vector& result = result_of(constant);
    for (unsigned component = 0; component < result.type.components; ++component) {
      result.components[component] = Scalar::exact(constant.bits(component));
    }
  }

  void run(const ssa::Alu& alu) {
    run_alu(invocation_, alu.op(), alu.is_precise(), operand_values(alu), result_of(alu));
  }

  void run(const ssa::ImageAccess& access) {
    std::array<ssa::ImageOperand, ssa::ImageAccess::kMaxOperands> roles{};
    for (size_t index = 0; index < access.operands().size(); ++index) roles[index] = access.role(index);
    run_image_access(invocation_, {access.mode(), roles}, operands_of(access), result_of(access));
  }

  void run(const ssa::Intrinsic& intrinsic) {
    run_intrinsic(invocation_, {intrinsic.op(), intrinsic.literal()}, operands_of(intrinsic), result_of(intrinsic));
  }

  void execute(const ssa::Instruction& instruction) {
    const auto deref = [&](size_t index) { return resolve(instruction.derefs()[index]); };
    const auto stored = [&]() -> const Vector& { return value_of(instruction.operand(0).value()); };
    switch (instruction.kind()) {
      case Kind::kConstant: run(instruction.to<ssa::Constant>()); break;
      case Kind::kUndef: result_of(instruction).components.fill(Scalar::undefined()); break;
      case Kind::kAlu: run(instruction.to<ssa::Alu>()); break;
      case Kind::kLoad: invocation_.load(deref(0), value_of(instruction)); break;
      case Kind::kStore: invocation_.store(deref(0), stored()); break;
      case Kind::kCopy: invocation_.copy(deref(0), deref(1)); break;
      case Kind::kLoadRegister:
        invocation_.load(resolve(instruction.to<ssa::LoadRegister>()), value_of(instruction));
        break;
      case Kind::kStoreRegister: invocation_.store(resolve(instruction.to<ssa::StoreRegister>()), stored()); break;
      case Kind::kAtomic:
        run_atomic(invocation_, instruction.to<ssa::Atomic>().mode().op, deref(0), operand_values(instruction),
                   result_of(instruction));
        break;
      case Kind::kImage: run(instruction.to<ssa::ImageAccess>()); break;
      case Kind::kIntrinsic: run(instruction.to<ssa::Intrinsic>()); break;
      case Kind::kCall: enter_function(instruction.to<ssa::Call>().callee(), instruction.as<ssa::Call>()); break;
      case Kind::kJump: jump(instruction.to<ssa::Jump>().jump_kind()); break;
      default: fail("a phi that is not at the start of a block with predecessors");
    }
  }

  Invocation invocation_;

  const ssa::Block* block_ = nullptr;
  const ssa::Instruction* next_ = nullptr;  // Null at the end of the block.
  std::vector<Frame> frames_;
  std::vector<Argument> arguments_;
  uint32_t activation_count_ = 0;

  // By id, for each frame. A value is defined before it is used, so what earlier runs left here is never read.
  std::vector<Vector> values_;
  size_t first_value_ = 0;

  std::vector<Vector> incoming_;
  std::array<Vector, ssa::ImageAccess::kMaxOperands> operands_;
  std::array<Pointer, 2> pointers_;
};

}  // namespace

std::unique_ptr<Machine<ssa::Shader>> make_ssa_machine() { return std::make_unique<SsaMachine>(); }

}  // namespace shakedown::interpreter
