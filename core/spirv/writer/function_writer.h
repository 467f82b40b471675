// Writes one function. Its parts are in the files that the comments below name.

#pragma once

#include <unordered_map>
#include <vector>

#include "core/spirv/writer/module_writer.h"
#include "core/ssa/image.h"

namespace shakedown::spirv::writing {

class FunctionWriter {
 public:
  FunctionWriter(ModuleWriter& module, const Instance& instance);

  void write();

 private:
  // Control leaves `block` of the IR from the SPIR-V block `label`.
  struct Edge {
    const ssa::Block* block;
    Id label;
  };

  // A SPIR-V block that is yet to be written, and the edges that reach it so far.
  struct Target {
    Id label = 0;
    std::vector<Edge> edges = {};
  };

  struct LoopTargets {
    Target merge;
    Target continuing;
  };

  // Writes an instruction that has a result.
  template <class... Operands>
  Id emit(spv::Op opcode, Id type, const Operands&... operands) {
    const Id id = declarations_.new_id();
    code_.add(opcode, type, id, operands...);
    return id;
  }

  // control_flow.cpp. Those that return a bool say whether control goes on past what they wrote.
  bool write_region(const ssa::Region& region);
  bool write_block(const ssa::Block& block);
  bool write_if(const ssa::If& construct);
  bool write_loop(const ssa::Loop& loop);
  void write_jump(const ssa::Jump& jump);
  bool enter_merge(const Target& merge, const ssa::Block& block);
  Id join(const ssa::Phi& phi, std::span<const Edge> edges);
  void branch(const ssa::Block& from, Target& target);
  void begin_block(Id label);

  // values.cpp. Those that return an id give that of the instruction's result, or 0.
  Id write_instruction(const ssa::Instruction& instruction);
  Id write_alu(const ssa::Alu& alu);
  Id write_intrinsic(const ssa::Intrinsic& intrinsic);
  Id emit_spelt(ssa::Spelling spelling, Id type, std::span<const uint32_t> operands);
  Id id_of(const ssa::Value& value);
  Id id_of(ssa::Source source);
  Id id_with_sign(const ssa::Value& value, bool is_signed);
  Id drop_sign(Id id, ValueType type, bool is_signed);

  // memory.cpp
  void declare_locals();
  Place place_of(const ssa::Deref& deref);
  Id pointer_to(const Place& place);
  Id pointer_to(const ssa::RegisterAccess& access);
  Id load(const Place& place);
  void store(const Place& place, Id value);
  Id write_load(const ssa::Load& access);
  void copy(const Place& destination, const Place& source);
  void copy_in_loop(const Place& destination, const Place& source);
  Id write_atomic(const ssa::AtomicMode& mode, Id pointer, const Type& pointee, std::span<const ssa::Use> data);
  Id mark(Id id, bool non_uniform);

  // images.cpp
  Id write_image_access(const ssa::ImageAccess& access);
  Id write_image_atomic(const ssa::ImageAccess& access);
  Id image_operand(const ssa::ImageAccess& access);
  std::vector<uint32_t> image_operands(const ssa::ImageAccess& access);
  Id gather_offsets(std::span<const ssa::Use> offsets);

  // calls.cpp
  void begin_function();
  void write_call(const ssa::Call& call);

  ModuleWriter& module_;
  Declarations& declarations_;
  Section& code_;
  const Instance& instance_;
  const ssa::Function& function_;

  std::vector<Id> values_;
  std::vector<Id> registers_;
  std::unordered_map<const Variable*, Place> variables_;  // Parameters and locals.
  Id label_ = 0;                                          // Of the block being written.
  LoopTargets* loop_ = nullptr;
  std::vector<uint32_t> operands_;  // Scratch for one instruction at a time.
};

}  // namespace shakedown::spirv::writing
