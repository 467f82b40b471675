// Operations that only a branch keeps from being undefined: bait for a pass that runs or folds code too early.

#include <vector>

#include "fuzzers/spirv/constants.h"
#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz::spirv {

// An operation that is defined only because of the branch around it, so that no pass may move it out.
void FunctionWriter::guarded_operation() {
  if (nesting_ >= kMaxNesting) return;
  const Numeric type = swarm_.integer().with_sign(false);
  const Id id = module_.type(type);
  const Id operand = expressions_.unknown(type);
  const Id other = expressions_.value(type, 0);
  const auto guard = [&](spv::Op test, uint64_t bound, FunctionRef<Id()> compute) {
    const Id is_safe = expressions_.emit(test, kBool, {operand, module_.constant(type, bound)});
    use(choose(is_safe, id, compute, [&] { return other; }), id);
  };
  const auto apply = [&](spv::Op opcode) { return expressions_.emit(opcode, type, {other, operand}); };
  const unsigned length = swarm_.between(2, 4);
  switch (swarm_.below(5)) {
    case 0: return guard(spv::OpINotEqual, 0, [&] { return apply(swarm_.one_of({spv::OpUDiv, spv::OpUMod})); });
    case 1:
      return guard(spv::OpSGreaterThan, 0,
                   [&] { return apply(swarm_.one_of({spv::OpSDiv, spv::OpSRem, spv::OpSMod})); });
    case 2:
      return guard(spv::OpULessThan, type.bits,
                   [&] { return apply(swarm_.one_of({spv::OpShiftLeftLogical, spv::OpShiftRightArithmetic})); });
    case 3: {
      const Id vector = expressions_.value(type.wide(length), 0);
      return guard(spv::OpULessThan, length,
                   [&] { return expressions_.emit(spv::OpVectorExtractDynamic, type, {vector, operand}); });
    }
    default: {
      // With the constant index, this is an access out of bounds that never runs.
      const Id array = module_.array(id, length);
      const Id table = new_local(array, program_.constant_of(array));
      const Id index = swarm_.percent(75) ? operand : module_.constant(type, length);
      const Id is_safe = expressions_.emit(spv::OpULessThan, kBool, {index, module_.constant(type, length)});
      const auto element = [&] {
        const Id pointer =
            expressions_.emit(spv::OpAccessChain, module_.pointer(spv::StorageClassFunction, id), {table, index});
        return expressions_.emit(spv::OpLoad, type, {pointer});
      };
      use(choose(is_safe, id, element, [&] { return other; }), id);
    }
  }
}

// An operation on constants that may well be undefined, where no run goes: no square leaves 2 when divided by 4.
void FunctionWriter::dead_operation() {
  if (nesting_ >= kMaxNesting) return;
  const Id number = expressions_.unknown(kUint);
  const Id square = expressions_.emit(spv::OpIMul, kUint, {number, number});
  const Id rest = expressions_.emit(spv::OpBitwiseAnd, kUint, {square, word(3)});
  const Id never = expressions_.emit(spv::OpIEqual, kBool, {rest, word(2)});
  const Operation operation = draw_guarded_operation(swarm_);
  const Numeric type = expressions_.with_some_sign(operation.signature->result);
  const auto unguarded = [&] {
    std::vector<Value> operands;
    for (const ValueType each : operation.signature->operands) {
      const Components edges = {draw_edge(swarm_, each), draw_edge(swarm_, each), draw_edge(swarm_, each), 0};
      const Numeric operand = expressions_.with_some_sign(each);
      operands.push_back({module_.constant(operand, edges), operand});
    }
    return expressions_.convert(expressions_.operate(operation, operands), type);
  };
  const Id result = choose(never, module_.type(type), unguarded, [&] { return expressions_.constant(type); });
  write_output({result, type}, /*is_exact=*/false);
}

}  // namespace shakedown::fuzz::spirv
