#include "passes/properties.h"

#include <algorithm>
#include <array>

#include "passes/ssa/eligibility.h"

namespace shakedown {
namespace {

using ssa::Function;
using ssa::Instruction;
using ssa::Shader;

bool no_instruction(const Shader& shader, FunctionRef<bool(const Instruction&)> matches) {
  for (const Function& function : shader.functions()) {
    for (const ssa::Block& block : function.blocks()) {
      if (std::ranges::any_of(block.instructions(), matches)) return false;
    }
  }
  return true;
}

bool no_initializers(const Shader& shader) {
  const auto is_left = [&](const Variable& variable) { return has_lowerable_initializer(shader, variable); };
  return std::ranges::none_of(shader.globals(), is_left) &&
         std::ranges::none_of(shader.functions(), [&](const Function& function) {
           return std::ranges::any_of(function.locals(), is_left);
         });
}

bool no_returns(const Shader& shader) {
  return no_instruction(shader, [](const Instruction& at) { return ssa::is_return(&at); });
}

bool no_calls(const Shader& shader) {
  return no_instruction(shader, [](const Instruction& at) { return at.is<ssa::Call>(); }) || !inlining_fits(shader);
}

bool no_copies(const Shader& shader) { return splittable_copies(shader).empty(); }

bool no_phis(const Shader& shader) {
  return no_instruction(shader, [](const Instruction& at) { return at.is<ssa::Phi>(); });
}

bool no_vector_phis(const Shader& shader) {
  return no_instruction(shader, [](const Instruction& at) { return at.is<ssa::Phi>() && !at.type().is_scalar(); });
}

bool no_scalar_registers(const Shader& shader) {
  return std::ranges::all_of(shader.functions(), [](const Function& function) {
    return std::ranges::all_of(function.registers(), &ssa::Register::is_array);
  });
}

struct PropertyInfo {
  Property property;
  std::string_view name;
  bool (*holds)(const Shader&);
};

constexpr auto kProperties = std::to_array<PropertyInfo>({
    {kNoInitializers, "no initialisers", no_initializers},
    {kNoReturns, "no returns", no_returns},
    {kNoCalls, "no calls", no_calls},
    {kNoCopies, "no copies", no_copies},
    {kNoPhis, "no phis", no_phis},
    {kNoVectorPhis, "no vector phis", no_vector_phis},
    {kNoScalarRegisters, "no registers but arrays", no_scalar_registers},
});

const PropertyInfo& info(Property property) {
  for (const PropertyInfo& row : kProperties) {
    if (row.property == property) return row;
  }
  fail("not a single property");
}

}  // namespace

bool holds(Property property, const Shader& shader) { return info(property).holds(shader); }

std::string_view name_of(Property property) { return info(property).name; }

}  // namespace shakedown
