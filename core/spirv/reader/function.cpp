// Builds a function's IR from its outline.
//
// Phis and flags are registers while the control flow is made, and become phis at the end. A block writes the phis of
// all its targets before it branches: a value for an edge that is not taken is overwritten before anything reads it.

#include <algorithm>
#include <unordered_map>

#include "core/spirv/reader/instructions.h"
#include "core/spirv/reader/outline.h"
#include "core/spirv/reader/program.h"
#include "core/spirv/reader/spellings.h"
#include "core/ssa/registers.h"
#include "core/support/faults.h"
#include "core/support/limits.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;
using ssa::JumpKind;

void read_instruction(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpFunctionCall: read_call(frame, instruction); return;
    case OpExtInst: read_extended(frame, instruction); return;
    case OpAssumeTrueKHR: return;
    case OpPhi:
    case OpSelectionMerge:
    case OpLoopMerge:
    case OpBranch:
    case OpBranchConditional:
    case OpSwitch:
    case OpReturn:
    case OpReturnValue:
    case OpFunctionParameter: reject("it cannot stand in the middle of a block");
    default: break;
  }
  const ssa::Spelling spelling = core_spelling(instruction.opcode);
  if (!read_memory_access(frame, instruction) && !read_composite(frame, instruction) &&
      !read_arithmetic(frame, instruction) && !read_image_access(frame, instruction) &&
      !read_alu(frame, instruction, spelling, instruction.operands) && !read_atomic(frame, instruction) &&
      !read_intrinsic(frame, instruction, spelling, instruction.operands) &&
      !read_old_subgroup_instruction(frame, instruction)) {
    decline_instruction(frame.module());
  }
}

class FunctionReader {
 public:
  FunctionReader(Program& program, const Instance& instance)
      : frame_(program, instance.code, *instance.function),
        builder_(frame_.builder()),
        result_(read_parameters(frame_, instance)),
        blocks_(read_flow_graph(program.declarations(), instance.code)),
        phi_inputs_(blocks_.size()),
        guards_(blocks_.size()) {
    read_open_constants(frame_, instance);
  }

  void run() {
    declare_phis();
    emit(outline(blocks_));
    ssa::Function& function = builder_.function();
    ssa::repair_ssa(function);
    std::vector<ssa::Register*> registers;
    for (ssa::Register& reg : function.registers()) registers.push_back(&reg);
    if (!registers.empty()) ssa::promote_registers(function, registers);
  }

 private:
  // A scalar or a vector travels in a register, and anything larger in a local.
  struct PhiHome {
    ssa::Register* reg = nullptr;
    Variable* local = nullptr;
  };

  struct PhiInput {
    const Instruction* phi;
    Id value;
  };

  // A jump for an outer loop: it sets the flag, breaks from the inner loop, and is made again after it.
  struct Escape {
    Sequence::Name leaves;
    JumpKind kind;
    ssa::Register* flag;
  };

  struct OpenLoop {
    Sequence::Name name;
    ssa::Loop* loop;
    std::vector<Escape> escapes = {};
  };

  void declare_phis() {
    std::unordered_map<Id, BlockIndex> indices;
    for (BlockIndex index = 0; index < blocks_.size(); ++index) indices[blocks_[index].label] = index;
    for (const FlowBlock& block : blocks_) {
      for (const Instruction& phi : block.phis) {
        phi.blamed_for([&] {
          const Type& type = frame_.declarations().storable_type(phi.type);
          phi_homes_[phi.result] =
              type.is_numeric() ? PhiHome{.reg = &builder_.reg(type.value)} : PhiHome{.local = &frame_.local(type)};
          for (size_t index = 0; index < phi.operands.size(); index += 2) {
            const auto parent = indices.find(phi[index + 1]);  // Not found if it cannot be reached.
            if (parent != indices.end()) phi_inputs_[parent->second].push_back({&phi, phi[index]});
          }
        });
      }
    }
  }

