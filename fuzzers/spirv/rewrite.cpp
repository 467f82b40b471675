#include "fuzzers/spirv/rewrite.h"

#include <optional>
#include <vector>

namespace shakedown::fuzz::spirv {

bool rewrite_operand(Module& module, const Analysis& analysis, Swarm& swarm, size_t place,
                     FunctionRef<Id(Expressions&, Value old)> compute) {
  const std::vector<size_t> candidates = analysis.free_operands(place);
  if (candidates.empty()) return false;
  const size_t operand = swarm.pick(candidates);
  const Id old = module.functions[place].operands[operand];
  const std::optional<size_t> insertion = analysis.place_for_operand(place, operand);
  const std::optional<Numeric> type = analysis.type_of(old);
  if (!insertion || !type) return false;

  Expressions expressions(module, swarm);
  expressions.available = analysis.available_at(*insertion);
  const Id replacement = compute(expressions, Value{old, *type});
  if (replacement == 0 || replacement == old) return false;
  Code& code = module.functions;
  code[place].operands[operand] = replacement;
  code.insert(code.begin() + static_cast<ptrdiff_t>(*insertion), expressions.code.begin(), expressions.code.end());
  return true;
}

}  // namespace shakedown::fuzz::spirv
