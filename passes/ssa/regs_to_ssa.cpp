// Turns registers into SSA values. A register array goes too, element by element, if all its indices are constants.
//
//   if (c) store_register r, 1 else store_register r, 2;  v = load_register r   =>   if (c) {} else {}  v = phi(1, 2)

#include "core/ssa/phi_builder.h"
#include "core/ssa/registers.h"
#include "core/support/faults.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

bool is_direct(const RegisterAccess& access) { return access.index() == nullptr || access.index()->is<Constant>(); }

std::vector<Register*> directly_accessed_registers(const Function& function) {
  if (function.registers().empty()) return {};
  std::vector<bool> indirect(function.register_count());
  for (const Instruction* instruction : collect(function.blocks())) {
    const RegisterAccess* access = as_register_access(*instruction);
    if (access != nullptr && !is_direct(*access)) indirect[access->reg().id] = true;
  }
  std::vector<Register*> direct;
  for (Register& reg : function.registers()) {
    if (!indirect[reg.id]) direct.push_back(&reg);
  }
  return direct;
}

bool promote_direct_registers(Function& function) {
  const std::vector<Register*> registers = directly_accessed_registers(function);
  if (registers.empty()) return false;
  PhiBuilder phis(function);
  rename_registers(phis, function, registers);
  while (const std::optional<PhiBuilder::Edge> edge = phis.next_edge()) {
    alloc::Owner owner = edge->phi;
    if (planted(Fault::kPhiSourceOnShader)) owner = function.shader();
    edge->phi.add_source(owner, edge->predecessor, edge->value);
  }
  return true;
}

}  // namespace

bool regs_to_ssa(Shader& shader) { return for_each_function(shader, &promote_direct_registers); }

}  // namespace shakedown::ssa