  void emit_code(BlockIndex index) {
    const FlowBlock& block = blocks_[index];
    frame_.enter_block(block.label);
    for (const Instruction& phi : block.phis) {
      const PhiHome home = phi_homes_.at(phi.result);
      frame_.define_as(phi, home.reg != nullptr ? builder_.load_register(*home.reg) : frame_.load(*home.local));
    }
    for (const Instruction& instruction : block.body) {
      builder_.set_precise(frame_.module().is_decorated(instruction.result, spv::Decoration::NoContraction));
      instruction.blamed_for([&] { read_instruction(frame_, instruction); });
    }
    builder_.set_precise(false);
    for (const PhiInput& input : phi_inputs_[index]) {
      const PhiHome home = phi_homes_.at(input.phi->result);
      input.phi->blamed_for([&] {
        if (home.reg != nullptr) {
          builder_.store_register(*home.reg, frame_.value(input.value, home.reg->type));
        } else {
          frame_.store(*home.local, frame_.datum(input.value));
        }
      });
    }
  }

  void emit(const Sequence& sequence) {
    for (size_t index = 0; index < sequence.statements.size(); ++index) {
      if (index == sequence.wrapped_from) begin_loop(sequence.name);
      emit(sequence.statements[index]);
    }
    if (!sequence.wrapped_from) return;
    if (builder_.block().jump() == nullptr) builder_.jump(JumpKind::kBreak);
    end_loop();
  }

  void emit(const Statement& statement) {
    const Instruction& terminator = *blocks_[statement.block].terminator;
    switch (statement.kind) {
      case Statement::Kind::kCode: emit_code(statement.block); break;
      case Statement::Kind::kIf:
        emit_if(terminator.blamed_for([&]() -> auto& { return frame_.value(terminator[0], ValueType::boolean()); }),
                statement.sequences[0], statement.sequences[1]);
        break;
      case Statement::Kind::kSwitch: emit_switch(blocks_[statement.block], statement.sequences); break;
      case Statement::Kind::kLoop:
        begin_loop(statement.sequences[0].name);
        emit(statement.sequences[0]);
        end_loop();
        break;
      case Statement::Kind::kGroup: emit_group(statement.sequences); break;
      case Statement::Kind::kExit:
        if (guards_[statement.block] != nullptr) set_flag(*guards_[statement.block]);
        if (!statement.falls_off) jump(statement.leaves, JumpKind::kBreak);
        break;
      case Statement::Kind::kRepeat:
        if (!statement.falls_off && !planted(Fault::kContinueFallsThrough)) jump(statement.leaves, JumpKind::kContinue);
        break;
      case Statement::Kind::kEnd: terminator.blamed_for([&] { emit_end(terminator); }); break;
    }
  }

  void emit_if(ssa::Value& condition, const Sequence& if_true, const Sequence& if_false = {}) {
    ssa::If& branch = begin_if(condition);
    emit(if_true);
    builder_.begin_else(branch);
    emit(if_false);
    end(branch);
  }

  // The cases exclude each other, so they stand in a row, and a switch of any size is one level deep.
  void emit_switch(const FlowBlock& block, std::span<const Sequence> arms) {
    const Instruction& terminator = *block.terminator;
    ssa::Value& selector = terminator.blamed_for([&]() -> auto& { return frame_.integer(terminator[0]); });
    const auto either = [&](ssa::Value* so_far, ssa::Value& more) {
      return so_far == nullptr ? &more : &builder_.alu(ssa::Op::kBOr, {*so_far, more});
    };
    std::vector<ssa::Value*> matches(arms.size());
    for (const FlowBlock::Case& label : block.cases) {
      if (label.target == 0) continue;
      ssa::Value& equal =
          builder_.alu(ssa::Op::kIEq, {selector, builder_.integer(label.literal, selector.type().bits)});
      matches[label.target] = either(matches[label.target], equal);
    }
    ssa::Value* any = matches[1];
    for (size_t arm = 2; arm < arms.size(); ++arm) any = either(any, *matches[arm]);
    for (size_t arm = 1; arm + 1 < arms.size(); ++arm) emit_case(*matches[arm], arms[arm]);
    if (arms.size() == 2) {
      emit_if(*any, arms[1], arms[0]);
    } else {
      emit_if(*matches.back(), arms.back());
      emit_if(*any, {}, arms[0]);
    }
  }

