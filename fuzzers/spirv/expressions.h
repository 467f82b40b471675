// Writes the instructions that compute a random value of a given type. The generator and the mutator both use it.

#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "fuzzers/spirv/module.h"
#include "fuzzers/spirv/operation_table.h"
#include "fuzzers/swarm.h"

namespace shakedown::fuzz::spirv {

struct Value {
  Id id;
  Numeric type;
};

class Expressions {
 public:
  Expressions(Module& module, Swarm& swarm) : module_(module), swarm_(swarm) {}

  // An integer or a boolean is exact. `depth` bounds the nesting of operations; at 0 there is none.
  Id value(Numeric type, int depth);

  // One that no pass can know, if there is a way to get one.
  Id unknown(Numeric type);

  // These may not be exact, so they are fit only for an output.
  Value loose_value(int depth);
  Value loose_constant();  // Any operation, on edge values.

  // An integer that is less than `limit` in every component. At a negative depth it is a constant.
  Id below(Numeric type, unsigned limit, int depth);

  Id constant(Numeric type, Domain domain = Domain::kAny);

  // The operand that follows `earlier`, within its guard.
  Value operand(Operation operation, std::span<const Value> earlier, int depth, bool must_be_exact);

  // The result and the operands get whichever signs SPIR-V allows.
  Value operate(Operation operation, std::vector<Value> operands);

  // To another size, sign or width of the same base type.
  Id convert(Value value, Numeric type);

  // With a sign that is the case's usual one, or any if it mixes them.
  Numeric with_some_sign(ValueType type);

  Id emit(spv::Op opcode, Id type, Operands operands);
  Id emit(spv::Op opcode, Numeric type, Operands operands);
  Id emit(GLSLstd450 opcode, Id type, Operands operands);

  Module& module() const { return module_; }
  Swarm& swarm() const { return swarm_; }

  Code code;
  std::vector<Value> available;      // The values that dominate the end of `code`.
  std::function<Id(Numeric)> load;   // If set, reads a value from some variable.
  std::function<Id(Numeric)> input;  // If set, reads one from a new input.

 private:
  // expressions.cpp
  Id leaf(Numeric type);
  Id rule_shape(Numeric type, int depth);
  Id repeat(Numeric type, int depth);
  Id all_constant(Numeric type, int depth);
  Id constant_with(Numeric type, const Components& components);
  bool can_specialize(spv::Op opcode, const Operands& operands) const;

  // operations.cpp: the rows of the operation table.
  Id operation(Numeric type, int depth);
  Value apply(Operation operation, int depth, bool must_be_exact);
  Id constant_operand(Operation operation, std::span<const Value> earlier, Numeric type);
  Id spell(const ssa::OpInfo& op, Numeric type, ValueType first_operand, Operands operands);
  Id small_float(Numeric type, int depth);

  // compounds.cpp: the instructions that the table has no row for.
  Id swizzle(Numeric type, int depth);
  Id insert(Numeric type, int depth);
  Id fill_undefined(Numeric type, int depth);
  Id reinterpret(Numeric type, int depth);
  Id integer_dot(Numeric type, int depth);
  Id geometric(Numeric type, int depth);
  Id split_float(Numeric type, int depth);
  Id matrix_product(Numeric type, int depth);
  Id matrix(Numeric column, unsigned columns, int depth);

  Module& module_;
  Swarm& swarm_;
  bool is_signed_ = swarm_.integer().is_signed;
  bool has_only_constants_ = false;
  bool is_specializing_ = false;  // What can be is an OpSpecConstantOp.
};

}  // namespace shakedown::fuzz::spirv
