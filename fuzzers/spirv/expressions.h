// Writes the instructions that compute a random value of a given type. The generator and the mutator both use it.

#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <functional>
#include <vector>

#include "core/ssa/ops.h"
#include "fuzzers/spirv/module.h"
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

  // The result of any operation at all. It may not be exact, so it is fit only for an output.
  Value loose_value(int depth);

  // An integer that is less than `limit` in every component.
  Id below(Numeric type, unsigned limit, int depth);

  Id constant(Numeric type, Domain domain = Domain::kAny);

  // To another size, sign or width of the same base type.
  Id convert(Value value, Numeric type);

  Id emit(spv::Op opcode, Id type, Operands operands);
  Id emit(spv::Op opcode, Numeric type, Operands operands);
  Id emit(GLSLstd450 opcode, Id type, Operands operands);

  Code code;
  std::vector<Value> available;     // The values that dominate the end of `code`.
  std::function<Id(Numeric)> load;  // If set, reads a value from memory.
  bool has_only_constants = false;  // If set, no operand is loaded, or taken from `available`.

 private:
  // expressions.cpp: leaves, and the instructions that the operation table has no row for.
  Id leaf(Numeric type);
  Id swizzle(Numeric type, int depth);
  Id insert(Numeric type, int depth);
  Id reinterpret_sign(Numeric type, int depth);
  Id geometric(Numeric type, int depth);
  Id matrix_product(Numeric type, int depth);
  Id matrix(Numeric column, unsigned columns, int depth);
  Id spec_constant(Numeric type, int depth);

  // operations.cpp: the rows of the operation table.
  Id operation(Numeric type, int depth);
  Id apply(const ssa::OpInfo& op, const ssa::Signature& signature, bool is_signed, int depth, bool must_be_exact);
  Operands operands_for(const ssa::OpInfo& op, const ssa::Signature& signature, bool is_signed, int depth,
                        bool must_be_exact);
  Id spell(const ssa::OpInfo& op, Numeric type, ValueType first_operand, Operands operands);
  Id divisor(Numeric type, Domain domain, int depth);
  Id small_float(Numeric type, int depth);

  Module& module_;
  Swarm& swarm_;
};

}  // namespace shakedown::fuzz::spirv