  // A case that another falls into stands after the switch. All that its arm does is to set the flag that guards it.
  void emit_case(ssa::Value& matches, const Sequence& arm) {
    const Statement* only = arm.statements.size() == 1 ? &arm.statements.front() : nullptr;
    if (only != nullptr && only->kind == Statement::Kind::kExit && only->falls_off && guards_[only->block] != nullptr) {
      ssa::Register& flag = *guards_[only->block];
      builder_.store_register(flag, builder_.alu(ssa::Op::kBOr, {builder_.load_register(flag), matches}));
    } else {
      emit_if(matches, arm);
    }
  }

  void emit_group(std::span<const Sequence> sequences) {
    for (const Sequence& sequence : sequences) {
      if (sequence.guard != kNoBlock) guards_[sequence.guard] = &new_flag(builder_);
    }
    for (const Sequence& sequence : sequences) {
      if (sequence.guard == kNoBlock) {
        emit(sequence);
      } else {
        emit_if(builder_.load_register(*guards_[sequence.guard]), sequence);
      }
    }
  }

  void emit_end(const Instruction& terminator) {
    switch (terminator.opcode) {
      case OpKill: builder_.jump(JumpKind::kKill); return;
      case OpTerminateInvocation: builder_.jump(JumpKind::kTerminate); return;
      case OpUnreachable: builder_.jump(JumpKind::kUnreachable); return;
      default: break;
    }
    require((terminator.opcode == OpReturnValue) == (result_ != nullptr), "it does not fit the function's type");
    if (result_ != nullptr) frame_.store(*result_, frame_.datum(terminator[0]));
    if (depth_ > 0) builder_.jump(JumpKind::kReturn);
  }

  static ssa::Register& new_flag(ssa::Builder& builder) {
    ssa::Register& flag = builder.reg(ValueType::boolean());
    builder.store_register(flag, builder.boolean(false));
    return flag;
  }

  void set_flag(ssa::Register& flag) { builder_.store_register(flag, builder_.boolean(true)); }

  void jump(Sequence::Name leaves, JumpKind kind) {
    OpenLoop& innermost = loops_.back();
    if (innermost.name == leaves) {
      builder_.jump(kind);
      return;
    }
    auto escape = std::ranges::find_if(
        innermost.escapes, [&](const Escape& known) { return known.leaves == leaves && known.kind == kind; });
    if (escape == innermost.escapes.end()) {
      ssa::Builder before(ssa::Cursor::at_end_of(innermost.loop->block_before()));
      escape = innermost.escapes.insert(escape, {leaves, kind, &new_flag(before)});
    }
    set_flag(*escape->flag);
    builder_.jump(JumpKind::kBreak);
  }

  void begin_loop(Sequence::Name name) {
    if (++depth_ > limits::kControlFlowDepth) decline_nesting();
    loops_.push_back({name, &builder_.begin_loop()});
  }

  void end_loop() {
    const OpenLoop closed = std::move(loops_.back());
    loops_.pop_back();
    end(*closed.loop);
    for (const Escape& escape : closed.escapes) {
      ssa::If& branch = begin_if(builder_.load_register(*escape.flag));
      jump(escape.leaves, escape.kind);
      end(branch);
    }
  }

  ssa::If& begin_if(ssa::Value& condition) {
    if (++depth_ > limits::kControlFlowDepth) decline_nesting();
    return builder_.begin_if(condition);
  }

  void end(ssa::Construct& construct) {
    --depth_;
    builder_.end(construct);
  }

  Frame frame_;
  ssa::Builder& builder_;
  Variable* result_;
  std::vector<FlowBlock> blocks_;
  std::vector<std::vector<PhiInput>> phi_inputs_;  // For each block, what it gives to the phis of its targets.
  std::unordered_map<Id, PhiHome> phi_homes_;
  std::vector<ssa::Register*> guards_;  // For each follower that has a flag.
  std::vector<OpenLoop> loops_;
  uint32_t depth_ = 0;
};

}  // namespace

void read_function(Program& program, const Instance& instance) {
  program.declarations().spend(instance.code.size());
  FunctionReader(program, instance).run();
}

}  // namespace shakedown::spirv::reader
