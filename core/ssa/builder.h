// Makes instructions and control flow at a cursor, each on its right owner. It alone knows the current function.
//
// The allocation site of all that it makes is the place where its cursor was last set.

#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "core/ssa/cursor.h"
#include "core/ssa/image.h"
#include "core/ssa/shader.h"

namespace shakedown::ssa {

class Builder {
 public:
  using Site = alloc::Site;

  // Starts at the end of the function.
  explicit Builder(Function& function, Site site = Site::current())
      : Builder(Cursor::at_end_of(function.body().last_block()), site) {}
  explicit Builder(Cursor cursor, Site site = Site::current()) : cursor_(cursor), site_(site) {}

  Cursor cursor() const { return cursor_; }
  Block& block() const { return *cursor_.block; }
  Function& function() const { return block().function(); }
  Shader& shader() const { return function().shader(); }

  // The cursor must be set again once the instruction that follows it has been removed.
  Builder& at(Cursor cursor, Site site = Site::current());
  Builder& before(Instruction& instruction, Site site = Site::current()) {
    return at(Cursor::before(instruction), site);
  }
  Builder& before(const Use& use, Site site = Site::current()) { return at(Cursor::before(use), site); }
  Builder& after(Instruction& instruction, Site site = Site::current()) { return at(Cursor::after(instruction), site); }
  Builder& at_start_of(Block& block, Site site = Site::current()) { return at(Cursor::at_start_of(block), site); }
  Builder& at_end_of(Block& block, Site site = Site::current()) { return at(Cursor::at_end_of(block), site); }

  // Whether the ALU instructions made from now on are precise.
  void set_precise(bool precise) { precise_ = precise; }

  Variable& parameter(const Type& type, Storage storage, std::string_view name = {});
  Variable& local(const Type& type, std::string_view name = {});
  Register& reg(ValueType type, uint32_t length = 0);

  Value& constant(const ConstantValue& value);
  Value& undef(ValueType type);

  // Scalars.
  Value& boolean(bool value);
  Value& integer(uint64_t value, unsigned bits = 32);
  Value& floating(double value, unsigned bits = 32);

  // A scalar operand is repeated to the width of the others. See result_type() for `result_bits`. Operands that do not
  // fit `op` fail an assertion.
  Value& alu(Op op, std::span<const Source> operands, unsigned result_bits = 0);
  Value& alu(Op op, std::initializer_list<Source> operands, unsigned result_bits = 0) {
    return alu(op, std::span(operands), result_bits);
  }

  // These make nothing where the value that is asked for is at hand.
  Value& value_of(Source source);
  Value& extract(Value& vector, unsigned component) { return value_of(Source(vector).component(component)); }
  Value& insert(Value& vector, Source scalar, unsigned component);
  Value& vec(std::span<const Source> scalars);
  Value& resize(Value& integer, unsigned bits, bool is_signed);

  // It joins the phis of the cursor's block, wherever in that block the cursor is.
  Phi& phi(ValueType type);

  Value& load(const Path& path);
  Store& store(const Path& path, Value& value);
  Copy& copy(const Path& destination, const Path& source);
  Value& load_register(Register& reg, Value* index = nullptr);
  StoreRegister& store_register(Register& reg, Value& value, Value* index = nullptr);
  Atomic& atomic(const AtomicMode& mode, const Path& path, std::span<const Source> data);

  // `handles` is the image and, if it has a separate one, the sampler.
  ImageAccess& image(const ImageMode& mode, ValueType result, std::span<const Path> handles,
                     std::span<const ImageAccess::Argument> arguments);
  Intrinsic& intrinsic(IntrinsicOp op, ValueType result = {}, std::span<const Source> operands = {},
                       std::span<const Path> paths = {}, uint32_t literal = 0);
  Call& call(Function& callee, std::span<const Path> arguments);

  // A new instruction that is like `original`, but for its derefs. `original` is left in place.
  Instruction& with_derefs(const Instruction& original, std::span<const Path> paths);

  // The cursor is at the end of a block that has no jump. This changes edges: see mend_phis().
  Jump& jump(JumpKind kind);

  // Each splits the block at the cursor as split_block() does, and moves the cursor into the construct or past it.
  If& begin_if(Value& condition);
  void begin_else(If& branch);
  Loop& begin_loop();
  void end(Construct& construct);

  // A phi after `branch`, both of whose arms fall through.
  Value& merge(If& branch, Value& from_then, Value& from_else);

 private:
  template <class T, class... Arguments>
  T& add(std::span<const Source> operands, std::span<const Path> paths, Arguments&&... arguments);
  void enter(Construct& construct, Region& region);

  Cursor cursor_;
  Site site_;
  bool precise_ = false;
};

}  // namespace shakedown::ssa
