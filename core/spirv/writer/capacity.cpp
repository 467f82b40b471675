#include "core/spirv/capacity.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/limits.h"

namespace shakedown::spirv {
namespace {

// Any part that is all zeros is written as one OpConstantNull.
bool can_be_spelt(const Type& type, std::span<const uint64_t> scalars) {
  if (scalars.size() <= limits::kConstantElements) return true;
  if (std::ranges::all_of(scalars, [](uint64_t bits) { return bits == 0; })) return true;
  if (type.length > limits::kConstantElements) return false;
  for (uint32_t index = 0; index < type.length; ++index) {
    const Type& part = type.child(index);
    if (!can_be_spelt(part, scalars.first(part.scalar_count))) return false;
    scalars = scalars.subspan(part.scalar_count);
  }
  return true;
}

bool can_all_be_spelt(const alloc::List<Variable>& variables) {
  return std::ranges::all_of(
      variables, [](const Variable& variable) { return can_be_spelt(*variable.type, variable.initializer.span()); });
}

std::unexpected<Rejection> over_capacity(size_t limit, std::string_view what) {
  return unsupported(fmt::format("the shader is over the limit of {} {}", limit, what));
}

}  // namespace

Expected<void> check_capacity(const ssa::Shader& shader) {
  if (shader.globals().size() > limits::kGlobals) return over_capacity(limits::kGlobals, "global variables");
  bool constants_fit = can_all_be_spelt(shader.globals());
  size_t instructions = 0;
  for (const ssa::Function& function : shader.functions()) {
    instructions += function.value_count();
    constants_fit = constants_fit && can_all_be_spelt(function.locals());
    if (function.parameters().size() > limits::kParameters) {
      return over_capacity(limits::kParameters, "parameters of one function");
    }
    // They may all come to meet in one phi.
    size_t jumps = 0;
    for (const ssa::Block& block : function.blocks()) jumps += block.jump() != nullptr ? 1 : 0;
    if (jumps > limits::kJumps) return over_capacity(limits::kJumps, "jumps in one function");
  }
  if (instructions > limits::kInstructions) return over_capacity(limits::kInstructions, "instructions");
  if (!constants_fit) return over_capacity(limits::kConstantElements, "elements in a constant array");
  return {};
}

}  // namespace shakedown::spirv
