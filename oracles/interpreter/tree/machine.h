// Runs the tree IR. Variables live in the Invocation, as they do for the SSA IR. The value of an expression, whatever
// its type, is a row of scalars on a stack.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/tree/known_values.h"
#include "core/tree/shader.h"
#include "oracles/interpreter/machines.h"

namespace shakedown::interpreter {

class TreeMachine : public Machine<tree::Shader> {
 public:
  void run(const tree::Shader& shader, const Inputs& inputs, const RunOptions& options, Run& result) override;

  // The scalars that an expression may have, until the next call. There are none if it has undefined behaviour, or
  // needs more than constants, known variables and built-in functions.
  std::span<const Scalar> value_of(const tree::Expression& expression, tree::KnownValues known);

 private:
  enum class Flow : uint8_t { kNext, kBreak, kContinue, kReturn };

  // Thrown when the run is over. `where` is null if the fragment was discarded.
  struct Ended {
    const tree::Node* where;
  };

  // Some components of a vector, or else all of what the pointer names.
  struct Location {
    Pointer pointer;
    uint8_t count = 0;
    std::array<uint8_t, kMaxComponents> components{};
  };

  struct Handle {
    const tree::Variable* parameter;
    Pointer pointer;
  };

  // What belongs to one call.
  struct Frame {
    uint32_t activation = 0;
    bool is_precise = false;
  };

  // In statements.cpp. A block's `id` comes from where it stands, so that coverage is the same in every process.
  void start(Stage stage, const Inputs& inputs, const RunOptions& options, Run& result);
  void run_function(const tree::Function& function);
  Flow run_block(const tree::Block& block, uint64_t id);
  Flow run_statement(const tree::Node& statement, uint64_t id);
  Flow run_loop(const tree::Loop& loop, uint64_t id);
  Flow run_jump(const tree::Jump& jump);
  void push_call(const tree::Call& call);

  // In places.cpp.
  Pointer root_of(const tree::Reference& reference);
  Location locate(const tree::Expression& place);
  Location locate_bytes(const tree::BufferAccess& access);
  uint32_t choose_part(const tree::Expression& selection, uint32_t length);
  std::span<const uint64_t> constant_bits(const tree::Expression& expression) const;
  uint64_t first_scalar_of(const tree::Expression& part);
  void push_selection(const tree::Expression& selection);
  void push_from(const Location& location, const tree::Node& where);
  void pop_into(const Location& location, const tree::Node& where);
  void push_from(const Pointer& pointer, const tree::Node& where);
  const Scalar* store(const Pointer& pointer, const Scalar* scalars);

  // In expressions.cpp.
  void push(const tree::Expression& expression);
  std::span<const Vector> values_from(const tree::Node* first);
  void push_atomic(const tree::Atomic& atomic);
  void push_image_access(const tree::ImageAccess& access);
  void push_intrinsic(const tree::Intrinsic& intrinsic);

  // In arithmetic.cpp. Each finds its operands on the stack, from `base` on, and puts its result after them.
  void compute(const tree::Operation& operation, size_t base);
  void compute(const tree::Product& product, size_t base);
  void compute(const tree::Equality& equality, size_t base);
  void compute(const tree::Construct& construct, size_t base);
  Scalar apply(ssa::Op op, ValueType result, std::initializer_list<Vector> operands, bool is_precise = false);
  Scalar converted(const Scalar& value, const Type& from, const Type& to);

  void end_unless_running(const tree::Node& where) const {
    if (!invocation_.is_running()) throw Ended{&where};
  }
  void spend(uint64_t steps, const tree::Node& where) {
    invocation_.spend(steps);
    end_unless_running(where);
  }
  void need_invocation(const tree::Node& where);

  void push(const Vector& vector) {
    for (unsigned index = 0; index < vector.type.components; ++index) stack_.push_back(vector.components[index]);
  }
  void read(Vector& vector, ValueType type, size_t first, size_t step = 1) const {
    vector.type = type;
    for (unsigned index = 0; index < type.components; ++index) vector.components[index] = stack_[first + index * step];
  }
  Scalar pop() {
    const Scalar top = stack_.back();
    stack_.pop_back();
    return top;
  }

  // Leaves `count` scalars at `base`, which are those that were at `first`, and nothing after them.
  void keep(size_t base, size_t first, size_t count) {
    for (size_t index = 0; index < count; ++index) stack_[base + index] = stack_[first + index];
    stack_.resize(base + count);
  }

  Invocation invocation_;
  std::vector<Scalar> stack_;
  std::vector<Handle> handles_;
  std::array<Vector, ssa::ImageAccess::kMaxOperands> operands_;
  StructLayouts layouts_;
  Frame frame_;
  uint32_t activation_count_ = 0;
  unsigned depth_ = 0;

  // For value_of(), whose expression is in no call.
  std::optional<tree::KnownValues> known_;
  Run folding_run_;
};

}  // namespace shakedown::interpreter
